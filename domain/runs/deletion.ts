import pLimit from 'p-limit';
import { reportRest } from '../../engine/children/ancestors.ts';
import { commit } from '../../engine/commit.ts';
import { rootOf } from '../../engine/run-state.ts';
import { stopRun } from '../../engine/stopping.ts';
import { isNeededForUndo, keepOutcomeOfUndo } from '../../engine/undo/outcome.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { removeCardsOf } from '../../store/chat/cards.ts';
import { ownedBy } from '../../store/database.ts';
import { removeFile } from '../../store/files.ts';
import { findItemsOfRuns, removeItems } from '../../store/rehearsals/items.ts';
import { dropDigestsOf } from '../../store/runs/digests/blocks.ts';
import { findOpenRunsBelow, findRunsBelow, removeRuns } from '../../store/runs/erasure.ts';
import { removeJournalOf } from '../../store/runs/journal.ts';
import { retireNumbers } from '../../store/runs/numbers.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { isFileInUse, type RunRecord } from '../../store/runs/runs.ts';
import { insertTombstone } from '../../store/runs/tombstones.ts';
import { removeValuesOf } from '../../store/runs/values.ts';
import { removeWaitsOf } from '../../store/runs/waits.ts';
import { removeWritesOf } from '../../store/runs/writes.ts';
import { Refusal } from '../errors.ts';
import { audited } from '../workspaces/audit.ts';
import { ownRun } from './control.ts';
import { findUnsettledWrite, requireSettledWrites } from './unsettled.ts';

const runsAtOnce = 200;
const filesAtOnce = 20;
/** A tool's timeout holds for connecting, and again for the answer. */
const longestActivityMs = 2 * limits.toolTimeoutSeconds * 1000;

export async function deleteRun(member: Member, id: string): Promise<void> {
  const run = await ownRun(member, id);
  if (run.parent)
    throw new Refusal(
      'conflict',
      phrase(
        `A child run is deleted together with ${rootOf(run)}.`,
        `Ein Unterlauf wird zusammen mit dem obersten Lauf gelöscht (${rootOf(run)}).`,
      ),
    );
  await requireSettledWrites(run);
  if (await isNeededForUndo(storedRuns, run)) {
    const remedy = phrase(
      'Let the undo run end, or cancel it. If it has failed or was rejected, let it go on or delete it first.',
      'Warten Sie das Ende der Rücknahme ab, oder brechen Sie sie ab. Ist sie fehlgeschlagen oder abgelehnt, setzen Sie sie fort oder löschen Sie sie zuerst.',
    );
    throw new Refusal(
      'conflict',
      phrase(
        `This run is being undone, which needs its records. ${en(remedy)}`,
        `Dieser Lauf wird gerade zurückgenommen, und dafür werden seine Daten gebraucht. ${de(remedy)}`,
      ),
    );
  }
  const event = {
    action: 'run.deleted',
    subject: id,
    details: { workflow: run.workflow, number: run.number },
  } as const;
  if (!hasEnded(run.status) || !(await audited(member, event, () => eraseRun(run)))) {
    throw new Refusal(
      'conflict',
      phrase(
        'Only a run that has ended can be deleted. Cancel it first.',
        'Nur ein beendeter Lauf lässt sich löschen. Brechen Sie ihn zuerst ab.',
      ),
    );
  }
}

/**
 * Removes an ended run with its content and the runs below it. False if it changed since it was read, if
 * one of its writes is not settled, or if its undo still needs it. It is marked first, so that it cannot be retried without its claims, and so
 * that the duty `deleted-runs` finishes a cut-off removal.
 */
export async function eraseRun(run: RunRecord): Promise<boolean> {
  if (!run.deleted) {
    if ((await findUnsettledWrite(run)) ?? (await isNeededForUndo(storedRuns, run))) return false;
    if (hasEnded(run.status)) await keepOutcomeOfUndo(storedRuns, run);
  }
  if (!(await commit(storedRuns, run, { type: 'deleted' }))) return false;
  await removeMarkedRuns([run]);
  return true;
}

/** Removes runs that are marked as deleted, with all below them. Many cost hardly more commands than one. */
export async function removeMarkedRuns(roots: RunRecord[]): Promise<void> {
  const ids = roots.map((run) => run._id);
  for (let open; (open = await findOpenRunsBelow(ids, runsAtOnce)).length > 0;)
    await Promise.all(open.map((run) => stopRun(storedRuns, run)));
  for (let below; (below = await findRunsBelow(ids, runsAtOnce)).length > 0;) await removeWithContent(below);
  await removeWithContent(roots);
  await Promise.all(roots.map((run) => reportRest(storedRuns, run)));
}

async function removeWithContent(runs: RunRecord[]): Promise<void> {
  const ids = runs.map((run) => run._id);
  await retireNumbers(runs);
  await dropDigestsOf(runs);
  await Promise.all(runs.map(markIfStillAtWork));
  await removeContentOf(ids);
  await forgetRehearsed(runs);
  // A child has only files of its root.
  const files = runs.flatMap((run) => (run.parent ? [] : run.files.map(({ id }) => id)));
  await pLimit(filesAtOnce).map(new Set(files), async (id) => {
    if (!(await isFileInUse(id))) await removeFile(id);
  });
  await removeRuns(ids);
}

/** What rehearsals show of a run goes with it. */
async function forgetRehearsed(runs: RunRecord[]): Promise<void> {
  const owners = new Map(runs.map((run) => [run._id, run.owner]));
  const items = await findItemsOfRuns([...owners.keys()]);
  // Another member's case file may name the same run, and is theirs to keep.
  const own = items.filter(({ run, owner }) => owners.get(run) === owner);
  if (own.length > 0) await removeItems(own.map((item) => item._id));
}

/** A call of a run that was stopped a moment ago may yet store what it gets. */
async function markIfStillAtWork(run: RunRecord): Promise<void> {
  const quietAt = new Date((run.endedAt?.getTime() ?? 0) + longestActivityMs);
  const wasStopped = run.status === 'cancelled' || run.status === 'failed';
  if (wasStopped && quietAt > new Date()) await insertTombstone(run._id, ownedBy(run), quietAt);
}

export async function removeContentOf(runs: string[]): Promise<void> {
  await Promise.all(
    [removeCardsOf, removeJournalOf, removeWaitsOf, removeWritesOf, removeValuesOf].map((remove) =>
      remove(...runs),
    ),
  );
}
