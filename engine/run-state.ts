import type { FileRef } from '../schemas/definitions/fields.ts';
import type { Json, JsonObject } from '../schemas/json.ts';
import type { Phrase } from '../schemas/phrase.ts';
import type { Trace } from '../schemas/runs/evidence.ts';
import type { ItemCounts, RunStatus } from '../schemas/runs/run.ts';
import type { UndoableStatus } from '../schemas/runs/undo.ts';
import type { Outcome, WaitRequest } from '../schemas/runs/waits.ts';
import type { HandoverMark } from './handover/state.ts';
import type { FormerTerms, PastMove, PreparedMove } from './moving/state.ts';
import type { Stored } from './records.ts';
import type { RunFacts } from './run-facts.ts';
import type { TakenBack, UndoLink, UndoStage } from './undo/state.ts';
import type { Seating } from './waits/seats.ts';

export type StoredField =
  | {
      value: Stored<Json>;
      origins: string[];
      trace?: Stored<Trace>;
      /** The search terms of a value that is kept as a blob, so that the run's terms can be made without loading it. */
      terms?: string[];
    }
  | { noValue: Phrase };

/** What a `wait` step with `event` waits for. It is worked out once for each try of the step. */
export interface EventWait {
  name: string;
  key: string;
  /** When the root run began. Earlier events do not count. */
  since: Date;
  tries: number;
}

/** One visit of a step. A loop visits a step again, and a retry does not. */
export interface CurrentStep {
  /** Null for the responsibility check, which comes before the first step. */
  step: string | null;
  visit: number;
  /** Counts the retries of this visit, from 1. Each try finds the journal of those before it. */
  tries: number;
  /** How often a move to another version has made this visit begin again, with an empty journal. */
  restarts?: number;
  formerTerms?: FormerTerms;
  /** Templates read this as "now", so that doing the step again renders the same values. */
  startedAt: Date;
  /** When the latest retry of this visit was asked for. */
  retriedAt?: Date;
  /** When the run goes on: after a `wait` step, or with a write after `not_done`. */
  until?: Date;
  /** For a `wait` step with `event`. `until` is then its deadline, if it has one. */
  event?: EventWait;
  /** The topic under which senders find the run. The first event that is delivered to the run removes it. */
  subscription?: string;
  /** For `call` with `each`: the length of the list, and how many of its items were started. */
  items?: ItemCounts;
  /** In an undo run, once the visit has been prepared. */
  takesBack?: TakenBack;
  /** The step has failed, and its `onFailure` may lead past it. From here on no worker begins a write for it. */
  givenUp?: { message: Phrase; items?: ItemCounts };
}

export interface FinishedStep extends Omit<
  CurrentStep,
  'givenUp' | 'event' | 'subscription' | 'formerTerms'
> {
  status: 'completed' | 'failed' | 'rejected' | 'cancelled';
  endedAt: Date;
  next?: string;
  /** The key in the step's definition that has led on, such as `rules.1`, if its status does not tell. */
  exit?: string;
  error?: Phrase;
}

/** The wait at which a run has stopped. */
export interface Waiting {
  id: string;
  type: WaitRequest['type'];
  /**
   * In whose inbox it is, and so in that of their deputies. Empty if the run goes on by itself.
   * Whether a member may decide is a question for waits/seats.ts.
   */
  deciders: string[];
  /** Counts the approvals that edits have made of it, from 2. */
  version?: number;
  /** When its seats are next looked at: it is to escalate, or one of its deciders has changed. */
  reviewAt?: Date;
  /** The members who have got its first notice. */
  told?: string[];
  expiresAt?: Date;
  /** The files that the deciders may download. */
  files: string[];
  /** The key of the write in doubt, if that is what the wait is about. */
  write?: string;
}

/**
 * Why a child does no work although its status is `running`: it, or a run below it, sleeps in a `wait`
 * step, or a run below it backs off from a busy service.
 */
export type Idleness = 'sleeping' | 'backing_off';

export interface ParentLink {
  run: string;
  /** Present if a branch has called it: the run that users see as its parent. */
  visibleRun?: string;
  /** The parent, then its parent, up to the root. */
  ancestors: string[];
  step: string;
  /** The journal key of the visit that called. */
  visit: string;
  item?: number;
  /** Names the request under which the child was last started. A request with a new ticket retries a failed child. */
  ticket: string;
  /** The product of the lengths of all lists above it. */
  breadth: number;
  /** Present if a supervisor called it. */
  supervised?: { respondWith?: string };
}

/**
 * Marks a run that does one branch of a `parallel` step. It is a child of the run that is at that step, and has the same
 * plan, workflow and number. Users never see it: to them, all that it does is a part of the visible run.
 */
export interface Branch {
  /** The id of its first step. */
  name: string;
  /** The id of the visible run, which is the nearest ancestor that is no branch. */
  of: string;
  /** The journal key of the visit that started it, followed by its name. No two branches have the same. */
  key: string;
  /** The keys in `fields` that its own steps have filled. The join takes only these. */
  filled: string[];
  /** Present if a supervisor has called the visible run. */
  supervision?: Supervision;
}

/** The visit of the supervisor that has called a run, and the step whose result it wants. */
export interface Supervision {
  visit: string;
  respondWith?: string;
}

