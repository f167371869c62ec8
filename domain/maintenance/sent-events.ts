import { expireEvents, expiryCutoff } from '../../engine/sent-events/expiry.ts';
import type { EventAddress } from '../../engine/sent-events/store.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { findSendersBefore, findUndeliveredEvents, putOffDelivery } from '../../store/runs/sent-events.ts';
import type { Duty, Sweep } from '../duty.ts';
import { expiryIntervalSeconds } from '../runs/event-quota.ts';
import { deliverEvent } from '../runs/sent-events.ts';

const eventsPerRound = 50;

const undelivered: Sweep<EventAddress> = {
  name: 'Delivering an event',
  findDue: () => findUndeliveredEvents(eventsPerRound),
  idOf: (event) => event._id,
  work: (event, services) => deliverEvent(services, event),
  putOff: putOffDelivery,
  atOnce: 10,
  drains: true,
};

/** An item is a member, since one command removes all of their events that no run needs. */
const sendersOfOldEvents: Sweep<string> = {
  name: "Expiring a member's events",
  findDue: () => findSendersBefore(expiryCutoff(new Date())),
  idOf: String,
  work: (owner) => expireEvents(storedRuns, owner),
};

/** Wakes the runs that wait for an event if the process that stored it did not get to that. */
export const eventDelivery: Duty = { everyMs: 2000, sweeps: [undelivered] };

/** Removes the sent events that no run can take any more. */
export const eventExpiry: Duty = { everyMs: expiryIntervalSeconds * 1000, sweeps: [sendersOfOldEvents] };
