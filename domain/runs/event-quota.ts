import { LRUCache } from 'lru-cache';
import { expiryCutoff, findEventNeeds } from '../../engine/sent-events/expiry.ts';
import type { NewEvent } from '../../engine/sent-events/store.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { runStore } from '../../store/runs/run-store.ts';
import { measureEventsOf } from '../../store/runs/sent-events.ts';
import { TooMany } from '../errors.ts';

/** How often old events are removed, and so how long it takes at most until a full quota has room again. */
export const expiryIntervalSeconds = 600;

/** Adding up a member's events takes time. So it is done once a minute, and in between this process counts its own. */
const usages = new LRUCache<string, { count: number; bytes: number }>({
  max: 10_000,
  ttl: 60_000,
  fetchMethod: (owner) => measureEventsOf(owner),
});

/**
 * Counts an event towards its sender's quota, or throws `TooMany`. A full quota refuses the new event, because its
 * sender can try again, whereas a stored one that was dropped to make room would be lost.
 */
export async function countEvent({ owner, bytes }: NewEvent): Promise<void> {
  const usage = await usages.forceFetch(owner);
  const most = limits.eventsPerMember;
  if (usage.count < most.count && usage.bytes + bytes <= most.bytes) {
    usage.count += 1;
    usage.bytes += bytes;
    return;
  }
  const limit = phrase(
    `${most.count.toLocaleString('en')} events or ${describeBytes(most.bytes)}`,
    `${most.count.toLocaleString('de')} Ereignissen oder ${describeBytes(most.bytes)}`,
  );
  const remedy = await remedyFor(owner);
  const message = phrase(
    `The events that you have sent have reached the limit of ${en(limit)}. ${en(remedy)}`,
    `Ihre gesendeten Ereignisse haben die Grenze von ${de(limit)} erreicht. ${de(remedy)}`,
  );
  throw new TooMany(message, expiryIntervalSeconds);
}

async function remedyFor(owner: string): Promise<Phrase> {
  const [oldest] = await findEventNeeds(runStore, owner);
  return oldest && oldest.since < expiryCutoff(new Date())
    ? phrase(
        `They are kept for runs that can still take them, of which ${oldest.run} is the oldest. Finish, cancel or delete those, and try again.`,
        `Die Ereignisse werden für Läufe aufbewahrt, die sie noch annehmen können. Der älteste ist ${oldest.run}. Beenden oder löschen Sie diese Läufe, und versuchen Sie es erneut.`,
      )
    : phrase(
        `Each is kept for ${limits.eventHours} hours. Try again later.`,
        `Jedes wird ${limits.eventHours} Stunden aufbewahrt. Versuchen Sie es später erneut.`,
      );
}
