import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ApiKey, KeyRequest, NewApiKey } from '../../schemas/workspaces/keys.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { newId } from '../../store/ids.ts';
import { removeInvitations } from '../../store/workspaces/invitations.ts';
import {
  countKeys,
  findKey,
  listKeys,
  revokeKeyAndThoseItMade,
  saveKey,
  type KeyRecord,
} from '../../store/workspaces/keys.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import { maySeeKey, overseenBy, ownerOf, requireKeyIssuer } from './access.ts';
import { audited } from './audit.ts';
import { hashOf, newToken } from './tokens.ts';

export function newApiKey(): string {
  return `sw_${newToken()}`;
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

function expiryOf({ expiresAt: wanted }: Pick<KeyRequest, 'expiresAt'>, maker?: KeyRecord): Date | undefined {
  const latest = maker?.expiresAt;
  if (wanted === undefined) return latest;
  const expiresAt = new Date(wanted);
  if (expiresAt <= new Date())
    throw invalid([{ path: 'expiresAt', message: phrase('is in the past', 'liegt in der Vergangenheit') }]);
  if (latest && expiresAt > latest) {
    const message = phrase(
      `is after ${latest.toISOString()}, when the key that makes it expires. Give an earlier time, or make the key in the app`,
      `liegt nach dem Ablauf des Schlüssels, der ihn anlegt (${latest.toISOString()}). Geben Sie einen früheren Zeitpunkt an, oder legen Sie den Schlüssel in der App an`,
    );
    throw invalid([{ path: 'expiresAt', message }]);
  }
  return expiresAt;
}

/** The ids of a key and of the keys that made it. Whatever it makes ends when one of them is revoked. */
export function lineageOf(key?: KeyRecord): string[] {
  return key ? [key._id, ...(key.makerKeys ?? [])] : [];
}

/** @param maker The key with which the member calls, unless they are signed in. */
export async function createKey(
  member: Member,
  { name, scope = 'all', ...request }: KeyRequest,
  maker?: KeyRecord,
): Promise<NewApiKey> {
  const holder = request.member === undefined ? member : await findMember(member.workspace, request.member);
  if (!holder)
    throw invalid([
      {
        path: 'member',
        message: phrase('is no member of this workspace', 'ist kein Mitglied dieses Arbeitsbereichs'),
      },
    ]);
  requireKeyIssuer(member, holder);
  const expiresAt = expiryOf(request, maker);
  if ((await countKeys(ownerOf(holder))) >= limits.keysPerMember)
    throw new Refusal(
      'conflict',
      phrase(
        `A member has at most ${limits.keysPerMember} keys. Revoke one first.`,
        `Ein Mitglied kann höchstens ${limits.keysPerMember} Schlüssel haben. Widerrufen Sie zuerst einen.`,
      ),
    );

  const key = newApiKey();
  const narrowed = scope !== 'all' && { scope };
  const record = {
    _id: newId('key'),
    ...ownerOf(holder),
    name,
    hash: hashOf(key),
    ...narrowed,
    makerKeys: lineageOf(maker),
    createdAt: new Date(),
    expiresAt,
  };
  const event = {
    action: 'key.created',
    subject: record._id,
    details: { name, member: holder.id, ...narrowed, madeWith: maker?._id },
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
  if (!record || !maySeeKey(member, record)) throw notFound(phrase(`key "${id}"`, `Der Schlüssel „${id}“`));
  const details = { name: record.name, member: record.owner };
  await audited(member, { action: 'key.revoked', subject: id, details }, () =>
    revokeKeyAndThoseItMade(member.workspace, id),
  );
  await removeInvitations(member.workspace, { makerKeys: id });
}
