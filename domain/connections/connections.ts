import { checkToolInput } from '../../compiler/tool-input.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { checkShape, didYouMean, type Checked } from '../../schemas/check.ts';
import type {
  AuthorizationRequest,
  Connection,
  ConnectionRequest,
} from '../../schemas/connections/connections.ts';
import { Key } from '../../schemas/definitions/names.ts';
import { parseJson, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { removeAuthorizations } from '../../store/connections/authorizations.ts';
import {
  connectionIdOf,
  countConnections,
  findConnection,
  listConnections,
  removeConnections,
  saveConnection,
  type ConnectionRecord,
  type Grant,
} from '../../store/connections/connections.ts';
import { ownedBy, type Owned } from '../../store/database.ts';
import { checkPollsNow } from '../../store/definitions/installations.ts';
import { newId } from '../../store/ids.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { GuardedClient } from '../../tools/http/client.ts';
import { OAuthRefusal, requestAppTokens } from '../../tools/oauth.ts';
import { discreetly, jsonSchemaOf } from '../../tools/service-calls.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import type { CommonServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { obstacleOf } from './accounts.ts';
import { accountOf, contextOf, sealCredentials, type Credentials } from './credentials.ts';
import { withKeptFields } from './kept-fields.ts';
import { findProvider, findProviders, type Provider } from './providers.ts';

async function viewOf(services: CommonServices, connection: ConnectionRecord): Promise<Connection> {
  const { workspace, key, service, method, account, hosting, shown, connectedAt } = connection;
  const provider = await findProvider(services, workspace, service);
  const problem = obstacleOf(services, provider, connection) ?? connection.problem?.message;
  return {
    key,
    service,
    method,
    account,
    hosting: provider ? hostingOf(provider, connection) : hosting,
    fields: parseJson(shown) as JsonObject,
    status: problem === undefined ? 'connected' : 'reconnect',
    problem,
    connectedAt: connectedAt.toISOString(),
  };
}

export function hostingOf({ hosting }: Provider, connection?: Pick<Grant, 'hosting'>): Grant['hosting'] {
  return hosting === 'connection' ? (connection?.hosting ?? 'worldwide') : hosting;
}

/** The checks that a key and OAuth share, before the service is asked anything. */
export async function draftConnection(
  services: CommonServices,
  member: Member,
  key: string,
  request: AuthorizationRequest,
) {
  const name = checkShape(Key, key);
  if (!name.ok) throw invalid(name.problems.map(({ message }) => ({ path: 'key', message })));
  const _id = connectionIdOf(ownerOf(member), key);
  const before = await findConnection(_id);
  const service = request.service ?? before?.service ?? key;
  const providers = (await findProviders(services, member.workspace)).filter(({ connect }) => connect);
  const provider = providers.find((candidate) => candidate.key === service);
  if (!provider) {
    const keys = providers.map((candidate) => candidate.key);
    const remedy = didYouMean(
      service,
      keys,
      phrase(`There are ${keys.join(', ')}`, `Es gibt ${keys.join(', ')}`),
    );
    throw invalid([
      {
        path: 'service',
        message: phrase(
          `"${service}" is no service to connect to. ${en(remedy)}`,
          `„${service}“ ist kein Dienst, der sich verbinden lässt. ${de(remedy)}`,
        ),
      },
    ]);
  }
  if (before && before.service !== service)
    throw new Refusal(
      'conflict',
      phrase(
        `"${key}" leads to ${before.service}. Delete it, or choose another key.`,
        `„${key}“ führt zu ${before.service}. Löschen Sie diese Verbindung, oder wählen Sie einen anderen Schlüssel.`,
      ),
    );
  if (!before && (await countConnections(ownerOf(member))) >= limits.connectionsPerMember)
    throw new Refusal(
      'conflict',
      phrase(
        `A member has at most ${limits.connectionsPerMember} connections.`,
        `Ein Mitglied kann höchstens ${limits.connectionsPerMember} Verbindungen haben.`,
      ),
    );
  const hosting = hostingOf(provider, { hosting: request.hosting ?? 'worldwide' });
  if (request.hosting && request.hosting !== hosting)
    throw invalid([
      {
        path: 'hosting',
        message: phrase(
          `cannot be chosen: ${en(provider.name)} is "${hosting}"`,
          `lässt sich nicht wählen: Für ${de(provider.name)} gilt immer „${hosting}“`,
        ),
      },
    ]);
  const audience = provider.audience ?? null;
  return { provider, before, draft: { _id, ...ownerOf(member), key, service, audience, hosting } };
}

/** Asks the service whose credentials these are. Throws a `ToolFault` if it does not take them. */
export async function identify(http: GuardedClient, provider: Provider, credentials: Credentials) {
  const context = contextOf(http, provider, accountOf(provider, credentials));
  const account = await discreetly(context.account, async () => provider.connect?.identify?.(context));
  if (account === undefined) return { account: null, identity: newId('account') };
  return { account, identity: fingerprint([provider.key, provider.audience, account]) };
}

export async function keepConnection(
  services: CommonServices,
  member: Member,
  grant: Grant,
): Promise<Connection> {
  const { key: subject, service, method, account, hosting } = grant;
  const event = {
    action: 'connection.saved',
    subject,
    details: { service, method, account, hosting },
  } as const;
  const connection = await audited(member, event, () => saveConnection(grant));
  await checkPollsNow(member.id);
  return viewOf(services, connection);
}

function readFields({ key, name, connect }: Provider, given: JsonObject): JsonObject {
  if (!connect?.key) {
    const message = phrase(
      `${en(name)} takes no key. Use POST /connections/${key}/authorize`,
      `${de(name)} nimmt keinen Schlüssel an. Verbinden Sie „${key}“ unter „Werkzeuge“, indem Sie sich beim Dienst anmelden`,
    );
    throw invalid([{ path: 'fields', message }]);
  }
  // The JSON Schema reads a port or a "yes" as people type them.
  const typed = checkToolInput(jsonSchemaOf(connect.key.fields), given);
  const checked = checkShape(connect.key.fields, typed.ok ? typed.value : given) as Checked<JsonObject>;
  if (checked.ok) return checked.value;
  throw invalid(
    checked.problems.map(({ path, message }) => ({ path: path ? `fields.${path}` : 'fields', message })),
  );
}

/** Credentials that the service does not take replace nothing. */
export async function putConnection(
  services: CommonServices,
  member: Member,
  key: string,
  request: ConnectionRequest,
): Promise<Connection> {
  const { provider, before, draft } = await draftConnection(services, member, key, request);
  const fields = withKeptFields(services.vault, provider, before, request.fields, (given) =>
    readFields(provider, given),
  );
  const http = await services.outbound.clientFor(member);
  const refuse = (fault: unknown): never => {
    if (!(fault instanceof ToolFault || fault instanceof OAuthRefusal)) throw fault;
    throw invalid([
      {
        path: '',
        message: phrase(
          `Connecting to ${en(provider.name)} did not work: ${en(fault.phrase)}`,
          `Die Verbindung zu ${de(provider.name)} ist fehlgeschlagen: ${de(fault.phrase)}`,
        ),
      },
    ]);
  };
  const app = provider.connect?.appClient?.(fields);
  const credentials = { ...(app && (await requestAppTokens(http, app).catch(refuse))), fields };
  const identified = await identify(http, provider, credentials).catch(refuse);
  const shown = Object.entries(fields).filter(([name]) => !provider.connect?.key?.secret.includes(name));
  return keepConnection(services, member, {
    ...draft,
    ...identified,
    method: 'key',
    shown: stringifyJson(Object.fromEntries(shown)),
    sealed: sealCredentials(services.vault, draft._id, credentials),
  });
}

export async function getConnection(services: CommonServices, member: Member, key: string) {
  const connection = await findConnection(connectionIdOf(ownerOf(member), key));
  if (!connection) throw notFound(phrase(`connection "${key}"`, `Die Verbindung „${key}“`));
  return viewOf(services, connection);
}

export async function getConnections(
  services: CommonServices,
  member: Member,
  query: PageQuery,
): Promise<Page<Connection>> {
  const { items, next } = await listConnections(ownerOf(member), query);
  return { items: await Promise.all(items.map((item) => viewOf(services, item))), next };
}

export async function deleteConnection(member: Member, key: string): Promise<void> {
  const filter = { workspace: member.workspace, _id: connectionIdOf(ownerOf(member), key) };
  await removeAuthorizations(filter);
  await audited(member, { action: 'connection.deleted', subject: key }, async () => {
    if (!(await removeConnections(filter)))
      throw notFound(phrase(`connection "${key}"`, `Die Verbindung „${key}“`));
  });
}

/** For a member who leaves. */
export async function removeConnectionsOf(member: Owned): Promise<void> {
  await removeAuthorizations(ownedBy(member));
  await removeConnections(ownedBy(member));
}
