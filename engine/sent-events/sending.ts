import { fold } from '../../compiler/values/text.ts';
import { stringifyJson } from '../../schemas/json.ts';
import type { EventRequest } from '../../schemas/runs/sent-events.ts';
import { checkSoon } from '../check-times.ts';
import { fingerprint } from '../fingerprint.ts';
import type { ControlPorts } from '../ports.ts';
import type { EventAddress, SentEvent } from './store.ts';
import { topicOf } from './topics.ts';

// The sender stores its event and then looks for subscribers. A step stores its subscription and then looks for
// events (see awaiting.ts). So in whatever order they work, at least one of the two finds the other.

/** More runs than this are left to the relay, which wakes them in turn with the runs of other workspaces. */
const wokenDirectly = 20;

export interface Sending extends Pick<SentEvent, 'workspace' | 'owner' | 'origins'> {
  /** It counts for one sender, name and key, so that a key which is reused for another case loses no event. */
  idempotencyKey?: string;
}

export function newEvent(
  request: EventRequest,
  { idempotencyKey, ...sending }: Sending,
  { id, now }: { id: string; now: Date },
): SentEvent {
  const topic = topicOf(request);
  const json = stringifyJson(request.data);
  return {
    _id: id,
    ...sending,
    name: fold(request.name),
    topic,
    data: { json },
    bytes: Buffer.byteLength(json),
    ...(idempotencyKey !== undefined && {
      idempotencyKey: fingerprint([sending.workspace, sending.owner, topic, idempotencyKey]),
    }),
    createdAt: now,
    deliverAt: checkSoon(now),
  };
}

/**
 * Wakes the runs that wait for a stored event. It hands them nothing: each takes the event in its own step. So this is
 * safe to do twice, and a duty does it again if the sender was cut off before the last line.
 */
export async function deliver(ports: ControlPorts, event: EventAddress): Promise<void> {
  const { sentEvents } = ports.store;
  const subscribers = await sentEvents.findSubscribers(event, wokenDirectly + 1);
  const now = ports.clock.now();
  if (subscribers.length > wokenDirectly) {
    await sentEvents.markSubscribersDue(event, now);
  } else if (subscribers.length > 0) {
    await sentEvents.markSubscribersDue(event, checkSoon(now));
    for (const run of subscribers) ports.tell(run, (executions) => executions.wake(run));
  }
  await sentEvents.markDelivered(event._id);
}
