import { closest, didYouMean, inspectShape, toProblems, type Checked, type Issue } from '../schemas/check.ts';
import { tokenSourceOf } from '../schemas/definitions/addresses.ts';
import { dialectOf } from '../schemas/definitions/database.ts';
import {
  HttpIntegration,
  SqlIntegration,
  type HttpTool,
  type Integration,
  type IntegrationView,
} from '../schemas/definitions/integration.ts';
import { byLink } from '../schemas/definitions/pages.ts';
import { anyParameter, type ToolContract } from '../schemas/definitions/tools.ts';
import { isJsonObject, own, type Json, type JsonObject } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import { de, en, phrase } from '../schemas/phrase.ts';
import type { Path } from '../schemas/problems.ts';
import { checkTemplatedInput } from './checks/input.ts';
import { checkPlacements } from './checks/placements.ts';
import { describeErrors } from './json-schema/issues.ts';
import { metaErrors, validatorFor } from './json-schema/validator.ts';
import { listOf, nestingProblem, objectOf, textOf } from './outline/loose.ts';
import { spendOn } from './slice.ts';
import { checkStatement, contractsOfStatements, inputOfStatement } from './sql-tools.ts';
import { parseTemplate } from './templates/parse.ts';
import { templatesIn } from './templates/references.ts';
import { titlesOf } from './tool-titles.ts';

const builtinKeys = ['records', 'files'];
const aboutPages =
  '\n\nIt reads all pages and gives { items, complete }. `complete` is false if it stopped early.';
const pathParameter = /\{([^{}/]+)\}/g;

export function compileIntegration(definition: unknown): Checked<Integration> {
  spendOn(definition, 10);
  const tooDeep = nestingProblem(definition);
  if (tooDeep) return { ok: false, problems: [tooDeep] };
  const shape = isForDatabase(objectOf(definition)) ? SqlIntegration : HttpIntegration;
  const { data, issues } = inspectShape(shape, definition);
  const problems = toProblems([...issues, ...checkIntegration(objectOf(definition))]);
  return data && !problems.length ? { ok: true, value: data } : { ok: false, problems };
}

function isForDatabase({ database, baseUrl, tools }: JsonObject): boolean {
  const hasStatements = Object.values(objectOf(tools)).some((tool) => 'sql' in objectOf(tool));
  return database !== undefined || (baseUrl === undefined && hasStatements);
}

export function contractsOf(integration: Integration | IntegrationView): ToolContract[] {
  if ('database' in integration) return contractsOfStatements(integration);
  const { key, baseUrl, hosting, tools } = integration;
  const tokenSource = tokenSourceOf(integration.auth);
  return Object.entries(tools).map(([name, tool]) => {
    const { method, path, body, bodyFrom, contentType, parameters, idempotencyHeader, lookup, pages } = tool;
    return {
      name: `${key}.${name}`,
      ...titlesOf(tool, integration),
      description: (tool.description ?? `${method} ${path}`) + (pages ? aboutPages : ''),
      input: completeSchema(tool.input ?? {}, path),
      readOnly: tool.readOnly,
      destinations: tool.destinations ?? [],
      ...(tool.destinations?.length === 0 && { hasNoDestinations: true }),
      recovery: recoveryOf(tool),
      hosting,
      external: true,
      timeoutSeconds: tool.timeoutSeconds,
      endpoint: {
        type: 'http',
        integration: key,
        baseUrl,
        ...(tokenSource && { tokenSource }),
        method,
        path,
        body,
        ...(bodyFrom && { bodyFrom }),
        ...(contentType && { contentType }),
        ...(parameters && { parameters }),
        ...(idempotencyHeader && { idempotencyHeader }),
        ...(pages && { pages }),
      },
      ...(lookup && { lookup: { ...lookup, tool: `${key}.${lookup.tool}` } }),
    };
  });
}

function recoveryOf({ idempotencyHeader, lookup }: HttpTool): ToolContract['recovery'] {
  if (idempotencyHeader) return 'repeat';
  return lookup ? 'lookup' : 'ask';
}

function completeSchema(schema: JsonObject, path: string): JsonObject {
  const declared = objectOf(schema.properties);
  const parameters = [...path.matchAll(pathParameter)].map(([, name = '']) => name);
  const added = parameters.filter((name) => !Object.hasOwn(declared, name));
  const required = [...new Set([...listOf(schema.required), ...parameters])];
  return {
    ...schema,
    type: 'object',
    properties: { ...declared, ...Object.fromEntries(added.map((name) => [name, { type: 'string' }])) },
    ...(required.length > 0 && { required }),
  };
}

