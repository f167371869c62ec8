import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readRecords, type ServerName } from '../../workers/embedded/records.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';

/** A process that faults can strike. */
export interface Target {
  signal(name: 'SIGSTOP' | 'SIGCONT'): void;
  /** Sends SIGKILL at once, and resolves when the successor serves. */
  killAndRestart(): Promise<void>;
}

const startPatienceMs = 90_000;

/** An API, a worker or the single process of `stellwerk start`, kept up as a service manager would. */
export class RoleProcess implements Target {
  /** The last output of each process that ended although nobody had killed it. */
  readonly crashes: string[] = [];
  private current?: ProductProcess;
  private isStopped = false;

  constructor(
    private readonly role: 'api' | 'worker' | 'start',
    private readonly environment: Record<string, string>,
    private readonly logFile: string,
  ) {}

  /** Tries again, since a process refuses to start while one of the servers is down. */
  async start(): Promise<void> {
    for (const giveUpAt = Date.now() + startPatienceMs; !this.isStopped; await sleep(500)) {
      const started = new ProductProcess([this.role], this.environment);
      this.current = started;
      void started.exited.then(() => appendFileSync(this.logFile, started.output));
      try {
        await started.ready();
        void started.exited.then(() => this.noticeEnd(started));
        return;
      } catch (error) {
        await this.kill();
        if (Date.now() > giveUpAt) throw error;
      }
    }
  }

  signal(name: NodeJS.Signals): void {
    this.current?.signal(name);
  }

  async killAndRestart(): Promise<void> {
    await this.kill();
    await this.start();
  }

  stop(): Promise<void> {
    this.isStopped = true;
    return this.kill();
  }

  private async kill(): Promise<void> {
    const victim = this.current;
    this.current = undefined;
    await victim?.end('SIGKILL');
  }

  private async noticeEnd(ended: ProductProcess): Promise<void> {
    if (ended !== this.current) return;
    this.crashes.push(ended.output.slice(-1000));
    await this.start();
  }
}

/** Temporal or MongoDB. The product's own supervisor restarts it. */
export class ServerTarget implements Target {
  constructor(
    private readonly name: ServerName,
    private readonly dataDir: string,
  ) {}

  /** The whole group, as the program may be a script that wraps the server. */
  signal(name: NodeJS.Signals): void {
    process.kill(-this.pid, name);
  }

  async killAndRestart(): Promise<void> {
    const killed = this.pid;
    this.signal('SIGKILL');
    await eventually(`${this.name} to be back`, () => this.pid !== killed, startPatienceMs);
  }

  /** A server is recorded only once it serves. */
  private get pid(): number {
    const record = readRecords(this.dataDir)[this.name];
    if (!record) throw new Error(`${this.name} has not been started.`);
    return record.pid;
  }
}
