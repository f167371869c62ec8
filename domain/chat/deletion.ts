import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { idsOfConversations, removeConversation, touchConversation } from '../../store/chat/conversations.ts';
import { findNewestReply, findUncompletedReplies } from '../../store/chat/replies.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findUnsettledWrite, requireSettledWrites } from '../calls/unsettled.ts';
import { doChore } from '../chores.ts';
import { eraseRun } from '../runs/deletion.ts';
import { inBackground } from '../runs/follow-up.ts';
import { stopRun } from '../runs/stopping.ts';
import type { CommonServices, WorkerServices } from '../services.ts';
import { ownConversation } from './conversations.ts';

/** Long enough for a message that was under way to have been stored. */
const lingerMs = 60_000;
const conversationsPerSweep = 50;

/** The workflows that it started stay, and go on. It is refused while one of its writes is not settled. */
export async function deleteConversation(
  services: CommonServices,
  member: Member,
  id: string,
): Promise<void> {
  await ownConversation(member, id);
  for (let isAtRest = false; !isAtRest;) {
    isAtRest = true;
    // A reply that is stopped here is looked at once more, since it may have claimed a write just before.
    for (const reply of await findUncompletedReplies(id)) {
      await requireSettledWrites(reply);
      if (hasEnded(reply.status)) continue;
      await stop(services, reply);
      isAtRest = false;
    }
  }
  await touchConversation(id, { deletedAt: new Date(), title: '' });
  await eraseReplies(services, id);
}

async function stop({ executions, log }: CommonServices, reply: RunRecord): Promise<void> {
  if (await stopRun(reply)) inBackground(log, reply._id, executions.cancel(reply._id));
}

/** False if a message that crossed the deletion has begun a write. The next sweep then goes on. */
async function eraseReplies(services: CommonServices, conversation: string): Promise<boolean> {
  for (let reply; (reply = await findNewestReply(conversation));) {
    if (!hasEnded(reply.status)) await stop(services, reply);
    else if (!(await eraseRun(reply)) && (await findUnsettledWrite(reply))) return false;
  }
  return true;
}

/** Finishes deletions, and removes the conversations whose replies retention has taken. */
export async function sweepConversations(services: WorkerServices): Promise<void> {
  const { log, retentionDays } = services;
  const deletedAt = new Date(Date.now() - lingerMs);
  await doChore(log, await idsOfConversations({ deletedAt }, conversationsPerSweep), {
    name: 'Removing a conversation',
    idOf: String,
    async work(id) {
      if (await eraseReplies(services, id)) await removeConversation(id);
    },
  });
  if (retentionDays === undefined) return;
  const updatedAt = new Date(Date.now() - retentionDays * 24 * 3600_000);
  await doChore(log, await idsOfConversations({ updatedAt }, conversationsPerSweep), {
    name: 'Expiring a conversation',
    idOf: String,
    // One with a reply that is still open gets another period.
    work: async (id) => ((await findNewestReply(id)) ? touchConversation(id) : removeConversation(id)),
  });
}
