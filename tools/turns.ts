import pLimit, { type LimitFunction } from 'p-limit';
import { phrase } from '../schemas/phrase.ts';
import { ToolFault } from './faults.ts';

const queues = new Map<string, { limit: LimitFunction; users: number }>();

const busy = {
  mailbox: phrase(
    'the mailbox is busy with other steps',
    'Das Postfach ist mit anderen Schritten ausgelastet',
  ),
  database: phrase(
    'the database is busy with other steps',
    'Die Datenbank ist mit anderen Schritten ausgelastet',
  ),
};

/** Waits until this process may open another connection to the mailbox or database with this key. Gives what ends the turn. */
export function takeTurn(
  kind: keyof typeof busy,
  key: string,
  { atOnce, timeoutMs }: { atOnce: number; timeoutMs: number },
): Promise<() => void> {
  const queue = queues.get(key) ?? { limit: pLimit(atOnce), users: 0 };
  queues.set(key, queue);
  queue.users++;
  return new Promise((begin, giveUp) => {
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      giveUp(new ToolFault('busy', busy[kind]));
    }, timeoutMs);
    void queue.limit(async () => {
      clearTimeout(timer);
      if (!isLate) await new Promise<void>((end) => begin(end));
      if (--queue.users === 0) queues.delete(key);
    });
  });
}
