import type { Places } from '../compiler/evidence/locate.ts';
import type { Sought } from '../compiler/evidence/sought.ts';
import type { ChatSetup } from '../schemas/chat/setup.ts';
import type { FileRef } from '../schemas/definitions/fields.ts';
import type { Json } from '../schemas/json.ts';
import type { KnowledgeSources } from '../schemas/knowledge/sources.ts';
import type { Phrase } from '../schemas/phrase.ts';
import type { ToolAnswer } from '../schemas/runs/answers.ts';
import type { ModelFaultKind, ToolFaultKind } from '../schemas/runs/faults.ts';
import type { ModelMessage, ModelTool, PromptCount } from '../schemas/runs/messages.ts';
import type { Interruption } from '../schemas/runs/waits.ts';
import type { ActiveStep } from './active-step.ts';
import type { Consulted } from './agents/prompt.ts';
import type { AgentTask, ModelFunction } from './agents/task.ts';
import type { PaidReply } from './agents/transcript.ts';
import type { CalledWorkflow } from './children/launch.ts';
import type { ArgumentsFor, Computation, ResultFor } from './computations.ts';
import type { SucceededLeaver } from './handover/state.ts';
import type { RelatedRuns } from './interlock/addresses/related-runs.ts';
import type { ToolCall } from './interlock/tool-call.ts';
import type { Sender, WriteRecord } from './records.ts';
import type { Interrupt, Reload } from './results.ts';
import type { RunState, Waiting } from './run-state.ts';
import type { RunStore } from './run-store.ts';
import type { Roster } from './waits/seats.ts';

/**
 * All that the engine can reach. Runs use live ports, rehearsals recorded ones, and tests keep them in memory.
 * A port returns what the engine has to act on. It throws only if it cannot work at present, as in an outage.
 */
export interface Ports {
  store: RunStore;
  clock: Clock;
  chance: Chance;
  tools: Tools;
  models: Models;
  permissions: Permissions;
  files: Files;
  knowledge: Knowledge;
  chats: Chats;
  worker: Worker;
}

/** Enough to read and change a run from outside its steps, as the API does. */
export type StatePorts = Pick<Ports, 'store' | 'clock'>;

/** For what people do to a run. They are answered from the store alone, so Temporal is told without waiting for it. */
export interface ControlPorts extends StatePorts {
  /** Makes a call to Temporal in the background. If the call gets lost, the relay makes up for it. */
  tell(run: string, call: (executions: Executions) => Promise<void>): void;
}

export interface RelayPorts extends StatePorts {
  executions: Executions;
  /** Logs that the execution of this run is stuck and is being replaced. */
  reportStuck(run: string): void;
}

/** The executions of runs in Temporal. Every call is safe to repeat, and does nothing to an execution that is closed. */
export interface Executions {
  /**
   * Executes the run from where its record stands, unless it has an open execution.
   * @param options `inTurn` says that it is part of a backlog, and must not pass the runs of other workspaces.
   */
  start(run: RunState, options?: { inTurn?: boolean }): Promise<void>;
  /** Makes the run read its record again, because of a decision on this wait or, without one, whatever it waits for. */
  wake(run: string, wait?: Pick<Waiting, 'id' | 'type'>): Promise<void>;
  cancel(run: string): Promise<void>;
  terminate(run: string): Promise<void>;
  /** The run's latest execution. */
  describe(run: string): Promise<Execution | undefined>;
}

export interface Execution {
  run: string;
  attempt: number;
  state: 'open' | 'terminated' | 'closed';
  /** How often in a row its workflow task has failed. */
  failedTasks?: number;
}

export interface Clock {
  now(): Date;
  sleep(ms: number): Promise<void>;
  /** Lets other work have the processor, in the middle of a long computation. */
  giveWay(): Promise<void>;
}

export interface Chance {
  /** From 0 to below 1. */
  random(): number;
  /** Ids sort by their time of creation. */
  newId(prefix: string): string;
}

/** A service or a model did not do what it was asked. */
export interface Fault<Kind extends string> {
  type: 'fault';
  kind: Kind;
  message: Phrase;
  retryAfterMs?: number;
  /** The HTTP status of the answer, if there was one. */
  status?: number;
}

export type ToolFailure = Fault<ToolFaultKind>;
export type ModelFailure = Fault<ModelFaultKind>;

export const isFault = (result: object): result is Fault<string> =>
  'type' in result && result.type === 'fault';

export interface Tools {
  /**
   * Checks that the call is allowed and connects to its service, then hands the call to `use`. Nothing is sent unless
   * `use` sends it. If the service turns away a token that can be renewed, `use` gets the call a second time.
   */
  connect<T>(
    step: ActiveStep,
    call: ToolCall,
    terms: WriteTerms | undefined,
    use: (ready: ReadyCall) => Promise<T>,
  ): Promise<T | ToolFailure | Interrupt>;
  /**
   * Asks the service whether it holds a write. Undefined if the tool has no lookup of its own.
   * `rolled_back` is a database's word that this attempt has not taken effect, and never will.
   */
  lookUp(
    step: ActiveStep,
    call: ToolCall,
    write: WriteRecord,
  ): Promise<{ found: ToolAnswer | 'rolled_back' | undefined } | ToolFailure | Interrupt | undefined>;
  /** Settles once this process is not at work on this write. Waiting for its answer is better than doubting it. */
  whenNotSending(key: string): Promise<void>;
}

