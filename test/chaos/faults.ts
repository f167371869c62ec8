import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.ts';
import type { Dice } from './dice.ts';
import type { Target } from './processes.ts';

const targetNames = ['api', 'worker 1', 'worker 2', 'temporal', 'mongo'] as const;
type TargetName = (typeof targetNames)[number];

export interface Fault {
  target: TargetName;
  kind: 'kill' | 'freeze' | 'long freeze';
  freezeMs: number;
  /** Whether it strikes without waiting for the faults before it to heal. */
  overlaps: boolean;
  /** How long the new runs get to work first. */
  leadMs: number;
}

export interface Strike extends Fault {
  at: number;
  writesInFlight: number;
  /** How many other processes were down or frozen. */
  othersDown: number;
}

/** A long freeze outlasts the 10 s after which Temporal hands a worker's task to another. */
const freezeRangesMs = { kill: [0, 0], freeze: [500, 4000], 'long freeze': [11_000, 14_000] } as const;
const longFreezeShare = 0.25;
const overlapEvery = 4;
/** Time for a worker that has woken to send what it was about to send. */
const wakingMs = 1500;

/** Dealt from shuffled decks, so that every ten faults kill and freeze each process once. */
export function planFaults(dice: Dice, count: number): Fault[] {
  const deck = targetNames.flatMap((target) => [true, false].map((kills) => ({ target, kills })));
  const dealt = Array.from({ length: Math.ceil(count / deck.length) }, () => dice.shuffled(deck)).flat();
  return dealt.slice(0, count).map(({ target, kills }, index) => {
    // Even the shortest form must have a worker that wakes after its work was taken over.
    const isLong = target === 'worker 1' || dice.fraction() < longFreezeShare;
    const kind = kills ? 'kill' : isLong ? 'long freeze' : 'freeze';
    const [shortest, longest] = freezeRangesMs[kind];
    return {
      target,
      kind,
      freezeMs: dice.between(shortest, longest),
      overlaps: (index + 1) % overlapEvery === 0,
      leadMs: dice.between(300, 1500),
    };
  });
}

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
    this.targets = { api, 'worker 1': workers[0]!, 'worker 2': workers[1]!, temporal, mongo };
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
    const isWorker = target.startsWith('worker');
    this.targets[target].signal('SIGSTOP');
    if (isWorker) this.frozenWorkers++;
    await sleep(freezeMs, undefined, { signal: this.stopping });
    this.targets[target].signal('SIGCONT');
    if (!isWorker) return;
    this.frozenWorkers--;
    this.workersAwakeAt = Date.now() + wakingMs;
  }
}
