import { parseJson } from '../../schemas/json.ts';
import type { Owned } from '../../store/database.ts';
import { findEntriesOf } from '../../store/workspaces/audit.ts';
import { findKey, type KeyRecord } from '../../store/workspaces/keys.ts';

/**
 * The keys of which a member may hold a copy, as far as the audit log tells: those that they made for service
 * accounts, and those that these have made since.
 */
export async function findKeysMadeBy({ workspace, owner }: Owned): Promise<KeyRecord[]> {
  const ids: string[] = [];
  const heldSince = new Map([[owner, new Date(0)]]);
  for (const [maker, since] of heldSince) {
    for (const { at, subject, details } of await findEntriesOf({ workspace, owner: maker }, 'key.created')) {
      const { member: holder } = parseJson(details) as { member: string };
      if (at < since || holder === owner) continue;
      ids.push(subject);
      if (!heldSince.has(holder)) heldSince.set(holder, at);
    }
  }
  const keys = await Promise.all(ids.map((id) => findKey(workspace, id)));
  return keys.filter((key) => key !== null);
}
