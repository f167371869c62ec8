import type { JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ConnectionRecord } from '../../store/connections/connections.ts';
import { invalid } from '../errors.ts';
import { isBlank } from '../sources/kept-secrets.ts';
import type { Vault } from '../vault.ts';
import { openCredentials } from './credentials.ts';
import type { Provider } from './providers.ts';

/**
 * Reads a key's fields with `read`. A secret that is left blank keeps its saved value, unless a field has
 * changed that bears on where or how safely it is sent.
 */
export function withKeptFields(
  vault: Vault,
  { connect }: Provider,
  before: ConnectionRecord | null,
  given: JsonObject,
  read: (fields: JsonObject) => JsonObject,
): JsonObject {
  const { secret = [], neutral = [] } = connect?.key ?? {};
  const saved = before?.method === 'key' ? (openCredentials(vault, before)?.fields ?? {}) : {};
  const kept = Object.entries(saved).filter(([name]) => secret.includes(name) && isBlank(given[name]));
  const fields = read({ ...given, ...Object.fromEntries(kept) });
  const changed = Object.keys({ ...saved, ...fields }).find(
    (name) => ![...secret, ...neutral].includes(name) && fields[name] !== saved[name],
  );
  if (kept.length === 0 || changed === undefined) return fields;
  const message = phrase(
    `must be given again when "${changed}" changes`,
    `muss erneut angegeben werden, wenn sich „${changed}“ ändert`,
  );
  throw invalid(kept.map(([name]) => ({ path: `fields.${name}`, message })));
}
