import { splitPointer } from '../../compiler/json-schema/navigate.ts';
import { objectOf, textOf } from '../../compiler/outline/loose.ts';
import { follow } from '../../compiler/scope.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import type { OfferedTool } from '../../schemas/definitions/mcp.ts';
import { isNestedDeeperThan, type JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { compute } from '../computation/compute.ts';

const longestDescription = 10_000;
/** Leaves room for what a plan puts around a schema. */
const deepestSchema = 50;

/** Covers all that says what a tool does, and where. Icons and `_meta` do not. */
export function fingerprintOf(url: string, definition: JsonObject): string {
  const { name, title, description, inputSchema, outputSchema, annotations, execution } = definition;
  return fingerprint([url, { name, title, description, inputSchema, outputSchema, annotations, execution }]);
}

/** Of two with one name, the first counts, as it does for a call. */
export async function describeTools(
  workspace: string,
  url: string,
  definitions: JsonObject[],
): Promise<OfferedTool[]> {
  const tools = new Map<string, OfferedTool>();
  for (const definition of definitions.filter(({ name }) => textOf(name))) {
    const tool = await describeTool(workspace, url, definition);
    if (!tools.has(tool.name)) tools.set(tool.name, tool);
  }
  return [...tools.values()];
}

export async function describeTool(
  workspace: string,
  url: string,
  definition: JsonObject,
): Promise<OfferedTool> {
  const serverName = textOf(definition.name) ?? '';
  const usable = objectOf(definition.execution).taskSupport !== 'required';
  const description = textOf(definition.description) ?? textOf(definition.title) ?? serverName;
  return {
    name: plainName(serverName),
    serverName,
    description: Buffer.from(description.slice(0, longestDescription)).toString(),
    fingerprint: fingerprintOf(url, definition),
    hints: objectOf(definition.annotations),
    usable,
    ...(await inputOf(workspace, objectOf(definition.inputSchema))),
    ...(!usable && {
      note: phrase(
        'It runs only as a task, which Stellwerk does not follow.',
        'Es läuft nur als Aufgabe, die Stellwerk nicht weiterverfolgt.',
      ),
    }),
  };
}

/** A name depends on no other tool, so it stays the same as the list changes. */
function plainName(name: string): string {
  if (/^[A-Za-z0-9][\w.-]{0,127}$/.test(name)) return name;
  const letters = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^A-Za-z0-9]+/g, '_')
    .slice(0, 50)
    .replace(/^_|_$/g, '');
  return `${letters || 'tool'}_${fingerprint(name).slice(0, 8)}`;
}

async function inputOf(
  workspace: string,
  { $schema, ...given }: JsonObject,
): Promise<Pick<OfferedTool, 'input' | 'note'>> {
  // Models need the parameters at the top, and so does hiding the fixed ones.
  const { $ref, ...beside } = given;
  const target =
    typeof $ref === 'string' && $ref.startsWith('#/') ? follow(given, splitPointer($ref)) : undefined;
  const schema = target === undefined ? given : { ...objectOf(target), ...beside };
  const input = { ...schema, type: 'object', properties: schema.properties ?? {} };
  if (!isNestedDeeperThan(input, deepestSchema) && (await compute(workspace, 'isUsableSchema', input)))
    return { input };
  const names = Object.keys(objectOf(input.properties));
  return {
    input: { type: 'object', properties: Object.fromEntries(names.map((name) => [name, {}])) },
    note: phrase(
      'Its input schema cannot be used, so only the server checks its values.',
      'Sein Eingabeschema ist nicht verwendbar, daher prüft nur der Server die Werte.',
    ),
  };
}
