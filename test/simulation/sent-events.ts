import { expireEvents } from '../../engine/sent-events/expiry.ts';
import { deliver, newEvent, storeEvent } from '../../engine/sent-events/sending.ts';
import { owner } from '../engine/support/ports.ts';
import type { Cluster } from './cluster.ts';
import { lateWaitSeconds, waitsForEvents } from './event-workflows.ts';
import type { Sabotage } from './sabotage.ts';
import type { World } from './world.ts';

/** After this time a sender who has got no answer tries again, and a duty that was cut off begins again. */
const patienceMs = 15_000;

export interface Payment {
  id: string;
  /** By the clock. */
  sentAt: number;
  acknowledgedAt: number;
}

/** Once the run is stored, this sends a few payments and one closing event, and does the duties for sent events. */
export function startBank(world: World, cluster: Cluster, workflow: string): void {
  if (!waitsForEvents(workflow)) return;
  const { random } = world;
  world.onRunChange((run, before) => {
    if (before || run.parent) return;
    for (let number = random.between(0, 3); number > 0; number--)
      world.after(random.duration(1, 60_000), () => send(world, cluster, 'payment', `P${number}`));
    world.after(random.duration(1, 200_000), () => send(world, cluster, 'closing', 'closing'));
    // By then the events are old enough to go, and a run that waits late has not taken them yet.
    world.after(lateWaitSeconds * 900, () => void cluster.attempt((ports) => expireEvents(ports, owner)));
  });
}

/** Sends as a careful client does: again under the same idempotency key, until there is an answer. */
function send(world: World, cluster: Cluster, name: string, id: string): void {
  const payment: Payment = { id, sentAt: world.now, acknowledgedAt: Infinity };
  if (name === 'payment') world.evidence.payments.push(payment);
  const sending = { workspace: 'workspace', owner, origins: [], idempotencyKey: id };
  const request = () =>
    cluster.attempt(async (ports) => {
      const event = newEvent({ name, key: ' JOB', data: { id } }, sending, world.chance.newId('evt'));
      // The clock of the process that gets the request may be behind those of the others.
      const behindMs = world.random.between(0, 1000);
      const clock = { ...ports.clock, now: () => new Date(world.now - behindMs) };
      const stored = await storeEvent({ ...ports, clock }, event);
      payment.acknowledgedAt = Math.min(payment.acknowledgedAt, world.now);
      world.trace?.('bank', `is told that ${id} is stored as ${stored._id}`);
      await deliver(ports, stored);
    });
  const followUp = () => {
    const undelivered = [...world.tables.sentEvents.values()].filter(({ deliverAt }) => deliverAt);
    if (payment.acknowledgedAt === Infinity) void request();
    else if (undelivered.length === 0) return;
    for (const event of undelivered) void cluster.attempt((ports) => deliver(ports, event));
    world.after(patienceMs, followUp);
  };
  void request();
  world.after(patienceMs, followUp);
}

/**
 * A run books each payment that it takes, so the ledger shows one that counts twice as a repeated write. This finds the
 * rest: a payment that was acknowledged before the run gave up waiting and is not booked, or is booked out of turn.
 */
export function* findLostEvents({ runs, tables, evidence }: World): Iterable<string> {
  for (const { _id: id, status } of runs.values()) {
    const deadline = tables.steps.get(id)?.findLast(({ step }) => step === 'paid')?.until;
    if (status !== 'completed' || !deadline) continue;
    const booked = evidence.ledger.filter(({ origin }) => origin.runs[0] === id).map(({ ref }) => ref);
    const placeOf = (payment: Payment) => booked.findIndex((ref) => ref.endsWith(`/${payment.id}`));
    for (const payment of evidence.payments) {
      const place = placeOf(payment);
      if (place < 0 && payment.acknowledgedAt < deadline.getTime())
        yield `${id} has not got the event ${payment.id}, which came in time.`;
      const older = evidence.payments.filter(({ acknowledgedAt }) => acknowledgedAt < payment.sentAt);
      if (place >= 0 && older.some((each) => placeOf(each) < 0 || placeOf(each) > place))
        yield `${id} has taken the event ${payment.id} before an older one.`;
    }
  }
}

/** A receipt does not say which event it has used, so the run's next visit takes the same one. */
export const forgottenReceipt: Sabotage = {
  store: ({ store }) => ({
    ...store,
    journal: {
      ...store.journal,
      insert: (entry) => store.journal.insert({ ...entry, usedEvent: undefined }),
    },
  }),
};

/** An event gets the time of its sender's own clock, even if by that clock the run has not begun yet. */
export const trustedClock: Sabotage = {
  store: ({ store }) => ({
    ...store,
    sentEvents: { ...store.sentEvents, findLatestTime: async () => undefined },
  }),
};

/** Expiry keeps no payment for a run that has yet to wait for it. */
export const earlyExpiry: Sabotage = {
  store: ({ store, store: { sentEvents } }) => ({
    ...store,
    sentEvents: {
      ...sentEvents,
      removeUnneeded: (sender, before, needs) =>
        sentEvents.removeUnneeded(
          sender,
          before,
          needs.filter(({ name }) => name !== 'payment'),
        ),
    },
  }),
};
