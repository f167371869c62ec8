import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.ts';
import type { Fault, TargetName } from './fault-plan.ts';
import type { Target } from './processes.ts';

export interface Strike extends Fault {
  at: number;
  writesInFlight: number;
  /** How many other processes were down or frozen. */
  othersDown: number;
}

/** Time for a worker that has woken to send what it was about to send. */
const wakingMs = 1500;

/** Strikes the processes of a cluster, and brings them back. */
export class Saboteur {
  readonly strikes: Strike[] = [];
  private readonly targets: Record<TargetName, Target>;
  private readonly healing = new Map<TargetName, Promise<void>>();
  private workersAwakeAt = 0;
  private frozenWorkers = 0;

  constructor(
    { api, workers, temporal, mongo }: Cluster,
    private readonly stopping: AbortSignal,
  ) {
    this.targets = {
      api,
      'single process': api,
      'worker 1': workers[0]!,
      'worker 2': workers[1]!,
      temporal,
      mongo,
    };
  }

  areWorkersAwake(): boolean {
    return this.frozenWorkers === 0 && Date.now() > this.workersAwakeAt;
  }

  /** Waits for one target, or for all. */
  async healed(target?: TargetName): Promise<void> {
    await (target ? this.healing.get(target) : Promise.all(this.healing.values()));
  }

  strike(fault: Fault, writesInFlight: number): void {
    this.stopping.throwIfAborted();
    this.strikes.push({ ...fault, at: Date.now(), writesInFlight, othersDown: this.healing.size });
    const harm = fault.kind === 'kill' ? this.targets[fault.target].killAndRestart() : this.freeze(fault);
    this.healing.set(
      fault.target,
      harm.then(() => void this.healing.delete(fault.target)),
    );
  }

  private async freeze({ target, freezeMs }: Fault): Promise<void> {
    const isWorker = target.startsWith('worker') || target === 'single process';
    this.targets[target].signal('SIGSTOP');
    if (isWorker) this.frozenWorkers++;
    await sleep(freezeMs, undefined, { signal: this.stopping });
    this.targets[target].signal('SIGCONT');
    if (!isWorker) return;
    this.frozenWorkers--;
    this.workersAwakeAt = Date.now() + wakingMs;
  }
}
