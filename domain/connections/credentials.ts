import { parseJson, stringifyJson } from '../../schemas/json.ts';
import type { GuardedClient } from '../../tools/http/client.ts';
import type { Tokens } from '../../tools/oauth.ts';
import type { Account, ServiceContext } from '../../tools/service.ts';
import type { Vault } from '../vault.ts';
import type { Provider } from './providers.ts';
import { phrase, PhrasedError, type Phrase } from '../../schemas/phrase.ts';

/** A key's fields, or OAuth's tokens. */
export type Credentials = Pick<Tokens, 'fields'> & Partial<Tokens>;

/** Only a person can mend it. The message says how. */
export class NeedsConnection extends PhrasedError {}

export const reconnectAdvice = (key: string): Phrase =>
  phrase(
    `Connect it again under Tools, or with "stellwerk connect ${key}"`,
    `Verbinden Sie „${key}“ unter „Werkzeuge“ neu`,
  );

const placeOf = (connection: string) => `connection/${connection}`;

export function sealCredentials(vault: Vault, connection: string, credentials: Credentials): string {
  return vault.seal(stringifyJson(credentials), placeOf(connection));
}

/** Undefined if they were sealed under another secret. */
export function openCredentials(vault: Vault, { _id, sealed }: { _id: string; sealed: string }) {
  const text = vault.open(sealed, placeOf(_id));
  return text === undefined ? undefined : (parseJson(text) as unknown as Credentials);
}

export const noAccount: Account = { fields: {}, secrets: [] };

export function accountOf(
  { connect }: Provider,
  { fields, accessToken, refreshToken }: Credentials,
): Account {
  const secrets = [accessToken, refreshToken, ...(connect?.key?.secret ?? []).map((name) => fields[name])];
  return { fields, accessToken, secrets: secrets.filter((secret) => typeof secret === 'string') };
}

/** For what is no tool's call: trying credentials, and polling. */
export function contextOf(http: GuardedClient, { baseUrl }: Provider, account: Account): ServiceContext {
  return { http, account, baseUrl, timeoutMs: 30_000 };
}
