import type { Files, Knowledge, Models, Permissions, Worker } from '../engine/ports.ts';
import type { RunStore } from '../engine/run-store.ts';
import { verbatim, type Phrase } from '../schemas/phrase.ts';
import type { RehearsedRun } from '../schemas/rehearsals/rehearsal.ts';

/** All that a replay can reach of the real world. Tools and stored runs are not among it. */
export interface LivePorts
  extends Pick<RunStore, 'loadPlan'>, Pick<Permissions, 'mayStart'>, Pick<Worker, 'compute' | 'patienceMs'> {
  models: Models;
  knowledge: Knowledge;
  files: Files;
  /** Counts a turn that is about to be asked. False if the rehearsal has reached its limit of turns. */
  countTurn(): Promise<boolean>;
}

/** What holds for the replay of one run or case, and for the replays of all its children. */
export interface Terms {
  live: LivePorts;
  /** Whether a changed write keeps its recorded decision and answer. */
  accept: boolean;
  /** Present for a live trial, which asks every turn afresh: of this model, or else of the step's own. */
  trial?: { model?: string };
  /** Without a budget, no model is asked and no document is searched. */
  hasBudget: boolean;
  /** A case comes from a file, so no id in it may lead to stored files or documents. */
  isCase: boolean;
  /** Aborted when the rehearsal's time is up, or the worker has to stop. */
  over: AbortSignal;
  /** The replay counts its turns here, so that they are known even if it breaks off. */
  turns: RehearsedRun['turns'];
  usage?: RehearsedRun['usage'];
  /** The recorded run's messages, by their English. A case has none, since its file holds only the English. */
  messages?: Map<unknown, Phrase>;
}

/** A recorded failure, in both languages where the run still tells them. */
export function recordedFailure({ messages }: Terms, english: string): Phrase {
  return messages?.get(english) ?? verbatim(english);
}
