import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import { newEvent } from '../../engine/sent-events/sending.ts';
import type { EventSearch, SentEvent, SentEvents } from '../../engine/sent-events/store.ts';
import { topicOf } from '../../engine/sent-events/topics.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { RecordedStep } from '../../schemas/rehearsals/recording.ts';
import type { Playback } from '../playback.ts';

/**
 * Offers a replayed run the events that the recorded run took, at the times at which they were sent. So a draft with a
 * shorter timeout misses an event that came late, and a later wait can take it.
 */
export function recordedEvents(playback: Playback, events: SentEvents): SentEvents {
  const steps = playback.script.recorded?.steps ?? [];
  // The runs of a tree share one store, and each has a record of its own. So the replayed run stands in as the sender.
  const sender = { workspace: '', owner: playback.run };
  let stored: Promise<unknown> | undefined;
  return {
    ...events,
    async findOldestUnused(search) {
      await (stored ??= Promise.all(eventsIn(steps, sender).map((event) => events.insert(event))));
      const { visit } = playback.script;
      if (visit && hadTimedOut(visit, search)) return null;
      const next = await events.findOldestUnused({
        ...search,
        ...sender,
        from: earliestFor(visit, search),
        to: undefined,
      });
      // A retry has waited anew, and the record does not say when it began to.
      if (next) return search.to && next.createdAt > search.to && !visit?.tries ? null : next;
      if (steps.some(({ event }) => event?.timedOut && topicOf(event) === search.topic)) return null;
      throw new Unrecorded(
        phrase(
          'It would wait for an event, and the record does not tell whether that came.',
          'Es würde auf ein Ereignis gewartet, und die Aufzeichnung sagt nicht, ob es kam.',
        ),
      );
    },
  };
}

/** Branches are replayed one after the other. So a branch leaves the older events to those that took them in the run. */
function earliestFor(visit: RecordedStep | undefined, { topic }: EventSearch): Date {
  const taken = visit?.branch === undefined ? undefined : visit.event;
  return new Date((taken && topicOf(taken) === topic && taken.sentAt) || 0);
}

/** Whether this very visit had waited in vain for at least as long as the draft would. */
function hadTimedOut({ event, at, until = at }: RecordedStep, { topic, to }: EventSearch): boolean {
  return !!event?.timedOut && topicOf(event) === topic && to !== undefined && to <= new Date(until);
}

function eventsIn(steps: RecordedStep[], sender: Pick<SentEvent, 'workspace' | 'owner'>): SentEvent[] {
  return steps.flatMap(({ event, at }, index) => {
    if (!event || event.timedOut) return [];
    const { name, key, data = {}, origins = [], sentAt = at } = event;
    const id = `${sender.owner}/${String(index).padStart(5, '0')}`;
    return { ...newEvent({ name, key, data }, { ...sender, origins }, id), createdAt: new Date(sentAt) };
  });
}
