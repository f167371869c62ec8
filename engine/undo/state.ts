import { limits } from '../../schemas/limits.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { RunStatus } from '../../schemas/runs/run.ts';
import { isUndoable, type LeftWrite, type LeftWrites } from '../../schemas/runs/undo.ts';
import type { Sender } from '../records.ts';
import type { RunState } from '../run-state.ts';
import type { RunEvent } from '../run-events.ts';
import type { RunChange } from '../state.ts';

// What a run and its undo run store of each other.

/** The one step of an undo run. Each visit of it takes back one write. No user's step can have this id. */
export const undoStepId = '(undo)';

/** How far the undoing of a run has come. At every stage but `refused`, the run cannot be retried. */
export type UndoStage =
  /** Its `undoOn` or its owner calls for an undo, and the relay has yet to accept or refuse that. */
  | { stage: 'due' }
  | { stage: 'refused'; message: Phrase }
  /** Its undo run is about to be created. */
  | { stage: 'accepted' }
  /** `outcome` is kept here before the undo run is deleted. */
  | { stage: 'started'; run: string; outcome?: UndoOutcome };

export interface UndoOutcome extends LeftWrites {
  number: number;
  status: RunStatus;
}

/** Marks an undo run. It is no child: the run that it takes back has ended, and does not wait for it. */
export interface UndoLink extends LeftWrites {
  run: string;
  number: number;
  /** Names the journal's list of the writes to take back. It is missing until none of them is in flight. */
  list?: { id: string; length: number };
}

/** The write that one visit of an undo run takes back. */
export interface TakenBack {
  /** The plan, step and tool that made it. */
  plan: string;
  step: string;
  tool: string;
  /** What people are shown as the name of this visit. */
  name: string;
  /** The account to which the write went. At another account, the same id would mean something else. */
  sentAs?: Sender;
  /** The id of the approval that the write got, unless the undo has rules of its own. */
  inheritedApproval?: string;
}

/** The run is being undone or has been, so it must never go on. */
export function isGivenUpForUndo({ undo }: Pick<RunState, 'undo'>): boolean {
  return !!undo && undo.stage !== 'refused';
}

/** The run is to be undone, and has no undo run yet. */
export function awaitsUndoRun({ undo }: Pick<RunState, 'undo'>): boolean {
  return undo?.stage === 'due' || undo?.stage === 'accepted';
}

/** How many writes of an undo run's list come after the one that it stands at. */
export function countRemaining({ undoes, current }: Pick<RunState, 'undoes' | 'current'>): number {
  return Math.max(0, (undoes?.list?.length ?? 0) - current.visit);
}

/** @param more How many were left out of `all` earlier. */
export function listOfLeft(all: LeftWrite[], more = 0): LeftWrites {
  const left = all.slice(0, limits.writesListedForUndo);
  const moreLeft = all.length - left.length + more;
  return { left, ...(moreLeft > 0 && { moreLeft }) };
}

/**
 * Adds what `undoOn` makes of a change of status. The commit that ends the run also marks its undo as due and calls
 * for the relay, so no crash between the two can lose it.
 */
export function withUndoOn(run: RunState, event: RunEvent, change: RunChange, now: Date): RunChange {
  const { status } = change.set;
  if (!status || isGivenUpForUndo(run)) return change;
  const adding = (set: RunChange['set']) => ({ ...change, set: { ...change.set, ...set } });
  // An earlier refusal is dropped, since it was about an earlier end of this run.
  if (!isUndoable(status) || !run.undoOn?.includes(status)) return run.undo ? adding({ undo: null }) : change;
  if (event.type === 'stopped' && event.isOwnerGone)
    return adding({
      undo: {
        stage: 'refused',
        message: phrase(
          "It was stopped because its owner's access had ended.",
          'Der Lauf wurde gestoppt, weil die Person, der er gehört, keinen Zugang mehr hat.',
        ),
      },
      // Its viewers are the only ones left who can see to what it has written.
      announce: { at: now, reminder: 0 },
    });
  return adding({ undo: { stage: 'due' }, checkAt: now });
}
