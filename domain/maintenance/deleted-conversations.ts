import { idsOfConversations, removeConversation } from '../../store/chat/conversations.ts';
import { eraseReplies } from '../chat/deletion.ts';
import type { Duty, Sweep } from '../duty.ts';

/** Long enough for a message that was under way to have been stored. */
const lingerMs = 60_000;
const conversationsPerRound = 1000;

const markedConversations: Sweep<string> = {
  name: 'Removing a conversation',
  findDue: () => idsOfConversations({ deletedAt: new Date(Date.now() - lingerMs) }, conversationsPerRound),
  idOf: String,
  async work(id, services) {
    if (await eraseReplies(services, id)) await removeConversation(id);
  },
};

/** Removes a deleted conversation for good, with any reply to a message that crossed the deletion. */
export const deletedConversations: Duty = { everyMs: 10_000, sweeps: [markedConversations] };
