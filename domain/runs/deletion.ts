import { limits } from '../../schemas/limits.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { removeCardsOf } from '../../store/chat/cards.ts';
import { ownedBy } from '../../store/database.ts';
import { removeFile } from '../../store/files.ts';
import { idsOfGraves, insertGrave } from '../../store/runs/graves.ts';
import { removeJournalOf } from '../../store/runs/journal.ts';
import { retireNumber } from '../../store/runs/numbers.ts';
import { changeRun } from '../../store/runs/run-changes.ts';
import { isFileInUse, removeRun, type RunRecord } from '../../store/runs/runs.ts';
import { findDescendants, rootOf } from '../../store/runs/tree.ts';
import { removeValuesOf } from '../../store/runs/values.ts';
import { removeWaitsOf } from '../../store/runs/waits.ts';
import { removeWritesOf } from '../../store/runs/writes.ts';
import { findUnsettledWrite, requireSettledWrites } from '../calls/unsettled.ts';
import { reportRest } from '../children/parents.ts';
import { Refusal } from '../errors.ts';
import { forgetRehearsed } from '../rehearsals/deletion.ts';
import { audited } from '../workspaces/audit.ts';
import { ownRun } from './control.ts';
import { checkLater } from './follow-up.ts';
import { stopDescendants } from './stopping.ts';

const runsAtOnce = 20;
const gravesAtOnce = 1000;
/** A tool's timeout holds for connecting, and again for the answer. */
const longestActivityMs = 2 * limits.toolTimeoutSeconds * 1000;

export async function deleteRun(member: Member, id: string): Promise<void> {
  const run = await ownRun(member, id);
  if (run.parent) throw new Refusal('conflict', `A child run is deleted together with ${rootOf(run)}.`);
  await requireSettledWrites(run);
  const event = {
    action: 'run.deleted',
    subject: id,
    details: { workflow: run.workflow, number: run.number },
  } as const;
  if (!hasEnded(run.status) || !(await audited(member, event, () => eraseRun(run)))) {
    throw new Refusal('conflict', 'Only a run that has ended can be deleted. Cancel it first.');
  }
}

/**
 * Removes an ended run with its content and the runs below it. False if it changed since it was read, or if
 * one of its writes is not settled. It is marked first, so that it cannot be retried without its claims, and so
 * that the reconciler finishes a cut-off removal.
 */
export async function eraseRun(run: RunRecord): Promise<boolean> {
  if (!run.deleted && (await findUnsettledWrite(run))) return false;
  if (!(await changeRun(run, { deleted: true, checkAt: checkLater() }))) return false;
  await stopDescendants({ _id: run._id, status: 'cancelled' });
  for (let below; (below = await findDescendants(run._id, runsAtOnce)).length > 0;) {
    await Promise.all(below.map(removeWithContent));
  }
  await removeWithContent(run);
  await reportRest(run);
  return true;
}

async function removeWithContent(run: RunRecord): Promise<void> {
  await retireNumber(run);
  const quietAt = new Date((run.endedAt?.getTime() ?? 0) + longestActivityMs);
  const wasStopped = run.status === 'cancelled' || run.status === 'failed';
  if (wasStopped && quietAt > new Date()) await insertGrave(run._id, ownedBy(run), quietAt);
  await removeContentOf([run._id]);
  await forgetRehearsed(run);
  // A child has only files of its root.
  for (const { id } of run.parent ? [] : run.files) {
    if (!(await isFileInUse(id))) await removeFile(id);
  }
  await removeRun(run._id);
}

async function removeContentOf(runs: string[]): Promise<void> {
  await Promise.all(
    [removeCardsOf, removeJournalOf, removeWaitsOf, removeWritesOf, removeValuesOf].map((remove) =>
      remove(...runs),
    ),
  );
}

/** Removes what a call that was under way has stored since its run was deleted. */
export async function sweepGraves(): Promise<void> {
  const runs = await idsOfGraves();
  for (let from = 0; from < runs.length; from += gravesAtOnce)
    await removeContentOf(runs.slice(from, from + gravesAtOnce));
}
