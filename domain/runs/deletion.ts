import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { removeFile } from '../../store/files.ts';
import { removeJournalOf } from '../../store/runs/journal.ts';
import { retireNumber } from '../../store/runs/numbers.ts';
import { changeRun, isFileInUse, removeRun, type RunRecord } from '../../store/runs/runs.ts';
import { removeValuesOf } from '../../store/runs/values.ts';
import { removeWaitsOf } from '../../store/runs/waits.ts';
import { removeWritesOf } from '../../store/runs/writes.ts';
import { Refusal } from '../errors.ts';
import { ownRun } from './control.ts';
import { checkLater } from './follow-up.ts';

export async function deleteRun(member: Member, id: string): Promise<void> {
  const run = await ownRun(member, id);
  if (!hasEnded(run.status) || !(await eraseRun(run))) {
    throw new Refusal('conflict', 'Only a run that has ended can be deleted. Cancel it first.');
  }
}

/**
 * Removes an ended run with all its content. False if it changed since it was read. It is marked first,
 * so that it cannot be retried without its claims, and so that the reconciler finishes a cut-off removal.
 */
export async function eraseRun(run: RunRecord): Promise<boolean> {
  if (!(await changeRun(run, { deleted: true, checkAt: checkLater() }))) return false;
  await retireNumber(run);
  await Promise.all(
    [removeJournalOf, removeWaitsOf, removeWritesOf, removeValuesOf].map((remove) => remove(run._id)),
  );
  for (const { id } of run.files) {
    if (!(await isFileInUse(id))) await removeFile(id);
  }
  await removeRun(run._id);
  return true;
}
