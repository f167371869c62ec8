import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { culpritBelow } from '../causes.ts';
import { failIfWriteInDoubt } from '../children/doubts.ts';
import { describeError } from '../children/ends.ts';
import type { Done, End, Fail } from '../results.ts';
import type { RunState } from '../run-state.ts';
import { wasCutShort } from '../status.ts';

/**
 * What becomes of a `parallel` step once all of its branches have ended. A rejection goes before a failure, since a
 * retry would only make further writes for a run that a person has turned down. A write in doubt goes before both.
 */
export async function concludeBranches(step: ActiveStep, branches: RunState[]): Promise<Done | End | Fail> {
  const message = describeFailures(branches.filter(wasCutShort));
  const doubt = message !== undefined && (await failIfWriteInDoubt(step, step.run, message));
  if (doubt) return doubt;
  const rejected = branches.find(({ status }) => status === 'rejected');
  if (rejected) return { type: 'end', status: 'rejected', reason: rejected.reason ?? phrase('', '') };
  if (message === undefined) return { type: 'done', next: step.as('parallel').next };
  return { type: 'fail', message, culprit: culpritBelow(branches.find(wasCutShort)) };
}

const nameOf = ({ branch }: RunState) => branch?.name ?? '';

function describeFailures(failed: RunState[]): Phrase | undefined {
  const [first] = failed;
  if (!first) return undefined;
  const { error } = first;
  const name = nameOf(first);
  const branch = phrase(`The branch "${name}"`, `Der Zweig „${name}“`);
  const end = error
    ? describeError(branch, { ...error, step: error.step === name ? null : error.step })
    : phrase(`${en(branch)} was cancelled.`, `${de(branch)} wurde abgebrochen.`);
  if (failed.length === 1) return end;
  const names = failed.map(nameOf);
  return phrase(
    `The branches "${names.join('", "')}" have failed. ${en(end)}`,
    `Die Zweige „${names.join('“, „')}“ sind fehlgeschlagen. ${de(end)}`,
  );
}
