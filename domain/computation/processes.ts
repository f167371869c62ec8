import { fork, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { ValueError } from '../../compiler/errors.ts';
import { limits } from '../../schemas/limits.ts';
import type { Answer, Exceeded, Job } from './messages.ts';

type Ending = { exceeded: Exceeded } | { bug: unknown };

/** A process that gets no further job ends after this time, and so gives its memory back. */
const idleMs = 10 * 60_000;
/** The heap is smaller than the limit by this much, so that garbage is collected before the watchdog objects. */
const runtimeMiB = 120;

/** A process and not a thread, because one allocation that is too large makes V8 abort all threads. */
class ComputingProcess {
  isAlive = true;
  private settle?: (outcome: Answer | Ending) => void;
  private readonly child: ChildProcess;

  constructor(memoryMiB: number) {
    this.child = fork(new URL('./child.js', import.meta.url), {
      serialization: 'advanced',
      // Users' computation gets neither our secrets nor our log.
      env: { TZ: 'UTC' },
      execArgv: [
        `--max-old-space-size=${memoryMiB - runtimeMiB}`,
        '--max-semi-space-size=4',
        '--enable-experimental-regexp-engine-on-excessive-backtracks',
      ],
      stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
    });
    let lastWord = '';
    this.child.stdout?.on('data', (chunk: Buffer) => (lastWord += chunk.toString()));
    this.child.on('message', (answer: Answer) => this.settle?.(answer));
    this.child.on('error', (error) => this.end({ bug: error }));
    this.child.once('close', (code, signal) => {
      if (lastWord === 'time' || lastWord === 'memory') this.end({ exceeded: lastWord });
      // V8 aborts in one of these ways when it cannot allocate.
      else if (signal === 'SIGABRT' || signal === 'SIGTRAP') this.end({ exceeded: 'memory' });
      else this.end({ bug: new Error(`A computing process ended early (${String(signal ?? code)}).`) });
    });
  }

  async run(job: Job): Promise<Answer | Ending> {
    this.keepServerAlive('ref');
    try {
      return await new Promise((resolve) => {
        this.settle = resolve;
        this.child.send(job);
      });
    } finally {
      this.settle = undefined;
      this.keepServerAlive('unref');
    }
  }

  kill(): void {
    this.isAlive = false;
    this.child.kill('SIGKILL');
  }

  private end(ending: Ending): void {
    this.kill();
    this.settle?.(ending);
  }

  private keepServerAlive(method: 'ref' | 'unref'): void {
    for (const handle of [this.child, this.child.channel, this.child.stdout as Socket | null])
      handle?.[method]();
  }
}

/** The most recently used is last. */
const idle: { computing: ComputingProcess; timer: NodeJS.Timeout }[] = [];

function takeProcess(): ComputingProcess {
  const last = idle.pop();
  if (!last) return new ComputingProcess(limits.computationMiB);
  clearTimeout(last.timer);
  return last.computing.isAlive ? last.computing : takeProcess();
}

/** Does a job in a process that has no other. The caller bounds how many run at once. */
export async function computeInProcess(job: Job): Promise<{ value: unknown } | { exceeded: Exceeded }> {
  const isUsual = job.memoryMiB === limits.computationMiB;
  const computing = isUsual ? takeProcess() : new ComputingProcess(job.memoryMiB);
  const outcome = await computing.run(job).catch((bug: unknown) => ({ bug }));
  if (isUsual && 'isWornOut' in outcome && !outcome.isWornOut)
    idle.push({ computing, timer: setTimeout(() => computing.kill(), idleMs).unref() });
  else computing.kill();

  if ('valueError' in outcome) throw new ValueError(outcome.valueError);
  if ('bug' in outcome) throw outcome.bug;
  return outcome;
}
