import { stopRun } from '../../engine/stopping.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { touchConversation } from '../../store/chat/conversations.ts';
import { findNewestReply, findUncompletedReplies } from '../../store/chat/replies.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { eraseRun } from '../runs/deletion.ts';
import { inBackground } from '../runs/in-background.ts';
import { findUnsettledWrite, requireSettledWrites } from '../runs/unsettled.ts';
import type { CommonServices } from '../services.ts';
import { ownConversation } from './conversations.ts';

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
  if (await stopRun(storedRuns, reply)) inBackground(log, reply._id, executions.cancel(reply._id));
}

/** False if a message that crossed the deletion has begun a write. The duty `deleted-conversations` then goes on. */
export async function eraseReplies(services: CommonServices, conversation: string): Promise<boolean> {
  for (let reply; (reply = await findNewestReply(conversation));) {
    if (!hasEnded(reply.status)) await stop(services, reply);
    else if (!(await eraseRun(reply)) && (await findUnsettledWrite(reply))) return false;
  }
  return true;
}
