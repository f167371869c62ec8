import { setImmediate } from 'node:timers/promises';
import type { AimedSabotage } from './sabotage.ts';
import { simulate, type Result } from './simulate.ts';

export interface SeriesOptions {
  /** That of the first run. Each further run has the next number. */
  seed: number;
  runs: number;
  minutes?: number;
  sabotage?: AimedSabotage;
  onProgress?: (series: Series) => void;
}

/** What a number of simulated runs add up to. */
export class Series {
  runs = 0;
  children = 0;
  writes = 0;
  readonly ends = new Map<string, number>();
  readonly faults = new Map<string, number>();
  /** The run that has broken a promise. The series ends with it. */
  failure?: Result & { seed: number };

  add(seed: number, result: Result): void {
    const count = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);
    this.runs++;
    this.children += result.children;
    this.writes += result.writes;
    count(this.ends, result.status);
    for (const kind of result.faults) count(this.faults, kind);
    if (result.findings.length > 0) this.failure = { ...result, seed };
  }
}

export async function simulateSeries(options: SeriesOptions): Promise<Series> {
  const { seed, runs, minutes = Infinity, sabotage, onProgress } = options;
  const deadline = performance.now() + minutes * 60_000;
  const series = new Series();
  while (series.runs < runs && !series.failure && performance.now() < deadline) {
    const next = seed + series.runs;
    series.add(next, await simulate(next, { sabotage }));
    onProgress?.(series);
    // A run never returns to Node's event loop, which has output to write.
    await setImmediate();
  }
  return series;
}
