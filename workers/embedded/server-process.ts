import { spawn, type ChildProcess } from 'node:child_process';
import type { ServerLog } from './server-log.ts';
import type { Ports, ServerSpec } from './server-spec.ts';

const STOP_TIMEOUT_MS = 10_000;

// These hold secrets, or settings meant for Stellwerk that a server would take for its own.
const WITHHELD_VARIABLE = /^(STELLWERK|TEMPORAL|MONGODB|OPENAI|OTEL)_/;

/** One run of a server program. */
export class ServerProcess {
  /** How it ended, such as "exit code 1". */
  outcome: string | undefined;
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;

  constructor(
    program: string,
    args: string[],
    { folder: cwd, environment }: Pick<ServerSpec<Ports>, 'folder' | 'environment'>,
    log: ServerLog,
  ) {
    const env = Object.fromEntries(
      Object.entries({ ...environment, ...process.env }).filter(([name]) => !WITHHELD_VARIABLE.test(name)),
    );
    // In a process group of its own, it is spared by Ctrl-C and serves until the worker has finished.
    this.child = log.attach((output) =>
      spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', output, output] }),
    );

    const endWithParent = () => this.signal('SIGTERM');
    process.once('exit', endWithParent);
    this.ended = new Promise<string>((resolve) => {
      this.child.once('error', (error) => resolve(error.message));
      this.child.once('exit', (code, signal) => resolve(signal ?? `exit code ${String(code)}`));
    }).then((outcome) => {
      process.off('exit', endWithParent);
      return (this.outcome = outcome);
    });
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  async stop(): Promise<void> {
    this.signal('SIGTERM');
    // A stopped process acts on SIGTERM only once it continues.
    this.signal('SIGCONT');
    const timer = setTimeout(() => this.signal('SIGKILL'), STOP_TIMEOUT_MS);
    await this.ended;
    clearTimeout(timer);
  }

  /** Signals the whole group, as the program may be a script that wraps the server. */
  private signal(name: NodeJS.Signals): void {
    if (this.pid === undefined || this.outcome !== undefined) return;
    try {
      process.kill(-this.pid, name);
    } catch {
      // It ended just now.
    }
  }
}
