import { stepMemory } from '../../../capacity/budgets.ts';
import { asJob } from '../../../capacity/memory.ts';
import { parseJson, stringifyJson } from '../../../schemas/json.ts';
import { findInstallationById, type InstallationRecord } from '../../../store/definitions/installations.ts';
import { loadPlan } from '../../../store/definitions/plans.ts';
import {
  openPoll,
  saveFailure,
  saveProgress,
  type PollRecord,
  type Progress,
} from '../../../store/definitions/polls.ts';
import { ToolFault } from '../../../tools/faults.ts';
import type { OwnWrite, PollContext } from '../../../tools/service.ts';
import { NeedsConnection } from '../../connections/credentials.ts';
import { isOutage } from '../../errors.ts';
import type { CommonServices } from '../../services.ts';
import { idempotencyKeyOf } from '../start.ts';
import { deliver } from './deliver.ts';
import { settleAbandonedFiles } from './event-files.ts';
import { pollMsOf } from './listening.ts';
import { ownWritesOf } from './own-writes.ts';
import { watchOf, type Watch } from './watch.ts';

const keysKept = 1000;
const longestPauseMs = 15 * 60_000;
const longestRetryAfterMs = 24 * 3600_000;

interface Round {
  services: CommonServices;
  installation: InstallationRecord;
  source: string;
  watch: Watch;
  signal: AbortSignal;
}

/**
 * Asks the service once what is new, and starts its runs. The cursor moves only afterwards, so a poll that
 * is cut off is made again. True if there is more to fetch at once.
 * @param signal Without it, only a cursor for now is taken, where one is missing.
 */
export async function pollOnce(services: CommonServices, id: string, signal?: AbortSignal): Promise<boolean> {
  const installation = await findInstallationById(id);
  const trigger = installation && (await loadPlan(installation.plan)).workflow.trigger;
  if (trigger?.type !== 'integration' || !installation || installation.paused) return false;
  const poll = await openPoll(installation);
  // Empty while the service has not been asked, since only that calls for a pause.
  let revisions = '';
  try {
    const watch = await watchOf(services, installation, trigger);
    revisions = [installation.revision, watch.connection?.connectedAt.getTime()].join();
    if (poll.failure?.revisions === revisions && poll.failure.notBefore > new Date()) return false;
    const { progress } = poll;
    if (progress?.subject !== watch.subject) {
      const begun = await watch.reach((context) => begin(watch, context));
      if (!(await isListening(installation)) || (await saveProgress(poll, begun))) return false;
      return await pollOnce(services, id, signal);
    }
    if (!signal) return false;
    await settleAbandonedFiles(poll);
    const round = { services, installation, source: trigger.event, watch, signal };
    const next = await watch.reach((context) => advance(round, progress, context));
    return next !== undefined && (await saveProgress(poll, next.progress)) && next.more;
  } catch (error) {
    if (isOutage(error) || signal?.aborted) throw error;
    await noteFailure(services, poll, { revisions, pollMs: pollMsOf(services, trigger) }, error);
    return false;
  }
}

async function begin({ event, input, subject }: Watch, context: PollContext): Promise<Progress> {
  const cursor = stringifyJson(await event.begin(input, context));
  const since = new Date();
  return { subject, since, cursor, polledAt: since, seen: [] };
}

/** The installation as it is now, unless it has stopped listening to what it did. */
async function isListening({ _id, listening }: InstallationRecord): Promise<InstallationRecord | undefined> {
  const now = await findInstallationById(_id);
  return now && !now.paused && now.listening === listening ? now : undefined;
}

async function advance(round: Round, before: Progress, context: PollContext) {
  const { services, source, watch, signal } = round;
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
  for (const occurrence of events) {
    signal.throwIfAborted();
    const idempotencyKey = idempotencyKeyOf(
      round.installation,
      source,
      watch.connection?.identity,
      occurrence.id,
    );
    // Taken out and put back, so that it counts as recent.
    if (!seen.delete(idempotencyKey)) {
      const installation = await isListening(round.installation);
      if (!installation) return undefined;
      const { account } = context;
      await asJob(stepMemory, installation, () =>
        deliver(services, { installation, source, account, occurrence, idempotencyKey, ownWrites }),
      );
    }
    seen.add(idempotencyKey);
  }
  const progress = {
    ...before,
    cursor: stringifyJson(cursor),
    polledAt: more ? before.polledAt : startedAt,
    seen: [...seen].slice(-keysKept),
  };
  return { progress, more: more && progress.cursor !== before.cursor };
}

async function noteFailure(
  { log }: CommonServices,
  poll: PollRecord,
  { revisions, pollMs }: { revisions: string; pollMs: number },
  error: unknown,
) {
  const isExpected = error instanceof ToolFault || error instanceof NeedsConnection;
  if (!isExpected) log.error({ installation: poll._id, err: error }, 'A poll failed.');
  const count = (poll.failure?.revisions === revisions ? poll.failure.count : 0) + 1;
  const asked = Math.min((error instanceof ToolFault && error.retryAfterMs) || 0, longestRetryAfterMs);
  // Asking on with a wrong password can lock an account.
  const pauseMs = Math.max(Math.min(pollMs * (2 ** (count - 1) - 1), longestPauseMs), asked);
  await saveFailure(poll, {
    message: isExpected ? error.message : "Stellwerk failed. The worker's log has the cause",
    ...(error instanceof NeedsConnection && { needsConnection: true }),
    at: new Date(),
    count,
    notBefore: new Date(Date.now() + pauseMs),
    revisions,
  });
}
