import { openStatuses, RunStatus } from '../../schemas/runs/run.ts';
import type { ActiveStep } from '../active-step.ts';
import { findWritesInDoubt } from '../interlock/doubts.ts';
import type { Fail } from '../results.ts';
import type { RunState } from '../run-state.ts';

/** A write is claimed before it checks that its run is open, so no new doubt can appear once the run has ended. */
async function describeWriteInDoubt({ store }: ActiveStep, run: RunState): Promise<string | undefined> {
  const [write] = await findWritesInDoubt(store, run._id);
  return (
    write && `The outcome of one of its writes is unknown: see ${write.tool} in the journal of ${write.run}.`
  );
}

/** Keeps a parent from going on past a write that may or may not have happened, in `run` or below it. */
export async function failIfWriteInDoubt(
  step: ActiveStep,
  run: RunState,
  context: string,
): Promise<Fail | undefined> {
  const doubt = await describeWriteInDoubt(step, run);
  return doubt === undefined ? undefined : { type: 'fail', message: `${context} ${doubt}`, stopsRun: true };
}

/** Why a step that has failed must not go on to a fallback, if a run that it started may yet write or may have. */
export async function describeUnsettledChildren(step: ActiveStep): Promise<string | undefined> {
  const { plan, store, key, run } = step;
  if (!plan.workflows || !(await store.tree.hasChildIn(key, RunStatus.options))) return undefined;
  if (await store.tree.hasChildIn(key, openStatuses))
    return 'A run that this step started has not ended, and may have written.';
  return describeWriteInDoubt(step, run);
}
