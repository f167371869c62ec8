import { memoryStore, MemoryTables } from '../../engine/memory/store.ts';
import type { Chance } from '../../engine/ports.ts';
import type { RunState } from '../../engine/run-state.ts';
import type { RunStore } from '../../engine/run-store.ts';
import { countedIds, startOfTime } from '../engine/support/ports.ts';
import { Evidence } from './evidence.ts';
import { Faults } from './faults.ts';
import { Random } from './random.ts';
import { Scheduler } from './scheduler.ts';
import { plans } from './workflows.ts';

type RunObserver = (run: RunState, before: RunState | undefined) => void;

class ObservedRuns extends Map<string, RunState> {
  readonly observers: RunObserver[] = [];

  override set(id: string, run: RunState): this {
    const before = this.get(id);
    super.set(id, run);
    for (const observer of this.observers) observer(run, before);
    return this;
  }
}

/** What all parts of one simulated run share: time, chance, the database, and the evidence for the judge. */
export class World {
  readonly scheduler = new Scheduler();
  readonly random: Random;
  readonly faults: Faults;
  readonly chance: Chance;
  readonly evidence = new Evidence();
  readonly runs = new ObservedRuns();
  readonly tables: MemoryTables = Object.assign(new MemoryTables(), { runs: this.runs });
  /** The store itself. Processes reach it through a connection that can fail. */
  readonly store: RunStore;
  /** Absent unless the run is traced, so that `trace?.(…)` costs nothing. It must draw no random number. */
  readonly trace?: (actor: string, text: string) => void;

  constructor(seed: number, lines?: string[]) {
    this.random = new Random(seed);
    this.faults = new Faults(this.random);
    this.chance = { random: () => this.random.fraction(), newId: countedIds() };
    const clock = {
      now: () => new Date(this.now),
      sleep: async () => undefined,
      giveWay: async () => undefined,
    };
    this.store = memoryStore({ tables: this.tables, clock, chance: this.chance, loadPlan: plans.load });
    if (!lines) return;
    this.trace = (actor, text) =>
      lines.push(
        `${((this.now - startOfTime) / 1000).toFixed(3).padStart(10)} s  ${actor.padEnd(9)} ${text}`,
      );
  }

  get now(): number {
    return this.scheduler.now;
  }

  after(ms: number, action: () => void): void {
    this.scheduler.after(ms, action);
  }

  /** The observer is called as soon as a run is stored or changed. */
  onRunChange(observer: RunObserver): void {
    this.runs.observers.push(observer);
  }
}
