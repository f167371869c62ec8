import { setImmediate as giveWay, setTimeout as sleep } from 'node:timers/promises';
import type { Ports } from '../../engine/ports.ts';
import type { RunStore } from '../../engine/run-store.ts';
import { newId } from '../../store/ids.ts';
import type { Playback } from '../playback.ts';
import { recordedFiles } from './files.ts';
import { recordedKnowledge } from './knowledge.ts';
import { recordedModels } from './models.ts';
import { recordedStore } from './store.ts';
import { recordedTools } from './tools.ts';

const noChat = () => Promise.reject(new Error('A reply in a chat cannot be rehearsed.'));

/** The ports on which the engine replays one run. */
export function recordedPorts(playback: Playback, store: RunStore): Ports {
  const { live, over } = playback.terms;
  return {
    store: recordedStore(playback, store),
    clock: {
      now: () => playback.now,
      sleep: (ms) => sleep(ms, undefined, { signal: over }),
      giveWay,
    },
    chance: { random: Math.random, newId },
    tools: recordedTools(playback),
    models: recordedModels(playback),
    files: recordedFiles(playback),
    knowledge: recordedKnowledge(playback),
    permissions: {
      findMemberId: (_workspace, name) => Promise.resolve(name),
      // Nobody is asked in a rehearsal, so its plan names no deciders.
      rosterOf: () => Promise.resolve(new Map()),
      findLeavers: () => Promise.resolve([]),
      awaitedAcceptance: () => Promise.resolve(undefined),
      // A replay shows what a called workflow does, so the owner must be allowed to use it today.
      mayStart: (run, called) => live.mayStart(run, called),
    },
    chats: { taskOf: noChat, findBrokenOffBefore: noChat, findRelatedRuns: noChat },
    worker: {
      patienceMs: live.patienceMs,
      compute: (run, name, args) => live.compute(run, name, args),
      async admit(_run, work) {
        // Steps in memory never wait for anything, and real runs are at work in the same process.
        await giveWay();
        over.throwIfAborted();
        return work();
      },
      // A parent is driven again as soon as its children have been replayed.
      wake: () => undefined,
    },
  };
}
