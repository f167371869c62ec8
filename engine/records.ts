import type { ToolTitles } from '../schemas/definitions/tools.ts';
import type { JsonObject } from '../schemas/json.ts';
import type { Phrase } from '../schemas/phrase.ts';
import type { ToolAnswer } from '../schemas/runs/answers.ts';
import type { Outcome, WaitRequest } from '../schemas/runs/waits.ts';
import type { RunState } from './run-state.ts';
import type { Seating } from './waits/seats.ts';

// The records that a run keeps beside its state: values, journal entries, writes and waits.

declare const content: unique symbol;

/** A value as JSON text, so that no store reads users' keys as operators. A large one is kept apart, as a blob. */
export type Stored<T> = ({ json: string } | { blob: string }) & { [content]?: T };

export const isBlob = (stored: Stored<unknown>): boolean => 'blob' in stored;

/** Every record names its workspace, owner and run, so that access and deletion need no join. */
export interface RunOwned {
  workspace: string;
  owner: string;
  run: string;
}

export const holderOf = ({ _id, workspace, owner }: RunState): RunOwned => ({ workspace, owner, run: _id });

export type EntryType =
  | 'prompt'
  | 'turn'
  | 'result'
  | 'read'
  | 'items'
  | 'memory'
  | 'failure'
  | 'undo'
  | 'signal'
  | 'event';

/** An entry of the journal. It is stored once and never changes. */
export interface JournalRecord extends RunOwned {
  /** `run/step/visit`, then the turn and the call. */
  _id: string;
  type: EntryType;
  content: Stored<unknown>;
  /** In the receipt of a sent event. `run` is the one that users see, so its branches share what it has used. */
  usedEvent?: { run: string; topic: string; id: string };
  createdAt: Date;
}

/** The account that a write goes to, and the workflows for which it is made: the run's own and that of its root. */
export interface Sender {
  identity: string;
  workflows: string[];
}

export interface DoneEnd {
  state: 'done';
  answer: Stored<ToolAnswer>;
  /** `lookup` or a person, if it was not the service's own answer that told. */
  settledBy?: string;
}

export type AttemptEnd =
  | DoneEnd
  /** It surely had no effect. If that is `final`, only a retry of the run sends it again. */
  | { state: 'refused'; detail: Phrase; final: boolean; status?: number; unauthorized?: boolean }
  | { state: 'unknown'; detail: Phrase };

/** One write and the latest attempt at it. While it has no `end`, it is a claim. */
export interface WriteRecord extends RunOwned {
  /** The journal key of the call. */
  _id: string;
  tool: string;
  titles?: ToolTitles;
  input: Stored<JsonObject>;
  idempotencyKey: string;
  attempt: number;
  runAttempt: number;
  /** How many attempts in a row were sent while an earlier one was in doubt. */
  repeats: number;
  /** Nothing was sent: the record stands for what may have been sent after a backup was made. */
  afterRestore: boolean;
  /** When the first attempt that is still in doubt was claimed. */
  sentAt: Date;
  /** The claim's deadline plus the tool's timeout: by then even a slow worker has given up. */
  quietAt: Date;
  /** For a write through a connection: where the latest attempt went. */
  sender?: Sender;
  /** What the tool had remembered for the latest attempt. */
  memory?: Stored<JsonObject>;
  end: AttemptEnd | null;
  /** The latest of the attempts before this one that the service has refused for good, oldest first. */
  refusals?: { attempt: number; sentAt: Date; detail: Phrase }[];
}

/** An approval, a question or an interruption. It is open while its run's `waiting` names it. */
export interface WaitRecord extends RunOwned {
  _id: string;
  /** The journal key of what waits, so that asking again finds the same wait. */
  key: string;
  type: WaitRequest['type'];
  step: string | null;
  request: Stored<WaitRequest>;
  /** For whom it was made. Without a `seating`, any one of them decides. */
  deciders: string[];
  /** Read it through `seatingOf`, since the run has the newer one while the wait is open. */
  seating?: Seating;
  files: string[];
  /** For an approval: the fingerprint of the visit, the tool and the proposed values. */
  proposal?: string;
  expiresAt?: Date;
  outcome?: Stored<Outcome>;
  createdAt: Date;
}
