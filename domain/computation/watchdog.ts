// Entry of the thread that ends a computing process whose job exceeds a limit. It works without the server,
// so a job also ends if the server has been killed.
import { writeSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { limits } from '../../schemas/limits.ts';
import { memoryMiB, processorSeconds, type Exceeded } from './messages.ts';

const checkEveryMs = 10;
let timer: NodeJS.Timeout | undefined;

function kill(reason: Exceeded): void {
  try {
    writeSync(1, reason);
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}

/** Gets the processor time at which the job must be over, or null once it is. */
parentPort?.on('message', (deadline: number | null) => {
  clearInterval(timer);
  if (deadline === null) return;
  timer = setInterval(() => {
    if (processorSeconds() > deadline) kill('time');
    else if (memoryMiB() > limits.computationMiB) kill('memory');
  }, checkEveryMs);
});
