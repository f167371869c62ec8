import type { Member } from '../../schemas/workspaces/members.ts';
import { isFileAwaitingDecisionOf } from '../../store/runs/inbox-files.ts';
import { Refusal } from '../errors.ts';

/** A key that only decides may show the invoice that is to be approved, but no other file of its member. */
export async function requireFileInInbox(member: Member, file: string): Promise<void> {
  if (!(await isFileAwaitingDecisionOf(member.id, file)))
    throw new Refusal('forbidden', "This key reads only the files that its member's open approvals show.");
}
