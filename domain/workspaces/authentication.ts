import { phrase } from '../../schemas/phrase.ts';
import type { KeyScope } from '../../schemas/workspaces/keys.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findKey, findKeyByHash, noteKeyUsed, type KeyRecord } from '../../store/workspaces/keys.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { Refusal } from '../errors.ts';
import { hashOf } from './tokens.ts';

const usePrecisionMs = 3600_000;

const scopeRefusals = {
  mcp: phrase(
    'This key is only for MCP clients, at /mcp.',
    'Dieser Schlüssel gilt nur für MCP-Clients, unter /mcp.',
  ),
  decide: phrase(
    "This key only reads its member's inbox, and settles approvals and questions.",
    'Dieser Schlüssel darf nur den Eingang seines Mitglieds lesen sowie Freigaben und Fragen erledigen.',
  ),
};

const unknownKey = () =>
  new Refusal(
    'unauthenticated',
    phrase(
      'This API key is not known here, or was revoked.',
      'Dieser API-Schlüssel ist hier unbekannt oder wurde widerrufen.',
    ),
  );

export async function authenticate(
  secret: string,
  needed: KeyScope = 'all',
): Promise<{ member: Member; key: KeyRecord }> {
  const key = await findKeyByHash(hashOf(secret));
  if (!key) throw unknownKey();
  return { member: await admitKey(key, needed), key };
}

/** Gives the member for whom a key acts. The caller must have seen proof that the sender holds the key. */
export async function admitKey(key: KeyRecord, needed: KeyScope): Promise<Member> {
  const { expiresAt, lastUsedAt, scope } = key;
  const member = await findMember(key.workspace, key.owner);
  if (!member || !(await areKeysInForce(key.workspace, key.makerKeys))) throw unknownKey();
  if (expiresAt && expiresAt <= new Date())
    throw new Refusal(
      'unauthenticated',
      phrase(
        `This API key expired at ${expiresAt.toISOString()}.`,
        `Dieser API-Schlüssel ist abgelaufen (${expiresAt.toISOString()}).`,
      ),
    );
  if (scope && scope !== needed) throw new Refusal('forbidden', scopeRefusals[scope]);
  if (Date.now() - (lastUsedAt?.getTime() ?? 0) > usePrecisionMs) await noteKeyUsed(key._id);
  return member;
}

/**
 * A key is revoked together with its maker. This check also stops one that was being made at that very
 * moment, and one whose revocation a crash cut off.
 */
export async function areKeysInForce(workspace: string, ids: string[] = []): Promise<boolean> {
  return !(await Promise.all(ids.map((id) => findKey(workspace, id)))).includes(null);
}
