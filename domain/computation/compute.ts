import { fingerprint } from '../../engine/fingerprint.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { Refusal } from '../errors.ts';
import { budgets } from './budgets.ts';
import { tryOnMainThread } from './main-thread.ts';
import { computeInProcess } from './processes.ts';
import type { ArgumentsOf, ResultOf, TaskName } from './tasks.ts';
import { Turns, type Patience } from './turns.ts';

/** The task needed more time or memory than it may use. Trying again would not help. */
export class TooMuchWork extends Refusal {
  constructor(message: Phrase) {
    super('too_large', message);
  }
}

const turns = new Turns(limits.computations);
const patienceOfRequests: Patience = { ms: 60_000, waiting: 200 };

/** The one way in which a server runs users' templates, rules, code, schemas and definitions. */
export function compute<N extends TaskName>(
  workspace: string,
  name: N,
  ...args: ArgumentsOf<N>
): Promise<ResultOf<N>> {
  return computeWithin(patienceOfRequests, workspace, name, args);
}

/**
 * Cheap work is done at once. Other work waits for its turn in a separate process, and throws `TooMany` if that
 * takes more patience than the caller has.
 */
export async function computeWithin<N extends TaskName>(
  patience: Patience,
  workspace: string,
  name: N,
  args: ArgumentsOf<N>,
): Promise<ResultOf<N>> {
  const quick = budgets[name].isAlwaysApart ? undefined : await tryOnMainThread(workspace, name, args);
  if (quick) return quick.value;

  // A task's first argument is its template, code, schema or definition.
  const subject = fingerprint([name, args[0]]);
  return turns.take({ workspace, subject }, patience, () => computeApart(name, args));
}

/** Does a task in a separate process, within its budget. The caller bounds how many run at once. */
export async function computeApart<N extends TaskName>(name: N, args: ArgumentsOf<N>): Promise<ResultOf<N>> {
  const { seconds, memoryMiB, sandboxMiB = 0, subject, remedy } = budgets[name];
  const outcome = await computeInProcess({ name, args, seconds, memoryMiB, sandboxMiB });
  if ('value' in outcome) return outcome.value as ResultOf<N>;
  const limit =
    outcome.exceeded === 'time'
      ? phrase(`${seconds} s`, `${seconds} s`)
      : phrase(`${memoryMiB + sandboxMiB} MiB of memory`, `${memoryMiB + sandboxMiB} MiB Arbeitsspeicher`);
  throw new TooMuchWork(
    phrase(
      `${en(subject)} is too much work: it needs more than the limit of ${en(limit)}. ${en(remedy)}`,
      `${de(subject)} ist zu aufwendig und braucht mehr als die erlaubten ${de(limit)}. ${de(remedy)}`,
    ),
  );
}
