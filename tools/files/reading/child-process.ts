import { fork } from 'node:child_process';
import { type DocumentFile, overBudget, type Reading } from './reading.ts';

export interface Job {
  file: DocumentFile;
  /** Unlike `seconds`, `cpuSeconds` does not pass while a busy machine keeps the process waiting. */
  budget: { seconds: number; cpuSeconds?: number; memoryMiB: number };
}

/** A process, since a thread's memory limit does not count the buffers that a zip bomb fills. */
export function readInChildProcess(
  { name, type, bytes }: DocumentFile,
  budget: Job['budget'],
): Promise<Reading> {
  return new Promise((resolve, reject) => {
    const child = fork(new URL('./supervisor.js', import.meta.url), {
      serialization: 'advanced',
      // Parsers of foreign files get neither our secrets nor our log.
      env: { TZ: 'UTC' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.once('message', (answer: Reading | Error) => {
      child.kill('SIGKILL');
      if ('kind' in answer) resolve(answer);
      else reject(answer);
    });
    child.on('error', reject);
    child.once('close', (code, signal) => {
      // V8 aborts when a single allocation is too large to recover from.
      if (signal === 'SIGABRT' || signal === 'SIGTRAP') {
        resolve(overBudget(name, 'is too large to read once unpacked. Split it into smaller files.'));
      } else {
        reject(new Error(`The process reading "${name}" ended early (${String(signal ?? code)}).`));
      }
    });
    child.send({ file: { name, type, bytes }, budget } satisfies Job);
  });
}