function* checkIntegration(integration: JsonObject): Iterable<Issue> {
  const key = textOf(integration.key) ?? '';
  if (builtinKeys.includes(key.toLowerCase())) {
    yield {
      path: ['key'],
      message: phrase(
        `"${key}" is the name of built-in tools. Choose another key`,
        `„${key}“ ist der Name eingebauter Werkzeuge. Wählen Sie einen anderen Schlüssel`,
      ),
    };
  }
  const tools = objectOf(integration.tools);
  if (Object.keys(tools).length > limits.toolsPerIntegration) {
    yield {
      path: ['tools'],
      message: phrase(
        `must have at most ${limits.toolsPerIntegration} tools. Split the integration`,
        `darf höchstens ${limits.toolsPerIntegration} Werkzeuge haben. Teilen Sie die Integration auf`,
      ),
    };
    return;
  }
  const isSql = isForDatabase(integration);
  const dialect = dialectOf(textOf(objectOf(integration.database).url) ?? '');
  const inputOf: InputOf = (tool) =>
    isSql ? inputOfStatement(tool, dialect) : completeSchema(objectOf(tool.input), textOf(tool.path) ?? '');
  for (const [name, given] of Object.entries(tools)) {
    const [tool, path] = [objectOf(given), ['tools', name]];
    yield* isSql ? checkStatement(tool, dialect, path) : checkPath(tool, path);
    yield* checkTool(tool, tools, inputOf, path);
    if (!isSql) yield* checkPlacements(tool, objectOf(integration.auth), path);
    if (!isSql && isJsonObject(tool.pages)) yield* checkPages(tool, tool.pages, [...path, 'pages']);
  }
}

/** Gives the schema of a tool's input, with the parameters that its path or its statement names. */
type InputOf = (tool: JsonObject) => JsonObject;

function* checkPath(tool: JsonObject, path: Path): Iterable<Issue> {
  const address = textOf(tool.path) ?? '';
  if (/[{}]/.test(address.replace(pathParameter, ''))) {
    yield {
      path: [...path, 'path'],
      message: phrase(
        'has a stray brace. Write a parameter like /invoices/{id}',
        'enthält eine einzelne geschweifte Klammer. Schreiben Sie einen Parameter wie in /invoices/{id}',
      ),
    };
  }
  if (/\/(\.|%2e){1,2}(\/|\?|$)/i.test(address)) {
    yield {
      path: [...path, 'path'],
      message: phrase(
        'must hold no "." or ".." segment. Write the full path below baseUrl',
        'darf keinen Abschnitt „.“ oder „..“ enthalten. Schreiben Sie den ganzen Pfad unterhalb von baseUrl',
      ),
    };
  }
}

function* checkTool(tool: JsonObject, tools: JsonObject, inputOf: InputOf, path: Path): Iterable<Issue> {
  if (isJsonObject(tool.input)) yield* checkSchema(tool.input, [...path, 'input']);
  yield* checkDestinations(tool, inputOf(tool), path);

  if (tool.readOnly === true) {
    for (const key of ['lookup', 'idempotencyHeader'].filter((key) => tool[key] !== undefined)) {
      yield {
        path: [...path, key],
        message: phrase(
          'settles the outcome of a write, but this tool is readOnly. Remove it',
          'klärt den Ausgang eines Schreibzugriffs, aber dieses Werkzeug ist readOnly. Entfernen Sie die Angabe',
        ),
      };
    }
  } else if (isJsonObject(tool.lookup)) {
    yield* checkLookup(tool.lookup, tools, inputOf, [...path, 'lookup']);
  }
}

function checkSchema(schema: JsonObject, path: Path): Issue[] {
  if (schema.type !== undefined && schema.type !== 'object') {
    return [
      {
        path: [...path, 'type'],
        message: phrase(
          'must be object, since a tool takes named values',
          'muss object sein, da ein Werkzeug benannte Werte erwartet',
        ),
      },
    ];
  }
  const issues = describeErrors(metaErrors(schema), schema, schema);
  if (issues.length)
    return issues.map((issue) => ({ path: [...path, ...issue.path], message: issue.message }));
  const validator = validatorFor(schema);
  return validator instanceof Error
    ? [
        {
          path,
          message: phrase(
            `is not a usable JSON Schema: ${validator.message}`,
            `ist kein verwendbares JSON-Schema: ${validator.message}`,
          ),
        },
      ]
    : [];
}