/** What a run answers to its supervisor. A later step replaces it, unless it has the higher rank. */
export interface SupervisedResponse {
  value: Stored<Json>;
  origins: string[];
  rank: number;
}

/**
 * All that the engine knows of a run. It changes through the events in run-events.ts. Beside those, `markDue` tells it of its
 * children and `markSubscribersDue` of a sent event, the relay moves `checkAt`, its cost and its files grow, and a restore marks it.
 */
export interface RunState {
  _id: string;
  workspace: string;
  owner: string;
  viewers: string[];
  /** The key of the workflow whose installation has started its root. Missing for a draft, and for a reply in a chat. */
  installation?: string;
  handover?: HandoverMark;
  workflow: string;
  number: number;
  /** What the workflow's `title` has given. It is one of the run's values. */
  title?: string;
  version: number | null;
  plan: string;
  /** Its moves to other versions, oldest first. */
  moves?: PastMove[];
  preparedMove?: PreparedMove | null;
  idempotencyKey?: string;
  /** Missing in a run from before format 3. */
  facts?: RunFacts;
  parent?: ParentLink;
  branch?: Branch;
  /** Another run that is not its parent, and is woken when this one ends. */
  awaitedBy?: string;
  /** The workflow's `undoOn`. Only a run that was started by itself has it, so a tree is undone once. */
  undoOn?: UndoableStatus[];
  undo?: UndoStage | null;
  /** Present in an undo run. */
  undoes?: UndoLink;
  status: RunStatus;
  /** Counts only while the status is `running`. */
  idle?: Idleness | null;
  /** Counts only while it is `interrupted` because its branches back off: when the first of them tries again. */
  backoffEnd?: Date | null;
  attempt: number;
  /** Grows with every change. A change is stored only if the run still has the revision that it was based on. */
  revision: number;
  /** How many steps it has finished. */
  position: number;
  /** The step at work. In a run that has ended, it is the step at which a retry goes on. */
  current: CurrentStep;
  /** Both are keyed by `storedName(name)`. */
  visits: Record<string, number>;
  fields: Record<string, StoredField>;
  files: FileRef[];
  input: Stored<JsonObject>;
  output?: Stored<Json>;
  outputOrigins?: string[];
  outputTrace?: Stored<Trace>;
  response?: SupervisedResponse;
  error: { step: string | null; message: Phrase } | null;
  reason?: Phrase;
  /** Present if a member has cancelled or discarded it. `by` is an email, or the id of a service account. */
  cancelled?: { by: string; at: Date };
  /** Counts only while it is failed or interrupted: the key of its group, from causes.ts. */
  cause?: string;
  /** Includes the runs below it. */
  costMicroEur: number;
  waiting: Waiting | null;
  /** The seats of the latest wait that has had any. They outlast `waiting`, so that a retry keeps the votes. */
  seating?: { wait: string; now: Seating };
  /** A decision is stored here first, by the change that ends its wait. The step then copies it to the wait's record. */
  decided: { id: string; type: WaitRequest['type']; outcome: Stored<Outcome> } | null;
  /** The failures in a row of one call. */
  setbacks: { call: string; count: number; since: Date } | null;
  /** When people are next told that it waits or has failed. */
  announce?: { at: Date; reminder: number } | null;
  /** The run comes from a backup, and may have written more than its journal says. */
  restored?: boolean;
  /** Its content is being removed. */
  deleted?: boolean;
  /** When the relay looks at the run, unless it moves before. */
  checkAt: Date | null;
  createdAt: Date;
  endedAt: Date | null;
}

/** The key of a field or a step in the run's state. The prefix keeps names such as `constructor` usable. */
export const storedName = (name: string): string => `_${name}`;
export const nameOfStored = (key: string): string => key.slice(1);

/** The start of the journal key of everything that the run's current visit does. */
export function visitKeyOf({ _id, current }: Pick<RunState, '_id' | 'current'>): string {
  const { step, visit, restarts } = current;
  return `${_id}/${step ?? '(responsibility)'}/${visit}${restarts ? `.${restarts}` : ''}`;
}

/** Whether the run is at this visit, and has not given it up. */
export function isAtVisit(run: Pick<RunState, '_id' | 'current'>, visit: string): boolean {
  return visitKeyOf(run) === visit && !run.current.givenUp;
}

/** The run itself, then its ancestors. */
export const withAncestors = ({ _id, parent }: RunState): string[] => [_id, ...(parent?.ancestors ?? [])];

/** For a child, the run at the top. Otherwise the run itself. */
export const rootOf = ({ _id, parent }: RunState): string => parent?.ancestors.at(-1) ?? _id;

/** The workflow by which people know a root run. That of an undo run may be a child's. */
export const rootWorkflowOf = ({ installation, workflow }: RunState): string => installation ?? workflow;

/** The id of the run that users see: for a branch the run that it is a part of, and otherwise the run itself. */
export const visibleIdOf = ({ _id, branch }: Pick<RunState, '_id' | 'branch'>): string => branch?.of ?? _id;

/** Undefined unless a supervisor has called the run, or the run that it is a branch of. */
export function supervisionOf({ parent, branch }: RunState): Supervision | undefined {
  return parent?.supervised ? { ...parent.supervised, visit: parent.visit } : branch?.supervision;
}
