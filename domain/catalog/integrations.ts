import { fingerprint } from '../../engine/fingerprint.ts';
import { presentAddressOf, type FormerAddress } from '../../schemas/definitions/addresses.ts';
import {
  addressOfIntegration,
  type HttpIntegrationView,
  type Integration,
  type IntegrationAuth,
  type IntegrationToEdit,
  type IntegrationView,
} from '../../schemas/definitions/integration.ts';
import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import {
  findIntegration,
  listIntegrations,
  removeIntegration,
  saveIntegration,
  type SavedIntegration,
} from '../../store/definitions/integrations.ts';
import { findMcpServer } from '../../store/mcp/servers.ts';
import { compute } from '../computation/compute.ts';
import { invalid, notFound } from '../errors.ts';
import { withKeptSecrets } from '../sources/kept-secrets.ts';
import { locate, readDefinition } from '../sources/reading.ts';
import { changedMeanwhile, requireUnchanged } from '../sources/revisions.ts';
import type { Vault } from '../vault.ts';
import { ownerOf, requireAdmin, requireBuilder } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { viewOfSqlIntegration, withKeptUrl } from './databases.ts';

export async function putIntegration(
  vault: Vault,
  member: Member,
  key: string,
  source: string,
  revision?: string,
) {
  requireAdmin(member);
  // What was read may be sent back whole.
  const { revision: _revision, ...given } = await readDefinition(member.workspace, key, source);
  const before = await findIntegration(member.workspace, key);
  requireUnchanged(key, revision, before ? fingerprint(before.definition) : undefined);
  const saved =
    before && 'auth' in before.definition
      ? {
          type: before.definition.auth.type,
          address: before.definition.baseUrl,
          parts: openAuth(vault, member.workspace, before),
        }
      : null;
  const whole = withKeptUrl(vault, member.workspace, withKeptSecrets(given, 'baseUrl', saved), before);
  const compiled = await compute(member.workspace, 'compileIntegration', whole);
  if (!compiled.ok) throw invalid(await locate(member.workspace, source, compiled.problems));
  if (await findMcpServer(member.workspace, key))
    throw invalid([
      {
        path: 'key',
        message: phrase(
          `"${key}" is the name of an MCP server. Choose another key`,
          `„${key}“ ist der Name eines MCP-Servers. Wählen Sie einen anderen Schlüssel`,
        ),
      },
    ]);
  const { definition, secret } = splitOffSecret(compiled.value);
  const sealedAuth = vault.seal(secret, `${member.workspace}/${key}`);
  const details = { baseUrl: addressOfIntegration(definition), hosting: definition.hosting };
  await audited(member, { action: 'integration.saved', subject: key, details }, async () => {
    const after = { definition, sealedAuth, formerAddresses: formerAddressesAfter(before, definition) };
    const unchanged = revision === undefined ? undefined : (before ?? undefined);
    if (!(await saveIntegration(ownerOf(member), after, unchanged))) throw changedMeanwhile(key);
  });
  return definition;
}

/** Undefined if the address stays. */
function formerAddressesAfter(
  before: SavedIntegration | null,
  now: IntegrationView,
): FormerAddress[] | undefined {
  const address = before && presentAddressOf(before.definition);
  if (!address || address === presentAddressOf(now)) return undefined;
  const earlier = (before.formerAddresses ?? []).filter((each) => each.address !== address);
  return [...earlier, { address }].slice(-limits.formerAddresses);
}

function splitOffSecret(integration: Integration): { definition: IntegrationView; secret: string } {
  if ('database' in integration)
    return { definition: viewOfSqlIntegration(integration), secret: integration.database.url };
  const { auth } = integration;
  return {
    definition: { ...integration, auth: viewOfAuth(auth) },
    secret: JSON.stringify(auth),
  };
}

function viewOfAuth(auth: IntegrationAuth): HttpIntegrationView['auth'] {
  if (auth.type !== 'oauth2') return { type: auth.type, ...('name' in auth && { name: auth.name }) };
  const { clientSecret, ...shown } = auth;
  return shown;
}

/** Undefined if the credentials were sealed under another secret. */
export function openAuth(
  vault: Vault,
  workspace: string,
  saved: SavedIntegration,
): IntegrationAuth | undefined {
  if ('database' in saved.definition || saved.definition.auth.type === 'none') return { type: 'none' };
  const text = vault.open(saved.sealedAuth, `${workspace}/${saved.definition.key}`);
  return text === undefined ? undefined : (JSON.parse(text) as IntegrationAuth);
}

export async function getIntegration(member: Member, key: string): Promise<IntegrationToEdit> {
  requireBuilder(member);
  const saved = await findIntegration(member.workspace, key);
  if (!saved) throw notFound(phrase(`integration "${key}"`, `Die Integration „${key}“`));
  return { ...saved.definition, revision: fingerprint(saved.definition) };
}

export function getIntegrations(member: Member, query: PageQuery): Promise<Page<IntegrationView>> {
  requireBuilder(member);
  return listIntegrations(member.workspace, query);
}

export async function deleteIntegration(member: Member, key: string): Promise<void> {
  requireAdmin(member);
  const event = { action: 'integration.deleted', subject: key } as const;
  if (!(await audited(member, event, () => removeIntegration(member.workspace, key))))
    throw notFound(phrase(`integration "${key}"`, `Die Integration „${key}“`));
}
