import { type ChildProcess, fork } from 'node:child_process';
import { isNativeError } from 'node:util/types';
import { phrase } from '../../../schemas/phrase.ts';
import type { Answer, Job } from './job.ts';
import { type Refused, unreadable } from './reading.ts';

const idleMs = 20_000;

/**
 * Starting a process takes longer than reading a page, so the last one is kept for a while. It serves only the same
 * workspace again, so that a file that subverts a parser cannot reach the files of another.
 */
let idle: { child: ChildProcess; workspace: string; timer: NodeJS.Timeout } | undefined;

function endIdle(): void {
  clearTimeout(idle?.timer);
  idle?.child.kill('SIGKILL');
  idle = undefined;
}

function keepIdle(child: ChildProcess, workspace: string): void {
  endIdle();
  child.unref();
  child.channel?.unref();
  idle = { child, workspace, timer: setTimeout(endIdle, idleMs).unref() };
}

function takeProcess(workspace: string): ChildProcess {
  if (idle?.workspace === workspace && idle.child.connected) {
    const { child, timer } = idle;
    idle = undefined;
    clearTimeout(timer);
    child.ref();
    child.channel?.ref();
    return child;
  }
  return fork(new URL('./supervisor.js', import.meta.url), {
    serialization: 'advanced',
    // Parsers of foreign files get neither our secrets nor our log.
    env: { TZ: 'UTC' },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
}

/** A process, since a thread's memory limit does not count the buffers that a zip bomb fills. */
export function runInChildProcess(job: Job, workspace: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const child = takeProcess(workspace);
    const onClose = (code: number | null, signal: string | null) => {
      // V8 aborts when a single allocation is too large to recover from.
      if (signal === 'SIGABRT' || signal === 'SIGTRAP') {
        const fault = phrase(
          'is too large to read once unpacked. Split it into smaller files.',
          'ist entpackt zu groß zum Lesen. Teilen Sie die Datei in kleinere auf.',
        );
        resolve({ ...unreadable(job.name, fault), exceeded: 'resources' } satisfies Refused);
      } else {
        reject(new Error(`The process reading "${job.name}" ended early (${String(signal ?? code)}).`));
      }
    };
    child.once('message', ({ outcome, isReusable }: Answer) => {
      child.off('close', onClose).off('error', reject);
      if (isReusable) keepIdle(child, workspace);
      else child.kill('SIGKILL');
      if (isNativeError(outcome)) reject(outcome);
      else resolve(outcome);
    });
    child.on('error', reject).once('close', onClose).send(job);
  });
}
