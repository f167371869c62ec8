import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import type { MemberRecord } from '../../store/workspaces/workspaces.ts';
import { Refusal } from '../errors.ts';
import { isPerson } from './access.ts';

// The rules for a workspace's list of members. They run inside its compare-and-set.

export function requireRoom(members: MemberRecord[], maxMembers: number): void {
  if (members.length < maxMembers) return;
  throw new Refusal(
    'conflict',
    phrase(
      `A workspace has at most ${maxMembers} members, service accounts included. Remove one, or ask the operator to raise STELLWERK_MAX_MEMBERS.`,
      `Ein Arbeitsbereich kann höchstens ${maxMembers} Mitglieder haben, Dienstkonten eingeschlossen. Entfernen Sie eines, oder bitten Sie den Betreiber, STELLWERK_MAX_MEMBERS zu erhöhen.`,
    ),
  );
}

export function withMember(members: MemberRecord[], { workspace, ...added }: Member, maxMembers: number) {
  if (members.some(({ id }) => id === added.id)) return members;
  requireRoom(members, maxMembers);
  return [...members, added];
}

/** A service account does not count, since nobody could sign in to replace its key. Nor does a disabled person. */
export function hasAdmin(members: MemberRecord[]): boolean {
  return members.some((member) => member.role === 'admin' && isPerson(member) && !member.disabled);
}

/** Gives `after`. Where the operator has disabled every admin, the others can still leave. */
export function keepingAnAdmin(before: MemberRecord[], after: MemberRecord[]): MemberRecord[] {
  if (hasAdmin(after) || (!hasAdmin(before) && after.some(isPerson))) return after;
  throw new Refusal(
    'conflict',
    phrase(
      'This is the last admin who is a person. Make someone else an admin first.',
      'Außer dieser Person ist niemand Admin. Machen Sie zuerst jemand anderen zum Admin.',
    ),
  );
}
