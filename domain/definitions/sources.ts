import { isJsonObject, type JsonObject } from '../../schemas/json.ts';
import { Key } from '../../schemas/definitions/names.ts';
import { z } from 'zod';
import type { Callees } from '../../schemas/definitions/plan.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import { checkShape } from '../../schemas/check.ts';
import type { Problem } from '../../schemas/problems.ts';
import { compute, TooMuchWork } from '../computation/compute.ts';
import type { ResultOf } from '../computation/tasks.ts';
import { invalid, parseOrRefuse } from '../errors.ts';

/** Reads a definition that was sent to `key`. It may leave its own key out, and cannot have another. */
export async function readDefinition(workspace: string, key: string, source: string): Promise<JsonObject> {
  parseOrRefuse(z.object({ key: Key }), { key });
  const parsed = await compute(workspace, 'parseSource', source);
  if (!parsed.ok) throw invalid(parsed.problems);
  if (!isJsonObject(parsed.value))
    throw invalid([{ path: '', message: 'A definition is a mapping of keys.' }]);
  const definition = { key, ...parsed.value };
  if (definition.key !== key) {
    throw invalid(
      await locate(workspace, source, [{ path: 'key', message: `must be "${key}", as in the address` }]),
    );
  }
  return definition;
}

/** The same for a definition that is saved only if it has this shape. */
export async function readShaped<S extends z.ZodType>(
  schema: S,
  workspace: string,
  key: string,
  source: string,
): Promise<z.output<S>> {
  const checked = checkShape(schema, await readDefinition(workspace, key, source));
  if (!checked.ok) throw invalid(await locate(workspace, source, checked.problems));
  return checked.value;
}

/** Gives each problem its line in the source. */
export async function locate(workspace: string, source: string, problems: Problem[]): Promise<Problem[]> {
  return problems.length ? compute(workspace, 'withLines', source, problems) : problems;
}

/** A draft that is too much work to check has that as its problem, so that it can still be opened and mended. */
export async function compileDefinition(
  workspace: string,
  definition: unknown,
  catalog: Catalog,
  callees: Callees = new Map(),
): Promise<ResultOf<'compileWorkflow'>> {
  try {
    return await compute(workspace, 'compileWorkflow', definition, catalog, catalog.events, callees);
  } catch (error) {
    if (!(error instanceof TooMuchWork)) throw error;
    return { problems: [{ path: '', message: error.message.replace(/\.$/, '') }], warnings: [] };
  }
}
