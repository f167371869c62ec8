import type { Phrase } from '../../schemas/phrase.ts';
import type { ArgumentsOf, TaskName } from './tasks.ts';

// What a server and its computing processes tell each other.

export interface Job {
  name: TaskName;
  args: ArgumentsOf<TaskName>;
  /** The processor time that it may use. */
  seconds: number;
  memoryMiB: number;
  sandboxMiB: number;
}

/** Where the watchdog ends the process. */
export interface Bounds {
  processorSeconds: number;
  memoryMiB: number;
}

/** A clone of an error loses its class, so a `ValueError` travels as its phrase. */
export type Result = { value: unknown } | { valueError: Phrase } | { bug: unknown };

export type Answer = Result & {
  /** The process came near a limit and holds much memory, so it should get no further job. */
  isWornOut: boolean;
};

/** The watchdog writes this to the standard output before it kills its process. */
export type Exceeded = 'time' | 'memory';

export function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export function memoryMiB(): number {
  return process.memoryUsage.rss() / 2 ** 20;
}
