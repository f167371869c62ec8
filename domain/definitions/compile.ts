import type { Callees } from '../../schemas/definitions/plan.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import { mapPhrase } from '../../schemas/phrase.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { compute, TooMuchWork } from '../computation/compute.ts';
import type { ResultOf } from '../computation/tasks.ts';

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
    return { problems: [{ path: '', message: mapPhrase(error.phrase, withoutPeriod) }], warnings: [] };
  }
}
