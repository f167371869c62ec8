import { setImmediate } from 'node:timers/promises';
import { createContext, Script } from 'node:vm';
import { withinSlice } from '../../compiler/slice.ts';
import { runTask, type ArgumentsOf, type ResultOf, type TaskName } from './tasks.ts';

/** After this much computing, a workspace waits until the event loop has served everyone else. */
const msPerRound = 10;
const watchdogMs = 25;

const sandbox = createContext();
const callWork = new Script('work()');

/** The timeout of `vm` is the only way to interrupt a regular expression on the thread that runs it. */
function watchdog<T>(work: () => T): T {
  sandbox.work = work;
  try {
    return callWork.runInContext(sandbox, { timeout: watchdogMs }) as T;
  } finally {
    sandbox.work = undefined;
  }
}

/** The milliseconds that each workspace has used in this round of the event loop. */
const used = new Map<string, number>();
let nextRound: Promise<void> | undefined;

/** Gives the task's result, or undefined if it needs more than a short slice. */
export async function tryOnMainThread<N extends TaskName>(
  workspace: string,
  name: N,
  args: ArgumentsOf<N>,
): Promise<{ value: ResultOf<N> } | undefined> {
  while ((used.get(workspace) ?? 0) > msPerRound) await nextRound;
  nextRound ??= setImmediate().then(() => {
    used.clear();
    nextRound = undefined;
  });
  const startedAt = performance.now();
  try {
    return withinSlice(() => runTask(name, args), watchdog);
  } finally {
    used.set(workspace, (used.get(workspace) ?? 0) + performance.now() - startedAt);
  }
}
