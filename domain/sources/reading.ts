import { z } from 'zod';
import { checkShape } from '../../schemas/check.ts';
import { Key } from '../../schemas/definitions/names.ts';
import { isJsonObject, type JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import { compute } from '../computation/compute.ts';
import { invalid, parseOrRefuse } from '../errors.ts';

/** Reads a definition that was sent to `key`. It may leave its own key out, and cannot have another. */
export async function readDefinition(workspace: string, key: string, source: string): Promise<JsonObject> {
  parseOrRefuse(z.object({ key: Key }), { key });
  const parsed = await compute(workspace, 'parseSource', source);
  if (!parsed.ok) throw invalid(parsed.problems);
  if (!isJsonObject(parsed.value))
    throw invalid([
      {
        path: '',
        message: phrase(
          'A definition is a mapping of keys.',
          'Eine Definition besteht aus Schlüsseln mit ihren Werten.',
        ),
      },
    ]);
  const definition = { key, ...parsed.value };
  if (definition.key !== key) {
    throw invalid(
      await locate(workspace, source, [
        {
          path: 'key',
          message: phrase(`must be "${key}", as in the address`, `muss „${key}“ lauten, wie in der Adresse`),
        },
      ]),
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
