import { de, en, mapPhrase, phrase, type Phrase } from '../../schemas/phrase.ts';
import { findConnection, noteProblem, type ConnectionRecord } from '../../store/connections/connections.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { Account } from '../../tools/service.ts';
import type { CommonServices } from '../services.ts';
import {
  accountOf,
  NeedsConnection,
  openCredentials,
  reconnectAdvice,
  type Credentials,
} from './credentials.ts';
import type { Provider } from './providers.ts';
import { refresh } from './refresh.ts';

/** Why the stored credentials must not or cannot be used. */
export function obstacleOf(
  { vault }: CommonServices,
  provider: Provider | undefined,
  connection: ConnectionRecord,
): Phrase | undefined {
  if (connection.problem?.isRevoked) return connection.problem.message;
  if (!provider) return phrase('its service was removed', 'Der Dienst wurde entfernt');
  if ((provider.audience ?? null) !== connection.audience)
    return phrase(
      `the address of ${en(provider.name)} has changed`,
      `Die Adresse von ${de(provider.name)} hat sich geändert`,
    );
  return openCredentials(vault, connection) ? undefined : resealed;
}

const resealed = phrase(
  'it was saved under another STELLWERK_SECRET',
  'Sie wurde unter einem anderen STELLWERK_SECRET gespeichert',
);

const unusable = ({ key }: ConnectionRecord, cause: Phrase) =>
  new NeedsConnection(
    phrase(
      `The connection "${key}" cannot be used: ${en(cause)}. ${en(reconnectAdvice(key))}`,
      `Die Verbindung „${key}“ lässt sich nicht nutzen: ${de(cause)}. ${de(reconnectAdvice(key))}`,
    ),
  );

/**
 * Does the work with fresh credentials. If the service turns them away, they are refreshed and the work is
 * done once more. Throws `NeedsConnection` where only a person can help.
 */
export async function withAccount<T>(
  services: CommonServices,
  provider: Provider,
  chosen: ConnectionRecord,
  work: (account: Account) => Promise<T>,
): Promise<T> {
  let connection = chosen;
  const open = (): Credentials => {
    const obstacle = obstacleOf(services, provider, connection);
    const credentials = openCredentials(services.vault, connection);
    if (obstacle || !credentials) throw unusable(connection, obstacle ?? resealed);
    return credentials;
  };
  const renew = async (): Promise<boolean> => {
    await refresh(services, provider, connection, open());
    const now = await findConnection(chosen._id);
    // What was checked for one account does not hold for another.
    if (now?.identity !== chosen.identity || now.hosting !== chosen.hosting)
      throw new ToolFault(
        'busy',
        phrase('its connection has just changed', 'Die Verbindung wurde soeben geändert'),
      );
    const isNew = now.revision !== connection.revision;
    connection = now;
    open();
    return isNew;
  };

  if ((open().refreshAt ?? Infinity) <= Date.now()) await renew();
  for (let isRetry = false; ; isRetry = true) {
    try {
      const result = await work(accountOf(provider, open()));
      if (connection.problem) await noteProblem(connection, null);
      return result;
    } catch (fault) {
      if (!(fault instanceof ToolFault && fault.kind === 'unauthorized')) throw fault;
      if (!isRetry && (await renew())) continue;
      const message = mapPhrase(fault.phrase, withoutPeriod);
      await noteProblem(connection, { message, isRevoked: false });
      throw unusable(connection, message);
    }
  }
}
