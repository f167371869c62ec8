import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { LeftWrite, LeftWrites } from '../../schemas/runs/undo.ts';
import { statusNames } from '../../schemas/runs/status-names.ts';
import { commit } from '../commit.ts';
import type { Objection } from '../control.ts';
import { isInDoubt, mayHaveTakenEffect } from '../interlock/doubts.ts';
import type { ControlPorts, StatePorts } from '../ports.ts';
import type { WriteRecord } from '../records.ts';
import { visitKeyOf, type RunState } from '../run-state.ts';
import { readRemaining } from './list.ts';
import { awaitsUndoRun, countRemaining, listOfLeft, type UndoLink, type UndoOutcome } from './state.ts';
import { surveyWrites, type WriteToUndo } from './survey.ts';

// What has become of an undo, and what that means for the records of both runs.

function asLeft(
  { key, plan, undoTool, undoTitles, ...named }: WriteToUndo,
  reason: LeftWrite['reason'],
): LeftWrite {
  return { ...named, reason };
}

/** The write with which the undo run's current visit has taken something back, or may have. */
async function findBegunUndo({ store }: StatePorts, undoRun: RunState): Promise<WriteRecord | undefined> {
  return (await store.writes.findUnder(visitKeyOf(undoRun))).find(mayHaveTakenEffect);
}

/** Where the undo of this run stands. Undefined if it has no undo run. */
export async function outcomeOfUndo(ports: StatePorts, { undo }: RunState): Promise<UndoOutcome | undefined> {
  if (undo?.stage !== 'started') return undefined;
  const undoRun = await ports.store.runs.find(undo.run);
  if (!undoRun?.undoes) return undo.outcome;
  const { number, status, undoes } = undoRun;
  // A failed undo run still owes its remaining writes, so those do not count as left.
  const isGivenUp = status === 'rejected' || status === 'cancelled';
  const left = isGivenUp
    ? await withRemaining(ports, undoRun, undoes)
    : listOfLeft(undoes.left, undoes.moreLeft);
  return { number, status, ...left };
}

/** What is left if the undo run goes no further. */
async function withRemaining(ports: StatePorts, undoRun: RunState, undoes: UndoLink): Promise<LeftWrites> {
  if (!undoes.list) {
    const { toUndo, left } = await surveyWrites(ports.store, undoes.run, ports.clock.now());
    return listOfLeft([...toUndo.map((write) => asLeft(write, 'not_reached')), ...left]);
  }
  const listed = await readRemaining(ports.store, undoRun, limits.writesListedForUndo);
  const unlisted = undoes.list.length - (undoRun.current.visit - 1) - listed.length;
  const begun = await findBegunUndo(ports, undoRun);
  const remaining = listed.flatMap((write, index) => {
    if (index > 0) return asLeft(write, 'not_reached');
    if (!begun) return asLeft(write, undoRun.status === 'rejected' ? 'rejected' : 'not_reached');
    return isInDoubt(begun) ? asLeft(write, 'undo_in_doubt') : [];
  });
  return listOfLeft([...remaining, ...undoes.left], unlisted + (undoes.moreLeft ?? 0));
}

/** The undo run has ended, and its owner can still make it go on. */
function canGoOn(undoRun: RunState): boolean {
  return undoRun.status === 'failed' || (undoRun.status === 'rejected' && countRemaining(undoRun) > 0);
}

/**
 * Lets an undo run go on without the write at which it has failed or was rejected. Otherwise one thing that somebody has
 * removed by hand, or wants to keep, would keep all older writes from being taken back.
 */
export async function skipUndo(ports: ControlPorts, undoRun: RunState): Promise<Objection | undefined> {
  const { undoes, status } = undoRun;
  if (!undoes)
    return {
      type: 'conflict',
      message: phrase(
        'Only an undo run can skip a write.',
        'Nur eine Rücknahme kann einen Schreibzugriff überspringen.',
      ),
    };
  if (!canGoOn(undoRun)) {
    const message =
      status === 'rejected'
        ? phrase(
            'This undo run was rejected at its last write, so there is none to go on with.',
            'Diese Rücknahme wurde bei ihrem letzten Schreibzugriff abgelehnt. Es bleibt keiner, mit dem sie fortfahren könnte.',
          )
        : phrase(
            `Only a failed or rejected undo run can skip a write, and this one is ${en(statusNames[status])}.`,
            `Nur eine fehlgeschlagene oder abgelehnte Rücknahme kann einen Schreibzugriff überspringen. Diese hat den Status ${de(statusNames[status])}.`,
          );
    return { type: 'moved', message };
  }
  const [write] = await readRemaining(ports.store, undoRun, 1);
  if (!write || (await findBegunUndo(ports, undoRun)))
    return {
      type: 'conflict',
      message: phrase(
        'The service has not turned this undo down. Retry the run instead.',
        'Der Dienst hat diese Rücknahme nicht abgewiesen. Wiederholen Sie stattdessen den Lauf.',
      ),
    };
  const reason = status === 'rejected' ? 'rejected' : 'skipped';
  const left = listOfLeft([asLeft(write, reason), ...undoes.left], undoes.moreLeft);
  const skipped = await commit(ports, undoRun, { type: 'undo_skipped', undoes: { ...undoes, ...left } });
  if (!skipped)
    return {
      type: 'conflict',
      message: phrase(
        'The run has just gone on or been deleted.',
        'Der Lauf ist soeben weitergegangen oder wurde gelöscht.',
      ),
    };
  ports.tell(undoRun._id, (executions) => executions.start(skipped));
  return undefined;
}

/** Whether an undo can still read this run's writes and journal, so that the run must not be deleted. */
export async function isNeededForUndo({ store }: StatePorts, run: RunState): Promise<boolean> {
  if (run.undo?.stage !== 'started') return awaitsUndoRun(run);
  const undoRun = await store.runs.find(run.undo.run);
  return !!undoRun && (!hasEnded(undoRun.status) || canGoOn(undoRun));
}

/** Comes before an ended undo run is deleted, so that the run which it has undone still tells what is left. */
export async function keepOutcomeOfUndo(ports: StatePorts, undoRun: RunState): Promise<void> {
  const { _id, number, status, undoes } = undoRun;
  const undone = undoes && (await ports.store.runs.find(undoes.run));
  if (!undone || (undone.undo?.stage === 'started' && undone.undo.run !== _id)) return;
  const outcome = { number, status, ...(await withRemaining(ports, undoRun, undoes)) };
  if (!(await commit(ports, undone, { type: 'undo_started', run: _id, outcome })))
    await keepOutcomeOfUndo(ports, undoRun);
}
