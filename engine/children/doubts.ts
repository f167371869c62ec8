import { joinPhrases, phrase, type Phrase } from '../../schemas/phrase.ts';
import { openStatuses, RunStatus } from '../../schemas/runs/run.ts';
import type { ActiveStep } from '../active-step.ts';
import { findBranchesAtStep } from '../branches/below.ts';
import { describeWritesOfVisit, findWritesInDoubt } from '../interlock/doubts.ts';
import type { Fail } from '../results.ts';
import { visibleIdOf, type RunState } from '../run-state.ts';
import { wasCutShort } from '../status.ts';

/** A write is claimed before it checks that its run is open, so no new doubt can appear once the run has ended. */
async function describeWriteInDoubt({ store }: ActiveStep, run: RunState): Promise<Phrase | undefined> {
  const [write] = await findWritesInDoubt(store, run._id);
  if (!write) return undefined;
  const writer = visibleIdOf((await store.runs.find(write.run)) ?? { _id: write.run });
  return phrase(
    `The outcome of one of its writes is unknown: see ${write.tool} in the journal of ${writer}.`,
    `Der Ausgang eines seiner Schreibzugriffe ist unklar: Siehe ${write.tool} im Verlauf von ${writer}.`,
  );
}

/** Keeps a parent from going on past a write that may or may not have happened, in `run` or below it. */
export async function failIfWriteInDoubt(
  step: ActiveStep,
  run: RunState,
  context: Phrase,
): Promise<Fail | undefined> {
  const doubt = await describeWriteInDoubt(step, run);
  return doubt === undefined
    ? undefined
    : { type: 'fail', message: joinPhrases([context, doubt], ' '), stopsRun: true };
}

/** Why a step that has failed must not go on to a fallback, if a run that it started may yet write or may have. */
export async function describeUnsettledChildren(step: ActiveStep): Promise<Phrase | undefined> {
  const { plan, definition, store, key, run } = step;
  const isParallel = definition?.kind === 'parallel';
  if (!(plan.workflows ?? isParallel) || !(await store.tree.hasChildIn(key, RunStatus.options)))
    return undefined;
  if (await store.tree.hasChildIn(key, openStatuses))
    return phrase(
      'A run that this step started has not ended, and may have written.',
      'Ein Lauf, den dieser Schritt gestartet hat, ist nicht beendet und hat womöglich geschrieben.',
    );
  const doubt = await describeWriteInDoubt(step, run);
  return doubt ?? (isParallel ? describeWritesOfFailedSteps(step) : undefined);
}

/** No fallback leads past a step that has written and then failed. That also holds for the fallback of a step around it. */
async function describeWritesOfFailedSteps({ store, run }: ActiveStep): Promise<Phrase | undefined> {
  const failed = (await findBranchesAtStep(store, run)).filter(wasCutShort);
  const writes = (await Promise.all(failed.map((branch) => describeWritesOfVisit(store, branch)))).flat();
  return writes.length > 0
    ? phrase(
        'The run does not go on past a step that has written and then failed.',
        'Nach einem Schritt, der geschrieben hat und dann fehlgeschlagen ist, geht der Lauf nicht weiter.',
      )
    : undefined;
}
