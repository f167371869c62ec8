import { didYouMean, type Checked } from '../../schemas/check.ts';
import { BaseUrl } from '../../schemas/definitions/integration.ts';
import type { Imported, ImportOptions, Remark } from '../../schemas/definitions/openapi.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, distinctPhrases, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { compileIntegration } from '../integration.ts';
import { titleOf } from './list.ts';
import { operationsOf, type Operation } from './operations.ts';
import { pick } from './picks.ts';
import { inputSchemaOf } from './schema.ts';
import { accessesOf, accessFor, completeAuth, noAccess, securitySchemesOf, type Access } from './security.ts';
import { addressesOf, describeChoice } from './servers.ts';
import { attempt, Inexpressible, refusal, type Specification } from './specification.ts';
import { draftTool } from './tool.ts';

/** Makes an integration of the picked operations. Every tool in it has passed the compiler. */
export function importOperations(specification: Specification, options: ImportOptions): Checked<Imported> {
  const { key } = options;
  const all = operationsOf(specification);
  const picked = pick(all.operations, options);
  if (!picked.ok) return picked;
  const access = chooseAccess(specification, picked.value, options.security);
  if (!access.ok) return access;
  const server = commonest(picked.value.flatMap(({ servers }) => addressesOf(servers))) ?? '';
  const baseUrl = options.baseUrl ?? server;
  if (!BaseUrl.safeParse(baseUrl).success || /[{}]/.test(baseUrl)) {
    const named = server
      ? phrase(`names only "${server}" as its server`, `nur „${server}“ als Server nennt`)
      : phrase('names no server', 'keinen Server nennt');
    return refusal(
      phrase(
        `is required, since the specification ${en(named)}. Give the whole address`,
        `ist erforderlich, da die Spezifikation ${de(named)}. Geben Sie die ganze Adresse an`,
      ),
      'baseUrl',
    );
  }
  const frame = compileIntegration({ key, baseUrl, tools: {} });
  if (!frame.ok) return frame;

  const { servers = [] } = picked.value.find(({ servers }) => addressesOf(servers).includes(server)) ?? {};
  const general = [
    ...(options.baseUrl ? [] : describeChoice(servers, server)),
    access.value.note ?? [],
  ].flat();
  const notes: Remark[] = [...all.notes, ...general.map((message) => ({ message }))];
  const leftOut: Remark[] = [];
  const tools: Record<string, JsonObject> = {};
  let bytes = 0;
  for (const operation of picked.value) {
    const own: Phrase[] = [];
    const tool = attempt(() => toolOf(specification, operation, server, access.value, own));
    if (tool instanceof Inexpressible) {
      leftOut.push({ operation: operation.name, message: tool.phrase });
      continue;
    }
    tools[operation.name] = tool;
    notes.push(...distinctPhrases(own).map((message) => ({ operation: operation.name, message })));
    bytes += new TextEncoder().encode(stringifyJson({ [operation.name]: tool })).length;
    if (bytes > limits.definitionBytes) return refusal(tooLarge);
  }
  if (bytes === 0) {
    return {
      ok: false,
      problems: leftOut.map(({ operation = '', message }) => ({ path: operation, message })),
    };
  }
  const name = titleOf(specification);
  const imported = picked.value.filter((operation) => Object.hasOwn(tools, operation.name));
  const auth = completeAuth(access.value, imported, baseUrl);
  const integration = { key, ...(name && { name }), baseUrl, auth, tools };
  return { ok: true, value: { integration, leftOut, notes } };
}

export const tooLarge = phrase(
  `The integration would be larger than the limit of ${describeBytes(limits.definitionBytes)}. Pick fewer operations`,
  `Die Integration wäre größer als die erlaubten ${describeBytes(limits.definitionBytes)}. Wählen Sie weniger Operationen`,
);

function toolOf(
  specification: Specification,
  operation: Operation,
  server: string,
  access: Access,
  notes: Phrase[],
): JsonObject {
  const addresses = addressesOf(operation.servers);
  if (!addresses.includes(server)) {
    throw new Inexpressible(
      phrase(
        `it has another server, ${addresses[0] ?? ''}. Import it as an integration of its own`,
        `Sie hat einen anderen Server, ${addresses[0] ?? ''}. Importieren Sie sie als eigene Integration`,
      ),
    );
  }
  const accesses = accessesOf(specification, operation);
  if (!accesses.some(({ identity }) => identity === access.identity || identity === noAccess.identity)) {
    throw new Inexpressible(
      phrase(
        `it needs another security scheme, "${accesses[0]?.schemes[0] ?? ''}". Import it as an integration of its own`,
        `Sie braucht ein anderes Anmeldeverfahren, „${accesses[0]?.schemes[0] ?? ''}“. Importieren Sie sie als eigene Integration`,
      ),
    );
  }
  const draft = draftTool(specification, operation, access.auth, notes);
  const tool = { ...draft, input: inputSchemaOf(specification, draft.input, notes) };
  const compiled = compileIntegration({ key: 'trial', baseUrl: 'https://example.com', tools: { tool } });
  if (compiled.ok) return tool;
  const problems = compiled.problems.map(({ path, message }) => ({
    path: path.replace('tools.tool.', ''),
    message,
  }));
  throw new Inexpressible(describeProblems(problems.slice(0, 3)));
}

/** An integration has one credential, so it takes the scheme that serves the most operations. */
function chooseAccess(
  specification: Specification,
  operations: Operation[],
  wanted?: string,
): Checked<Access> {
  const schemes = Object.keys(securitySchemesOf(specification));
  if (wanted !== undefined) {
    if (!schemes.includes(wanted)) {
      const remedy = didYouMean(
        wanted,
        schemes,
        schemes.length
          ? phrase(`It has ${schemes.join(', ')}`, `Sie hat ${schemes.join(', ')}`)
          : phrase('It has none', 'Sie hat keines'),
      );
      return refusal(
        phrase(
          `The specification has no security scheme "${wanted}". ${en(remedy)}`,
          `Die Spezifikation hat kein Anmeldeverfahren „${wanted}“. ${de(remedy)}`,
        ),
        'security',
      );
    }
    const access = attempt(() => accessFor(specification, [wanted]));
    return access instanceof Inexpressible ? refusal(access.phrase, 'security') : { ok: true, value: access };
  }
  const offers = operations
    .map((operation) => attempt(() => accessesOf(specification, operation)))
    .flatMap((accesses) =>
      accesses instanceof Inexpressible ? [] : [accesses.filter(({ schemes }) => schemes.length)],
    );
  const identity = commonest(
    offers.flatMap((accesses) => [...new Set(accesses.map(({ identity }) => identity))]),
  );
  const fitting = offers.flat().filter((access) => access.identity === identity);
  const note = phrase(
    'the specification asks for no credentials for these operations. Add "auth" if the service does',
    'Die Spezifikation verlangt für diese Operationen keine Zugangsdaten. Ergänzen Sie „auth“, wenn der Dienst sie braucht',
  );
  return { ok: true, value: fitting.find((access) => !access.note) ?? fitting[0] ?? { ...noAccess, note } };
}

/** Of equally common ones, the first. */
function commonest(values: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}
