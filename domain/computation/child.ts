// Entry of a computing process. It does one job at a time.
import { Worker } from 'node:worker_threads';
import { ValueError } from '../../compiler/errors.ts';
import { memoryMiB, processorSeconds, type Answer, type Bounds, type Job, type Result } from './messages.ts';
import { runTask } from './tasks.ts';

const watchdog = new Worker(new URL('./watchdog.js', import.meta.url));
// The process then ends by itself once the server has gone.
watchdog.unref();

async function resultOf({ name, args }: Job): Promise<Result> {
  try {
    return { value: await Promise.resolve(runTask(name, args)) };
  } catch (error) {
    return error instanceof ValueError ? { valueError: error.phrase } : { bug: error };
  }
}

async function doJob(job: Job): Promise<void> {
  const start = processorSeconds();
  watchdog.postMessage({
    processorSeconds: start + job.seconds,
    memoryMiB: job.memoryMiB + job.sandboxMiB,
  } satisfies Bounds);
  const result = await resultOf(job);
  watchdog.postMessage(null);
  const isWornOut = processorSeconds() - start > job.seconds / 2 || memoryMiB() > job.memoryMiB / 2;
  process.send?.({ ...result, isWornOut } satisfies Answer);
}

process.on('message', (job: Job) => void doJob(job));
