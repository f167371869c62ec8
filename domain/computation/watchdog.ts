// Entry of the thread that ends a computing process whose job exceeds a limit. It works without the server,
// so a job also ends if the server has been killed.
import { writeSync } from 'node:fs';
import { parentPort } from 'node:worker_threads';
import { memoryMiB, processorSeconds, type Bounds, type Exceeded } from './messages.ts';

const checkEveryMs = 10;
let timer: NodeJS.Timeout | undefined;

function kill(reason: Exceeded): void {
  try {
    writeSync(1, reason);
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}

/** Gets the bounds when a job begins, and null when it is over. */
parentPort?.on('message', (bounds: Bounds | null) => {
  clearInterval(timer);
  if (bounds === null) return;
  timer = setInterval(() => {
    if (processorSeconds() > bounds.processorSeconds) kill('time');
    else if (memoryMiB() > bounds.memoryMiB) kill('memory');
  }, checkEveryMs);
});
