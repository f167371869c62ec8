import { z } from 'zod';
import { withHint } from '../hints.ts';
import { Json, stringifyJson } from '../json.ts';
import { describeBytes, limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

// A sent event is what `POST /events` and `events.send` store, and what a `wait` step with `event` waits for.

export const EventName = z.string().trim().min(1).max(limits.eventNameCharacters);

/** An integer that is too long for a double arrives as a bigint, and is the same key as its digits. */
export const EventKey = z.preprocess(
  (key) => (typeof key === 'bigint' ? String(key) : key),
  z.union([z.string().trim().min(1).max(limits.eventKeyCharacters), z.number()]),
);

const EventData = Json.refine(
  (data) => new TextEncoder().encode(stringifyJson(data)).length <= limits.eventDataBytes,
  saying(
    phrase(
      `is larger than the limit of ${describeBytes(limits.eventDataBytes)}`,
      `ist größer als die Grenze von ${describeBytes(limits.eventDataBytes)}`,
    ),
  ),
);

export const EventRequest = z.strictObject({
  name: EventName.apply(
    withHint,
    phrase(
      'What has happened, such as `payment`. A `wait` step names it as its `event`.',
      'Was geschehen ist, etwa `payment`. Ein Schritt `wait` nennt es als sein `event`.',
    ),
  ),
  key: EventKey.apply(
    withHint,
    phrase(
      'Which case it is about, such as an invoice number. Letter case and outer spaces do not count.',
      'Um welchen Vorgang es geht, etwa eine Rechnungsnummer. Groß- und Kleinschreibung und Leerzeichen am Rand zählen nicht.',
    ),
  ),
  data: EventData.default({}).apply(
    withHint,
    phrase(
      'What each waiting run gets in its `into` field.',
      'Was jeder wartende Lauf in seinem Feld `into` erhält.',
    ),
  ),
});
export type EventRequest = z.infer<typeof EventRequest>;

export const AcceptedEvent = z
  .object({ id: z.string().describe('The journal of each run that takes the event names this id.') })
  .meta({ id: 'AcceptedEvent' });
export type AcceptedEvent = z.infer<typeof AcceptedEvent>;

/** The name and the rendered key for which a step waits. */
export const AwaitedEvent = z.object({ name: z.string(), key: z.string() });
export type AwaitedEvent = z.infer<typeof AwaitedEvent>;

/** The journal entry that says how a wait for an event has ended: with this event, or with the timeout. */
export const Receipt = z.union([
  AwaitedEvent.extend({ id: z.string(), sentAt: z.string(), data: Json, origins: z.array(z.string()) }),
  AwaitedEvent.extend({ timedOut: z.literal(true), tries: z.int() }),
]);
export type Receipt = z.infer<typeof Receipt>;
