import type { Phrase } from '../schemas/phrase.ts';
import type { Culprit } from '../schemas/runs/causes.ts';
import type { ItemCounts } from '../schemas/runs/run.ts';
import type { MoveOrder, PreparedMove } from './moving/state.ts';
import type { EventWait, FinishedStep, RunState, Waiting } from './run-state.ts';
import type { Standing } from './status.ts';
import type { TakenBack, UndoLink, UndoOutcome } from './undo/state.ts';

// All that can happen to a run. state.ts says what each of these events changes.

/** What a run's own step reports. */
export type StepEvent =
  /** The step is at work: the run was queued, got a decision, or is done waiting for something else. */
  | { type: 'resumed'; title?: string }
  | StepFinished
  | { type: 'ended'; status: 'skipped' | 'rejected'; reason: Phrase }
  | { type: 'step_failed'; message: Phrase; culprit?: Culprit; items?: ItemCounts }
  /** The step has failed. The run goes on without it, unless it turns out to have written. */
  | { type: 'step_given_up'; message: Phrase; items?: ItemCounts }
  /** The step has not run, because the run has reached a bound. */
  | { type: 'bound_reached'; message: Phrase }
  | {
      type: 'wait_opened';
      waiting: Waiting;
      isNews: boolean;
      setbacks?: RunState['setbacks'];
      seating?: RunState['seating'];
      cause?: string;
    }
  /** From here on, whoever sends an event of this topic wakes the run. */
  | { type: 'subscribed'; wait: EventWait; until: Date | undefined; topic: string }
  /** Only a wait for a sent event can be without an end. */
  | { type: 'fell_asleep'; until: Date | undefined }
  | { type: 'write_postponed'; until: Date }
  | { type: 'items_counted'; items: ItemCounts }
  | { type: 'children_awaited'; standing: Standing; items?: ItemCounts; backoffEnd?: Date; cause?: string }
  | { type: 'card_awaited' }
  /** An undo run has listed the writes that it takes back. */
  | { type: 'undo_listed'; undoes: UndoLink }
  /** An undo run turns to its next write, whose fields replace all of its own. */
  | ({ type: 'undo_prepared'; takesBack: TakenBack } & Pick<RunState, 'fields' | 'facts'>)
  /** A person has said that a restored run got no further than its backup. */
  | { type: 'restore_checked' };

export interface StepFinished extends Pick<
  FinishedStep,
  'status' | 'next' | 'exit' | 'error' | 'until' | 'items'
> {
  type: 'step_finished';
  fields: RunState['fields'];
  /** After a `parallel` step: the counts of visits, with those that its branches have made. */
  visits?: RunState['visits'];
  results: Pick<RunState, 'output' | 'outputOrigins' | 'outputTrace' | 'response' | 'title'>;
}

/** What people, other runs and the relay do to a run. */
export type OutsideEvent =
  | { type: 'wait_settled'; decided: NonNullable<RunState['decided']>; seating?: RunState['seating'] }
  /** The wait stays open after a vote, an edit, a reassignment or an escalation. With `isNews`, someone is to be told. */
  | { type: 'seats_changed'; waiting: Waiting; seating: RunState['seating']; isNews: boolean }
  /** It gets another owner. If it waits for people, it has the seats that follow from that. */
  | ({ type: 'handed_over'; waiting?: Waiting; isNews?: boolean } & Pick<
      RunState,
      'owner' | 'handover' | 'seating'
    >)
  /** Without a failure, it is cancelled. If its owner's access has ended, nothing is undone in their name. */
  | { type: 'stopped'; failure?: Phrase; by?: string; isOwnerGone?: boolean }
  /** A child is retried under a new ticket from its parent. */
  | { type: 'retried'; ticket?: string }
  /** It goes on in another version. A failed run at the top is retried there. */
  | { type: 'moved'; order: MoveOrder }
  | { type: 'move_prepared'; move: PreparedMove }
  /** The run at the top has not moved after all. */
  | { type: 'move_dropped' }
  /** The owner of a failed run gives up a write in doubt. */
  | { type: 'discarded'; by?: string }
  /** Its owner has asked for an undo, which the relay decides on once no write is in flight. */
  | { type: 'undo_postponed' }
  | { type: 'undo_accepted' }
  /** An undo that was due cannot be made. */
  | { type: 'undo_refused'; message: Phrase }
  | { type: 'undo_started'; run: string; outcome?: UndoOutcome }
  /** A failed or rejected undo run leaves the write at which it has ended, and goes on with the next. */
  | { type: 'undo_skipped'; undoes: UndoLink }
  /** Its execution is to be started anew, and the old one must not change it any more. */
  | { type: 'execution_replaced' }
  /** It waits, and has been moved to a version that names it otherwise. */
  | { type: 'renamed'; title: string }
  | { type: 'check_requested' }
  | { type: 'deleted' };

export type RunEvent = StepEvent | OutsideEvent;
