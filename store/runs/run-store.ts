import { setImmediate as giveWay, setTimeout as sleep } from 'node:timers/promises';
import type { StatePorts } from '../../engine/ports.ts';
import type { RunStore } from '../../engine/run-store.ts';
import { loadPlan } from '../definitions/plans.ts';
import { createBranch, findBranches } from './branches.ts';
import { createRun } from './creation.ts';
import { findEntriesOf, findEntriesUnder, findEntry, insertEntry } from './journal.ts';
import { idsOfChildrenBeside, idsOfDescendants } from './relatives.ts';
import { changeRun, markDue } from './run-changes.ts';
import {
  findFinishedStep,
  findFinishedSteps,
  findRun,
  findRunByIdempotencyKey,
  findProgress,
  setCheckTime,
  type RunRecord,
} from './runs.ts';
import { sentEvents } from './sent-events.ts';
import {
  addFiles,
  findBusyChildren,
  findChildren,
  findChildrenFailedBefore,
  findDescendants,
  findWaitingBelow,
  hasChildIn,
  readChildEnds,
} from './tree.ts';
import { loadValue, storeAnswer, storeValue } from './values.ts';
import { findWait, findWaitByKey, findWaitsForProposal, insertWait, recordOutcome } from './waits.ts';
import {
  findUnfinishedWrites,
  findWrite,
  findWritesUnder,
  insertClaim,
  readWritesOf,
  recordEnd,
  replaceEnd,
} from './writes.ts';

/** The engine's `RunStore` on MongoDB. engine/run-store.ts says what each function promises. */
export const runStore: RunStore = {
  runs: {
    find: findRun,
    findByKey: findRunByIdempotencyKey,
    async create(given, parent?: RunRecord) {
      // A subagent belongs to the conversation of the reply that has asked it.
      const chat = parent?.chat && { conversation: parent.chat.conversation };
      return (await createRun({ ...given, chat })).run;
    },
    createBranch,
    change: changeRun,
    findFinishedStep,
    findFinishedSteps,
    findProgress,
    markDue,
    setCheckTime,
  },
  tree: {
    findChildren,
    findBranches,
    findBusyChildren,
    hasChildIn,
    findChildrenFailedBefore,
    readChildEnds,
    idsOfChildrenBeside,
    findDescendants,
    findWaitingBelow,
    idsOfDescendants,
    addFiles,
  },
  values: { store: storeValue, storeAnswer, load: loadValue },
  journal: { find: findEntry, findUnder: findEntriesUnder, findOfRuns: findEntriesOf, insert: insertEntry },
  writes: {
    find: findWrite,
    findUnder: findWritesUnder,
    readOfRuns: readWritesOf,
    findUnfinished: findUnfinishedWrites,
    claim: insertClaim,
    recordEnd,
    replaceEnd,
  },
  waits: {
    find: findWait,
    findByKey: findWaitByKey,
    findForProposal: findWaitsForProposal,
    insert: insertWait,
    recordOutcome,
  },
  sentEvents,
  loadPlan,
};

/** The ports on which the API and the relay read and change runs. */
export const storedRuns: StatePorts = { store: runStore, clock: { now: () => new Date(), sleep, giveWay } };
