import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { ApiKey, KeyRequest, KeyScope, NewApiKey } from '../../schemas/workspaces/keys.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { newId } from '../../store/ids.ts';
import {
  countKeys,
  findKey,
  findKeyByHash,
  listKeys,
  noteKeyUsed,
  revokeKeys,
  saveKey,
  type KeyRecord,
} from '../../store/workspaces/keys.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import { maySeeKey, overseenBy, ownerOf, requireKeyIssuer } from './access.ts';
import { audited } from './audit.ts';
import { hashOf, newToken } from './tokens.ts';

const usePrecisionMs = 3600_000;

export function newApiKey(): string {
  return `sw_${newToken()}`;
}

export async function authenticate(key: string, needed: KeyScope = 'all'): Promise<Member> {
  const record = await findKeyByHash(hashOf(key));
  const member = record && (await findMember(record.workspace, record.owner));
  if (!member) throw new Refusal('unauthenticated', 'This API key is not known here, or was revoked.');
  const { expiresAt, lastUsedAt } = record;
  if (expiresAt && expiresAt <= new Date())
    throw new Refusal('unauthenticated', `This API key expired at ${expiresAt.toISOString()}.`);
  if (record.scope && record.scope !== needed)
    throw new Refusal('forbidden', 'This key is only for MCP clients, at /mcp.');
  if (Date.now() - (lastUsedAt?.getTime() ?? 0) > usePrecisionMs) await noteKeyUsed(record._id);
  return member;
}

function viewOf({ _id, name, owner, scope, createdAt, expiresAt, lastUsedAt }: KeyRecord): ApiKey {
  return {
    id: _id,
    name,
    member: owner,
    scope: scope ?? 'all',
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt?.toISOString() ?? null,
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
  };
}

export async function createKey(member: Member, { name, ...request }: KeyRequest): Promise<NewApiKey> {
  const holder = request.member === undefined ? member : await findMember(member.workspace, request.member);
  if (!holder) throw invalid([{ path: 'member', message: 'is no member of this workspace' }]);
  requireKeyIssuer(member, holder);
  const expiresAt = request.expiresAt === undefined ? undefined : new Date(request.expiresAt);
  if (expiresAt && expiresAt <= new Date()) throw invalid([{ path: 'expiresAt', message: 'is in the past' }]);
  if ((await countKeys(ownerOf(holder))) >= limits.keysPerMember)
    throw new Refusal('conflict', `A member has at most ${limits.keysPerMember} keys. Revoke one first.`);

  const key = newApiKey();
  const narrowed = request.scope === 'mcp' && { scope: request.scope };
  const record = {
    _id: newId('key'),
    ...ownerOf(holder),
    name,
    hash: hashOf(key),
    ...narrowed,
    createdAt: new Date(),
    expiresAt,
  };
  const event = {
    action: 'key.created',
    subject: record._id,
    details: { name, member: holder.id, ...narrowed },
  } as const;
  await audited(member, event, () => saveKey(record));
  return { ...viewOf(record), key };
}

export async function getKeys(member: Member, query: PageQuery): Promise<Page<ApiKey>> {
  const { items, next } = await listKeys(overseenBy(member), query);
  return { items: items.map(viewOf), next };
}

export async function revokeKey(member: Member, id: string): Promise<void> {
  const record = await findKey(member.workspace, id);
  if (!record || !maySeeKey(member, record)) throw notFound(`key "${id}"`);
  const details = { name: record.name, member: record.owner };
  await audited(member, { action: 'key.revoked', subject: id, details }, () => revokeKeys({ _id: id }));
}
