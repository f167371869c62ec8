import { findConversation } from '../../store/chat/conversations.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

/** Whether the conversation of this reply is in auto mode at this moment. */
export async function isAutoModeOn({ chat }: RunRecord): Promise<boolean> {
  return !!chat && (await findConversation(chat.conversation))?.auto === true;
}
