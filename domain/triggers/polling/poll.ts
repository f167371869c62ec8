import { stringifyJson } from '../../../schemas/json.ts';
import { phrase, phraseOf } from '../../../schemas/phrase.ts';
import { findInstallationById } from '../../../store/definitions/installations.ts';
import { loadPlan } from '../../../store/definitions/plans.ts';
import {
  openPoll,
  saveFailure,
  saveProgress,
  type PollRecord,
  type Progress,
} from '../../../store/definitions/polls.ts';
import { ToolFault } from '../../../tools/faults.ts';
import type { PollContext } from '../../../tools/service.ts';
import { NeedsConnection } from '../../connections/credentials.ts';
import { isOutage } from '../../errors.ts';
import type { CommonServices } from '../../services.ts';
import { settleAbandonedFiles } from './event-files.ts';
import { pollMsOf } from './listening.ts';
import { advance, isListening, retryUnread } from './round.ts';
import { UnreadEvents } from './unread.ts';
import { watchOf, type Watch } from './watch.ts';

const longestPauseMs = 15 * 60_000;
const longestRetryAfterMs = 24 * 3600_000;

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
    const unread = new UnreadEvents(progress.unread);
    const due = unread.due(pollMsOf(services, trigger), poll.retryAskedAt);
    const round = { services, installation, source: trigger.event, watch, unread, signal };
    const next = await watch.reach((context) => advance(round, progress, context));
    if (!next) return false;
    await retryUnread(round, due);
    return (await saveProgress(poll, { ...next.progress, unread: unread.list() })) && next.more;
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
    message: isExpected
      ? phraseOf(error)
      : phrase(
          "Stellwerk failed. The worker's log has the cause",
          'In Stellwerk ist ein Fehler aufgetreten. Die Ursache steht im Log des Workers',
        ),
    ...(error instanceof NeedsConnection && { needsConnection: true }),
    at: new Date(),
    count,
    notBefore: new Date(Date.now() + pauseMs),
    revisions,
  });
}
