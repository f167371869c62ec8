import { setCurrentDetails } from '@temporalio/workflow';
import type { SkeletonStep } from '../schemas/definitions/plan.ts';
import type { WaitPause } from '../schemas/runs/execution.ts';
import type { WaitsOn } from '../schemas/runs/search-attributes.ts';

// What an operator reads in Temporal's Web UI. It is made of steps' names and fixed words, never of a run's values.

/** Temporal allows a summary 400 bytes. A character has up to four, and some are left for what follows the name. */
const longestName = 80;

export function nameOf(step: SkeletonStep): string {
  return Array.from(step.name).slice(0, longestName).join('');
}

const awaited: Record<WaitsOn, string> = {
  approval: 'an approval',
  question: 'an answer',
  interruption: 'a person to resume the run',
  time: 'its time',
  event: 'an event',
  children: 'child runs',
  branches: 'its branches',
  card: 'a card in the chat',
};

export function describeWait(subject: string, { on, timeoutMs }: WaitPause): string {
  // An interruption with a time limit is a backoff, after which the run goes on by itself.
  if (on === 'interruption' && timeoutMs !== undefined) return `${subject}: waits to try again`;
  return `${subject}: waits for ${awaited[on]}${timeoutMs === undefined ? ', with no deadline' : ''}`;
}

export function describeSleep(subject: string): string {
  return `${subject}: waits for the database or for capacity`;
}

/** Sets the execution's current details. They are read by a query, and add nothing to the history. */
export function showDetails(text: string): void {
  // The Web UI renders them as Markdown, and a step's name has to stay text.
  setCurrentDetails(text.replace(/[!-.:-@[-`{-~]/g, '\\$&'));
}
