import { createHash, randomBytes } from 'node:crypto';
import type { Member, ServiceAccount, ServiceAccountRequest } from '../../schemas/workspaces/members.ts';
import { newId } from '../../store/ids.ts';
import { findKey, saveKey } from '../../store/workspaces/keys.ts';
import { findMember, saveMember } from '../../store/workspaces/members.ts';
import { ensureFirstWorkspace } from '../../store/workspaces/workspaces.ts';
import { Refusal } from '../errors.ts';
import { ownerOf, requireAdmin } from './access.ts';

export function newApiKey(): string {
  return `sw_${randomBytes(32).toString('base64url')}`;
}

function hashOf(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}

export async function authenticate(key: string | undefined): Promise<Member> {
  if (!key) throw new Refusal('unauthenticated', 'Send an API key as "Authorization: Bearer KEY".');
  const record = await findKey(hashOf(key));
  const member = record && (await findMember(record.workspace, record.owner));
  if (!member) throw new Refusal('unauthenticated', 'This API key is not known here.');
  return member;
}

/** A changed key replaces the one before. */
export async function ensureFirstAdmin({ key, email }: { key: string; email: string }): Promise<void> {
  const { _id: workspace, owner } = await ensureFirstWorkspace({ _id: newId('wsp'), owner: newId('mem') });
  await saveMember({ id: owner, workspace, name: 'Admin', email, role: 'admin' });
  await saveKey({ _id: `first/${owner}`, workspace, owner, hash: hashOf(key) });
}

export async function createServiceAccount(
  admin: Member,
  request: ServiceAccountRequest,
): Promise<ServiceAccount> {
  requireAdmin(admin);
  const member = { id: newId('mem'), workspace: admin.workspace, ...request };
  const key = newApiKey();
  await saveMember(member);
  await saveKey({ _id: newId('key'), ...ownerOf(member), hash: hashOf(key) });
  return { id: member.id, key };
}