/** A misspelt destination would leave the real one unguarded. */
function* checkDestinations(tool: JsonObject, schema: JsonObject, path: Path): Iterable<Issue> {
  const isClosed = schema.additionalProperties === false && !schema.patternProperties;
  const names = Object.keys(objectOf(schema.properties));
  for (const [index, destination] of listOf(tool.destinations).entries()) {
    if (typeof destination !== 'string' || destination === anyParameter) continue;
    if (names.some((name) => `${destination}.`.startsWith(`${name}.`))) continue;
    const unguarded = names.filter((name) => !listOf(tool.destinations).includes(name));
    if (!isClosed && !closest(destination, unguarded)) continue;
    const remedy = didYouMean(
      destination,
      names,
      phrase('Add it to "input"', 'Ergänzen Sie ihn unter „input“'),
    );
    yield {
      path: [...path, 'destinations', index],
      message: phrase(
        `"${destination}" is not a parameter of this tool. ${en(remedy)}`,
        `„${destination}“ ist kein Parameter dieses Werkzeugs. ${de(remedy)}`,
      ),
    };
  }
}

function* checkLookup(lookup: JsonObject, tools: JsonObject, inputOf: InputOf, path: Path): Iterable<Issue> {
  yield* checkTemplates(lookup.input, ['input'], [...path, 'input']);
  yield* checkTemplates(lookup.found, ['result', 'input'], [...path, 'found']);
  const found = templatesIn(lookup.found).map(({ text }) => parseTemplate(text));
  if (
    lookup.found !== undefined &&
    found.every((parsed) => 'names' in parsed && !parsed.names.includes('result'))
  ) {
    const message = phrase(
      'must depend on the answer of the lookup. Write a template such as "{{ result.items | first }}"',
      'muss von der Antwort des Nachschlagens abhängen. Schreiben Sie eine Vorlage wie „{{ result.items | first }}“',
    );
    yield { path: [...path, 'found'], message };
  }

  const name = textOf(lookup.tool);
  if (name === undefined) return;
  const target = own(tools, name);
  if (target === undefined) {
    const remedy = didYouMean(
      name,
      Object.keys(tools),
      phrase('Name one of its readOnly tools', 'Nennen Sie eines ihrer Werkzeuge mit readOnly'),
    );
    yield {
      path: [...path, 'tool'],
      message: phrase(
        `"${name}" is not a tool of this integration. ${en(remedy)}`,
        `„${name}“ ist kein Werkzeug dieser Integration. ${de(remedy)}`,
      ),
    };
    return;
  }
  const { readOnly = false, input } = objectOf(target);
  if (readOnly === false) {
    yield {
      path: [...path, 'tool'],
      message: phrase(
        `"${name}" writes, and a lookup may only read. Name a readOnly tool`,
        `„${name}“ schreibt, aber zum Nachschlagen darf nur gelesen werden. Nennen Sie ein Werkzeug mit readOnly`,
      ),
    };
  } else if (isJsonObject(lookup.input ?? {}) && !checkSchema(objectOf(input), []).length) {
    yield* checkTemplatedInput(objectOf(lookup.input), inputOf(objectOf(target)), [...path, 'input']);
  }
}

function* checkPages({ readOnly }: JsonObject, pages: JsonObject, path: Path): Iterable<Issue> {
  if (readOnly !== true)
    yield {
      path,
      message: phrase(
        'sends many requests, so the tool must only read. Add "readOnly: true"',
        'sendet viele Anfragen, daher darf das Werkzeug nur lesen. Ergänzen Sie „readOnly: true“',
      ),
    };
  yield* checkTemplates(pages, ['result', 'response', 'input'], path);
  if (textOf(pages.items) && templatesIn(pages.items).length === 0)
    yield {
      path: [...path, 'items'],
      message: phrase(
        'must be a template, such as "{{ result.items }}"',
        'muss eine Vorlage sein, etwa „{{ result.items }}“',
      ),
    };
  if (pages.next !== undefined && pages.next !== byLink && templatesIn(pages.next).length === 0) {
    const message = phrase(
      `is the same for every page. Write "${byLink}", or inputs such as { cursor: '{{ result.next }}' }`,
      `ist für jede Seite gleich. Schreiben Sie „${byLink}“ oder Eingaben wie { cursor: '{{ result.next }}' }`,
    );
    yield { path: [...path, 'next'], message };
  }
}

function* checkTemplates(value: Json | undefined, known: string[], parent: Path): Iterable<Issue> {
  for (const { text, path } of templatesIn(value, parent)) {
    const parsed = parseTemplate(text);
    if ('problem' in parsed) {
      yield { path, message: parsed.problem };
      continue;
    }
    for (const { name, maybeLocal } of parsed.references) {
      if (maybeLocal || known.includes(name)) continue;
      yield {
        path,
        message: phrase(
          `"${name}" is not known here. Begin with ${known.map((root) => `"${root}."`).join(' or ')}`,
          `„${name}“ ist hier nicht bekannt. Beginnen Sie mit ${known.map((root) => `„${root}.“`).join(' oder ')}`,
        ),
      };
    }
  }
}
