import { loginOf } from '../../schemas/definitions/database.ts';
import type { SqlIntegration, SqlIntegrationView } from '../../schemas/definitions/integration.ts';
import { isJsonObject, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { SavedIntegration } from '../../store/definitions/integrations.ts';
import { invalid } from '../errors.ts';
import { isBlank } from '../sources/kept-secrets.ts';
import type { Vault } from '../vault.ts';

export function viewOfSqlIntegration(integration: SqlIntegration): SqlIntegrationView {
  const { url, ...shown } = integration.database;
  return { ...integration, database: { ...shown, address: loginOf(url).address } };
}

/** Undefined if the integration has no database, or if its URL was sealed under another secret. */
export function openDatabaseUrl(
  vault: Vault,
  workspace: string,
  { definition, sealedAuth }: SavedIntegration,
) {
  return 'database' in definition ? vault.open(sealedAuth, `${workspace}/${definition.key}`) : undefined;
}

/**
 * Fills a blank URL with the saved one, in a definition that has not been checked yet. The definition may have
 * the `address` that is shown in place of the URL, so that it can be sent back as it was read.
 */
export function withKeptUrl(
  vault: Vault,
  workspace: string,
  definition: JsonObject,
  saved: SavedIntegration | null,
): JsonObject {
  if (!isJsonObject(definition.database)) return definition;
  const { address, ...database } = definition.database;
  if (!isBlank(database.url) || !saved || !('database' in saved.definition))
    return { ...definition, database };
  const askAgain = (when: Phrase) =>
    invalid([
      {
        path: 'database.url',
        message: phrase(`must be given again ${en(when)}`, `muss erneut angegeben werden, ${de(when)}`),
      },
    ]);
  const before = saved.definition.database;
  if (address !== undefined && address !== before.address)
    throw askAgain(phrase('to change the address', 'um die Adresse zu ändern'));
  // The certificate decides which server is trusted with the password.
  const certificate = typeof database.certificate === 'string' ? database.certificate.trim() : undefined;
  if (certificate !== before.certificate)
    throw askAgain(phrase('when "certificate" changes', 'wenn sich das Zertifikat ändert'));
  const url = openDatabaseUrl(vault, workspace, saved);
  if (url === undefined)
    throw askAgain(
      phrase(
        'since it was saved under another STELLWERK_SECRET',
        'da sie unter einem anderen STELLWERK_SECRET gespeichert wurde',
      ),
    );
  return { ...definition, database: { ...database, url } };
}