export interface WriteTerms {
  idempotencyKey: string;
  sentAt: Date;
  /** An earlier attempt may have taken effect. */
  isRepeat: boolean;
  isApproved: boolean;
  /** A write can be settled, or taken back, only at the account that it was sent to. */
  sentAs?: Sender;
  memoryAt(sender: Sender | undefined): Remember;
}

/** Keeps a value, such as the id of a draft, for all attempts at a write. It is made anew only if it is stale. */
export type Remember = <T extends Json>(
  name: string,
  make: () => Promise<T>,
  isStale?: (kept: T) => Promise<boolean>,
) => Promise<T>;

export interface ReadyCall {
  sender?: Sender;
  /** Reads again all that the permission rests on: the tool, the connection and the workspace's rules. */
  isStillAllowed(): Promise<boolean>;
  /** Begins to send at once, before it awaits anything. */
  send(): Promise<ToolAnswer | ToolFailure>;
}

export interface Models {
  /** Chooses the model, reserves credit, asks and pays. */
  ask(step: ActiveStep, question: ModelQuestion): Promise<PaidReply | ModelFailure | Interrupt | Reload>;
}

export interface ModelQuestion {
  /** By default the workspace's. */
  model?: string;
  messages: ModelMessage[];
  tools: ModelTool[];
  /** Asks the server to allow nothing but a call. Not every server can. */
  mustCall: boolean;
  timeoutSeconds?: number;
  /** The count of the last turn's prompt, if this one holds all of that. A lower count shows that it was cut. */
  continues?: PromptCount;
  /** Has the answer streamed, and gets all of its prose so far. */
  onText?: (text: string) => void;
  /** Asked last, after any wait for credit. If it gives false, nothing is sent and the result is `reload`. */
  isStillWanted: () => Promise<boolean>;
}

export interface Permissions {
  /** The id of the member with this id or email. Undefined for one who has left or is disabled. */
  findMemberId(workspace: string, name: string): Promise<string | undefined>;
  /** All members, disabled ones included. */
  rosterOf(workspace: string): Promise<Roster>;
  /** The former members who went by one of these names. The one who left last comes first. */
  findLeavers(workspace: string, names: string[]): Promise<SucceededLeaver[]>;
  /** Present if the run was handed to its owner, who has not accepted it yet. */
  awaitedAcceptance(run: RunState): Promise<Interruption | undefined>;
  /** Whether the run's owner may start this workflow now. */
  mayStart(run: RunState, called: CalledWorkflow): Promise<boolean>;
}

export interface Files {
  /** Looks for values in what a person sees of the file. Undefined where no evidence is gathered, as in a rehearsal. */
  locate(run: RunState, file: FileRef, sought: Sought[]): Promise<Places | undefined>;
  read(file: FileRef): Promise<FileReading>;
  /** These pages as JPEG, in base64. Empty if they cannot be drawn. */
  picturesOf(file: FileRef, pages: number[]): Promise<string[]>;
}

export type FileReading = (
  | { kind: 'text'; text: string }
  | { kind: 'image' }
  | { kind: 'unreadable'; reason: Phrase }
) & {
  /** The pages, counted from 1, that show more than their text tells. */
  pages?: number[];
  /** The very words, with their fence, in which a model was shown this file before. They are used as they are. */
  shown?: string;
};

/** The skills, documents and global knowledge of an agent step. */
export interface Knowledge {
  /** @param read The text of the fields that the step reads. */
  brief(step: ActiveStep, sources: KnowledgeSources, read: string): Promise<Consulted>;
  functionsFor(step: ActiveStep, sources: KnowledgeSources): ModelFunction[];
}

/** A reply in a chat is a run of one agent step. The engine knows nothing else of conversations. */
export interface Chats {
  taskOf(step: ActiveStep, setup: ChatSetup): Promise<AgentTask>;
  /** The replies right before this one that failed or were stopped. */
  findBrokenOffBefore(reply: RunState): Promise<RunState[]>;
  findRelatedRuns(reply: RunState): Promise<RelatedRuns>;
}

/** The process in which a step is done. */
export interface Worker {
  /** How long a run backs off by itself before it waits for a person. */
  patienceMs: number;
  /** Does a step's work within the process's limits. */
  admit<T>(run: RunState, work: () => Promise<T>): Promise<T>;
  /** Runs users' templates, rules and schemas without holding up other runs. Throws a `ValueError`. */
  compute<N extends Computation>(run: RunState, name: N, args: ArgumentsFor<N>): Promise<ResultFor<N>>;
  /** Tells another run's execution to look at the store again. If that gets lost, the relay makes up for it. */
  wake(run: string): void;
}
