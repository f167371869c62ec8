import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import {
  findConnection,
  holdLease,
  noteProblem,
  releaseLease,
  saveRefreshed,
  type ConnectionRecord,
} from '../../store/connections/connections.ts';
import { throughOutage } from '../../store/outages.ts';
import { ToolFault, withRemedy } from '../../tools/faults.ts';
import { OAuthRefusal, refreshTokens, requestAppTokens } from '../../tools/oauth.ts';
import type { CommonServices } from '../services.ts';
import { NeedsConnection, reconnectAdvice, sealCredentials, type Credentials } from './credentials.ts';
import { underLease } from './lease.ts';
import type { Provider } from './providers.ts';

/** By the revision that they replace. A process that stops waits for them, or it would lose the new tokens. */
export const refreshesInFlight = new Map<string, Promise<void>>();

/**
 * Returns once these credentials have been replaced or found revoked, by this worker or by another.
 * Those that cannot be renewed, such as a plain key, stay as they are.
 */
export function refresh(
  services: CommonServices,
  provider: Provider,
  connection: ConnectionRecord,
  credentials: Credentials,
): Promise<void> {
  const isApp = connection.method === 'key' && provider.connect?.appClient;
  if (!credentials.refreshToken && !isApp) return Promise.resolve();
  const { revision } = connection;
  const flight =
    refreshesInFlight.get(revision) ??
    underLeaseOf(connection, () => exchange(services, provider, connection, credentials)).finally(() =>
      refreshesInFlight.delete(revision),
    );
  refreshesInFlight.set(revision, flight);
  return flight;
}

async function underLeaseOf(connection: ConnectionRecord, work: () => Promise<void>): Promise<void> {
  await underLease<unknown>(
    {
      hold: (holder, forMs) => holdLease(connection, holder, forMs),
      release: (holder) => releaseLease(connection, holder),
      async findOutcome() {
        const now = await findConnection(connection._id);
        return now?.revision !== connection.revision || now.problem?.isRevoked ? 'settled' : undefined;
      },
    },
    work,
  );
}

async function exchange(
  { outbound, vault }: CommonServices,
  { name, connect }: Provider,
  connection: ConnectionRecord,
  { refreshToken = '', fields }: Credentials,
): Promise<void> {
  const failure = (cause: Phrase) =>
    phrase(
      `The token of "${connection.key}" cannot be refreshed: ${en(cause)}`,
      `Das Token von „${connection.key}“ lässt sich nicht erneuern: ${de(cause)}`,
    );
  try {
    const app = connection.method === 'key' && connect?.appClient?.(fields);
    const client =
      app ||
      ((await connect?.oauth?.()) ?? {
        problem: phrase(`${en(name)} no longer uses OAuth`, `${de(name)} verwendet kein OAuth mehr`),
      });
    if ('problem' in client)
      throw new NeedsConnection(
        phrase(
          `${en(failure(client.problem))}. Mend that`,
          `${de(failure(client.problem))}. Beheben Sie das`,
        ),
      );
    const http = await outbound.clientFor(connection);
    const tokens = await (app ? requestAppTokens(http, app) : refreshTokens(http, client, refreshToken));
    // A service that does not rotate its refresh tokens sends none.
    const merged = app
      ? { ...tokens, fields }
      : { refreshToken, ...tokens, fields: { ...fields, ...tokens.fields } };
    const sealed = sealCredentials(vault, connection._id, merged);
    await throughOutage(() => saveRefreshed(connection, sealed));
  } catch (error) {
    if (error instanceof OAuthRefusal && error.code === 'invalid_grant')
      return noteProblem(connection, {
        message: phrase(`${en(name)} has withdrawn its grant`, `${de(name)} hat die Erlaubnis zurückgezogen`),
        isRevoked: true,
      });
    if (error instanceof OAuthRefusal || (error instanceof ToolFault && error.kind === 'refused'))
      throw new NeedsConnection(withRemedy(failure(error.phrase), reconnectAdvice(connection.key)));
    if (!(error instanceof ToolFault)) throw error;
    // Whatever became of the refresh, the tool has sent nothing.
    throw new ToolFault(
      'busy',
      phrase(
        `its token could not be refreshed, as ${en(error.phrase)}`,
        `Das Token ließ sich nicht erneuern: ${de(error.phrase)}`,
      ),
      error.retryAfterMs,
    );
  }
}
