import type { EventAddress, PlanInUse, SentEvents } from '../sent-events/store.ts';
import { applyChange } from '../state.ts';
import { mayGoOn } from '../status.ts';
import type { MemoryTables } from './store.ts';

export function sentEventsInMemory({ sentEvents, usedEvents, runs }: MemoryTables): SentEvents {
  const subscribersOf = ({ workspace, owner, topic }: EventAddress) =>
    [...runs.values()].filter(
      (run) =>
        run.workspace === workspace &&
        run.owner === owner &&
        run.status === 'running' &&
        run.current.subscription === topic,
    );
  return {
    insert(event) {
      const { idempotencyKey: key } = event;
      const earlier = key && [...sentEvents.values()].find(({ idempotencyKey }) => idempotencyKey === key);
      if (earlier) return Promise.resolve(earlier);
      sentEvents.set(event._id, event);
      return Promise.resolve(event);
    },
    findLatestTime({ owner, topic }, from, to) {
      const events = [...sentEvents.values()].filter((event) => event.topic === topic);
      const [latest] = [...runs.values(), ...events]
        .filter((each) => each.owner === owner && each.createdAt >= from && each.createdAt <= to)
        .sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime());
      return Promise.resolve(latest?.createdAt);
    },
    findOldestUnused({ workspace, owner, topic, run, installation, from, to }) {
      const [oldest = null] = [...sentEvents.values()]
        .filter((event) => event.workspace === workspace && event.owner === owner && event.topic === topic)
        .filter(({ createdAt }) => createdAt >= from && (!to || createdAt <= to))
        .filter(({ installations }) => installations?.some((each) => each === installation) ?? true)
        .filter(({ _id, copyOf }) => !usedEvents.has(`${run}/${copyOf ?? _id}`))
        .sort((a, b) => a.createdAt.getTime() - b.createdAt.getTime() || (a._id < b._id ? -1 : 1));
      return Promise.resolve(oldest);
    },
    findSubscribers(event, count) {
      const ids = subscribersOf(event).map(({ _id }) => _id);
      return Promise.resolve(ids.slice(0, count));
    },
    markSubscribersDue(event, checkAt) {
      for (const run of subscribersOf(event)) {
        const { subscription: _subscription, ...current } = run.current;
        runs.set(run._id, applyChange(run, { set: { current, checkAt } }));
      }
      return Promise.resolve();
    },
    markDelivered(id) {
      const stored = sentEvents.get(id);
      if (stored) {
        const { deliverAt: _deliverAt, ...delivered } = stored;
        sentEvents.set(id, delivered);
      }
      return Promise.resolve();
    },
    findPlansInUse(owner) {
      const inUse = new Map<string, PlanInUse>();
      for (const run of runs.values()) {
        const { _id, plan, status, createdAt } = run;
        const isConcerned = run.owner === owner || run.handover?.formerOwners.some(({ id }) => id === owner);
        if (!isConcerned || run.parent || run.deleted) continue;
        if (!mayGoOn({ status })) continue;
        if (run.undoes || run.undo?.stage === 'started') continue;
        const known = inUse.get(plan);
        if (!known || createdAt < known.since) inUse.set(plan, { plan, run: _id, since: createdAt });
      }
      return Promise.resolve([...inUse.values()]);
    },
    removeUnneeded(owner, before, needs) {
      for (const event of sentEvents.values()) {
        const isNeeded = needs.some(
          ({ name = event.name, since }) => name === event.name && since <= event.createdAt,
        );
        if (event.owner === owner && event.createdAt < before && !isNeeded) sentEvents.delete(event._id);
      }
      return Promise.resolve();
    },
  };
}
