// Entry of the reading process. It parses in a thread, to stay free to enforce the budget.
import { Worker } from 'node:worker_threads';
import type { Job } from './child-process.ts';
import { overBudget, type Reading } from './reading.ts';

const MiB = 1024 * 1024;
const checkMs = 25;

// An ordinary exit would wait for a thread that may be stuck in native code.
process.once('disconnect', () => process.kill(process.pid, 'SIGKILL'));

process.once('message', ({ file, budget }: Job) => {
  const thread = new Worker(new URL('./thread.js', import.meta.url), {
    workerData: file,
    resourceLimits: { maxOldGenerationSizeMb: budget.memoryMiB },
  });
  const answer = (outcome: Reading | Error) => {
    process.send?.(outcome);
    void thread.terminate();
  };
  const refuse = (need: string) =>
    answer(
      overBudget(
        file.name,
        `needs more than the limit of ${need} to read. Split it into smaller files, or export it again.`,
      ),
    );
  const refuseForMemory = () => refuse(`${budget.memoryMiB} MiB of memory`);

  thread.once('message', answer);
  thread.once('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'ERR_WORKER_OUT_OF_MEMORY') refuseForMemory();
    else answer(new Error(`Reading "${file.name}" failed: ${error.message}`));
  });
  setTimeout(() => refuse(`${budget.seconds} seconds`), budget.seconds * 1000);
  setInterval(() => {
    if (process.memoryUsage.rss() > budget.memoryMiB * MiB) refuseForMemory();
    const { user, system } = process.cpuUsage();
    if (budget.cpuSeconds && user + system > budget.cpuSeconds * 1e6)
      refuse(`${budget.cpuSeconds} seconds of work`);
  }, checkMs);
});
