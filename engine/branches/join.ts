import type { ActiveStep } from '../active-step.ts';
import type { RunState, SupervisedResponse } from '../run-state.ts';

/** What the branches of a `parallel` step give to their run. It is stored by the commit that finishes the step. */
export type Joined = Pick<RunState, 'fields' | 'visits' | 'response'>;

/**
 * Merges the branches, all of which have ended. Of a branch that has failed, it takes what that has filled until
 * then, so that the steps after `onFailure` can tell what has been written.
 */
export async function joinBranches(step: ActiveStep): Promise<Joined> {
  const names = step.as('parallel').branches;
  const placeOf = ({ branch }: RunState) => names.indexOf(branch?.name ?? '');
  const branches = (await step.store.tree.findBranches(step.key)).sort((a, b) => placeOf(a) - placeOf(b));
  const visits = { ...step.run.visits };
  for (const [name, count] of branches.flatMap((branch) => Object.entries(branch.visits)))
    visits[name] = Math.max(visits[name] ?? 0, count);
  const responses = [step.run, ...branches].map(({ response }) => response);
  return { fields: fieldsFilledBy(branches), visits, response: bestOf(responses) };
}

/**
 * Publishing lets no two branches fill the same field of the workflow. Several can have a `rejection` or a `failure`,
 * and then that of the last in this list counts.
 */
export function fieldsFilledBy(branches: Pick<RunState, 'branch' | 'fields'>[]): RunState['fields'] {
  return Object.fromEntries(
    branches.flatMap(({ branch, fields }) =>
      Object.entries(fields).filter(([key]) => branch?.filled.includes(key)),
    ),
  );
}

/** The response for a supervisor that has the highest rank. Among equals, the last one wins. */
export function bestOf(responses: (SupervisedResponse | undefined)[]): SupervisedResponse | undefined {
  return responses.reduce((best, next) => (next && next.rank >= (best?.rank ?? 0) ? next : best), undefined);
}
