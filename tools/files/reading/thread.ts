// Entry of the parsing thread, the only place where parser libraries are loaded.
import { parentPort } from 'node:worker_threads';
import type { Job, Report } from './job.ts';
import { allowPages } from './pages/allowance.ts';
import { Unreadable, unreadable } from './reading.ts';
import { tasks } from './tasks.ts';

async function outcomeOf({ task, args, name, budget }: Job): Promise<unknown> {
  allowPages(budget);
  try {
    return await (tasks[task] as (...args: unknown[]) => Promise<unknown>)(...args);
  } catch (error) {
    if (error instanceof Unreadable) return unreadable(name, error.phrase);
    throw error;
  }
}

// A rejection ends the thread, which the supervisor reports.
parentPort?.on('message', (job: Job) => {
  void outcomeOf(job).then((outcome) => parentPort?.postMessage({ outcome } satisfies Report));
});
