import { intakePace, pace } from '../../capacity/pace.ts';
import type { RunState } from '../../engine/run-state.ts';
import { copiesOf, deliver, newEvent, storeEvent, type Sending } from '../../engine/sent-events/sending.ts';
import type { EventAddress, NewEvent, SentEvent } from '../../engine/sent-events/store.ts';
import type { AcceptedEvent, EventRequest } from '../../schemas/runs/sent-events.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { ownedBy, type Owned } from '../../store/database.ts';
import { countStored } from '../../store/disk.ts';
import { newId } from '../../store/ids.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { findRepeatedEvent } from '../../store/runs/sent-events.ts';
import { ToolFault } from '../../tools/faults.ts';
import { TooMany } from '../errors.ts';
import type { CommonServices } from '../services.ts';
import { requireRoomForNewWork } from '../storage.ts';
import { ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { runScopeOf } from '../workspaces/run-access.ts';
import { countEvent } from './event-quota.ts';
import { inBackground } from './in-background.ts';

type Services = Pick<CommonServices, 'executions' | 'log'>;

/** About what an event takes in MongoDB, without its data. */
const bytesPerEvent = 600;

type Provenance = Pick<Sending, 'origins' | 'idempotencyKey' | 'installations'>;

const eventOf = (request: EventRequest, sender: Owned, provenance: Provenance) =>
  newEvent(request, { ...ownedBy(sender), ...provenance }, newId('evt'));

/** `POST /events`. Once this returns, the event is in MongoDB and will reach its runs, whether or not Temporal is up. */
export function sendEvent(
  services: Services,
  member: Member,
  request: EventRequest,
  idempotencyKey: string | undefined,
): Promise<AcceptedEvent> {
  return intakePace.run(member.workspace, async () => {
    const event = eventOf(request, ownerOf(member), { origins: [], idempotencyKey });
    const earlier = await findRepeatedEvent(event);
    if (earlier) return { id: earlier._id };
    await requireRoomForNewWork(member.workspace, bytesPerEvent + event.bytes);
    // The key and the data are values of the member's runs, which admins do not see.
    const entry = { action: 'event.sent', subject: event._id, details: { name: request.name } } as const;
    let id = event._id;
    await audited(member, entry, async () => {
      id = (await accept(services, event))._id;
      // If a repeat of the request was stored a moment sooner, this one has sent nothing, and its entry is withdrawn.
      return id === event._id;
    });
    return { id };
  });
}

/** The tool `events.send`. The write's idempotency key makes a repeat after a crash harmless. */
export async function sendEventOfRun(
  services: Services,
  run: RunState,
  request: EventRequest,
  write: Provenance,
): Promise<AcceptedEvent> {
  const event = eventOf(request, run, write);
  countStored(run.workspace, bytesPerEvent + event.bytes, 'open run');
  try {
    return { id: ((await findRepeatedEvent(event)) ?? (await accept(services, event)))._id };
  } catch (error) {
    throw error instanceof TooMany ? new ToolFault('busy', error.phrase) : error;
  }
}

/**
 * An event steers a run, so it reaches the runs that its sender may act on. The original is stored after its copies,
 * so that a repeat of a request that was cut off stores those that are missing.
 */
async function accept(services: Services, event: NewEvent): Promise<SentEvent> {
  await countEvent(event);
  const copies = event.installations ? [] : copiesOf(event, (await runScopeOf({ id: event.owner })).operated);
  if (copies.length > 0)
    countStored(event.workspace, copies.length * (bytesPerEvent + event.bytes), 'open run');
  await Promise.all(copies.map((copy) => storeAndDeliver(services, copy)));
  return storeAndDeliver(services, event);
}

/** The sender does not wait for the delivery, which may have thousands of runs to mark. */
async function storeAndDeliver(services: Services, event: NewEvent): Promise<SentEvent> {
  const stored = await storeEvent(storedRuns, event);
  const { _id, workspace, owner, topic } = stored;
  deliverEvent(services, { _id, workspace, owner, topic }).catch((error: unknown) => {
    services.log.warn(
      { event: _id, cause: String(error) },
      'An event was not delivered. A duty will follow up.',
    );
  });
  return stored;
}

/** Wakes the runs that wait for the event, at the pace of its workspace. */
export function deliverEvent({ executions, log }: Services, event: EventAddress): Promise<void> {
  return pace.run(event.workspace, () =>
    deliver({ ...storedRuns, tell: (run, call) => inBackground(log, run, call(executions)) }, event),
  );
}
