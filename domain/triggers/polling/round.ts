import { stepMemory } from '../../../capacity/budgets.ts';
import { asJob } from '../../../capacity/memory.ts';
import { parseJson, stringifyJson } from '../../../schemas/json.ts';
import { mapPhrase } from '../../../schemas/phrase.ts';
import { withoutSecrets } from '../../../schemas/secrets.ts';
import { withoutPeriod } from '../../../schemas/sentences.ts';
import { findInstallationById, type InstallationRecord } from '../../../store/definitions/installations.ts';
import type { Progress, UnreadEvent } from '../../../store/definitions/polls.ts';
import { ToolFault } from '../../../tools/faults.ts';
import type { Occurrence, OwnWrite, PollContext } from '../../../tools/service.ts';
import type { CommonServices } from '../../services.ts';
import { idempotencyKeyOf } from '../start.ts';
import { deliver, deliverUnreadable } from './deliver.ts';
import { NoRoomForEvent } from './event-files.ts';
import { ownWritesOf } from './own-writes.ts';
import type { UnreadEvents } from './unread.ts';
import type { Watch } from './watch.ts';

const keysKept = 1000;

/** What one poll works with. */
export interface Round {
  services: CommonServices;
  installation: InstallationRecord;
  source: string;
  watch: Watch;
  unread: UnreadEvents;
  signal: AbortSignal;
}

/** The installation as it is now, unless it has stopped listening to what it did. */
export async function isListening({
  _id,
  listening,
}: InstallationRecord): Promise<InstallationRecord | undefined> {
  const now = await findInstallationById(_id);
  return now && !now.paused && now.listening === listening ? now : undefined;
}

function keyOf({ installation, source, watch }: Round, ...event: string[]): string {
  return idempotencyKeyOf(installation, source, watch.connection?.identity, ...event);
}

/** Starts the runs of what is new, and gives the progress to store. Undefined if nobody listens any more. */
export async function advance(round: Round, before: Progress, context: PollContext) {
  const { services, source, watch, unread, signal } = round;
  const startedAt = new Date();
  const {
    events,
    cursor,
    more = false,
  } = await asJob(stepMemory, round.installation, () =>
    watch.event.poll(watch.input, parseJson(before.cursor), context),
  );
  let writes: Promise<OwnWrite[]> | undefined;
  const ownWrites = () => (writes ??= ownWritesOf(round.installation, before.polledAt, signal));
  const seen = new Set(before.seen);
  const withSeen = (progress: Progress) => ({ ...progress, seen: [...seen].slice(-keysKept) });
  for (const occurrence of events) {
    signal.throwIfAborted();
    // The cursor stays, so the next poll sees the rest again.
    if (unread.hasFailedOften || unread.isFull) return { progress: withSeen(before), more: false };
    const idempotencyKey = keyOf(round, occurrence.id);
    // Taken out and put back, so that it counts as recent.
    if (!seen.delete(idempotencyKey) && !unread.has(occurrence.id)) {
      const installation = await isListening(round.installation);
      if (!installation) return undefined;
      const { account } = context;
      try {
        await asJob(stepMemory, installation, () =>
          deliver(services, { installation, source, account, occurrence, idempotencyKey, ownWrites }),
        );
      } catch (error) {
        if (!concernsOneEvent(error) || holdsUpCursor(error, occurrence)) throw error;
        const locator = occurrence.locator === undefined ? null : stringifyJson(occurrence.locator);
        const event = { id: occurrence.id, locator, after: before.polledAt };
        await noteUnread({ ...round, installation }, event, { error, triedAt: startedAt }, context);
      }
    }
    seen.add(idempotencyKey);
  }
  const progress = withSeen({
    ...before,
    cursor: stringifyJson(cursor),
    polledAt: more ? before.polledAt : startedAt,
  });
  return { progress, more: more && progress.cursor !== before.cursor };
}

/** Each try has a connection of its own, since a failure may have broken the last one. */
export async function retryUnread(round: Round, due: UnreadEvent[]): Promise<void> {
  const { services, source, watch, unread, signal } = round;
  for (const event of due) {
    signal.throwIfAborted();
    const installation = !unread.hasFailedOften && (await isListening(round.installation));
    if (!installation) return;
    const idempotencyKey = keyOf(round, event.id);
    const ownWrites = () => ownWritesOf(installation, event.after, signal);
    const triedAt = new Date();
    await watch.reach(async (context) => {
      const { account } = context;
      try {
        await asJob(stepMemory, installation, async () => {
          const occurrence = await watch.event.reopen?.(watch.input, parseJson(event.locator), context);
          if (!occurrence) return;
          await deliver(services, { installation, source, account, occurrence, idempotencyKey, ownWrites });
        });
        unread.remove(event.id);
      } catch (error) {
        if (!concernsOneEvent(error)) throw error;
        await noteUnread({ ...round, installation }, event, { error, triedAt }, context);
      }
    });
  }
}

/** Keeps the event for another try. One that is given up gets a run that says so. */
async function noteUnread(
  round: Round,
  { id, locator, after }: Pick<UnreadEvent, 'id' | 'after'> & { locator: string | null },
  { error, triedAt }: { error: ToolFault; triedAt: Date },
  { account }: PollContext,
): Promise<void> {
  const { services, installation, source, unread } = round;
  const isFinal = error.kind === 'refused';
  const cause = mapPhrase(error.phrase, (text) => withoutSecrets(withoutPeriod(text), account.secrets));
  const kept =
    locator === null ? undefined : unread.afterFailure({ id, locator, after }, { cause, isFinal, triedAt });
  if (kept && !kept.isGivenUp) return;
  // That run has a key of its own, so that the event can still get its real run, whenever the poll was cut off.
  await deliverUnreadable(
    services,
    { installation, source, idempotencyKey: keyOf(round, id, 'unreadable') },
    { id, cause },
  );
}

/** A stale token and a full disk would meet every other event too. */
function concernsOneEvent(error: unknown): error is ToolFault {
  return error instanceof ToolFault && !(error instanceof NoRoomForEvent) && error.kind !== 'unauthorized';
}

/** The cursor stays before a new event if the service has asked for a pause, or could not find the event again. */
function holdsUpCursor({ kind, retryAfterMs }: ToolFault, { locator }: Occurrence): boolean {
  return kind !== 'refused' && (!!retryAfterMs || locator === undefined);
}
