import { readForm, type FindFile } from '../../engine/form.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { invalid } from '../errors.ts';

/** Reads a form as it was filled in, or refuses it with all its problems. */
export async function readInput(plan: Plan, given: JsonObject, findFile: FindFile) {
  const read = await readForm(plan, given, findFile, new Date());
  if ('problems' in read) throw invalid(read.problems);
  return read;
}
