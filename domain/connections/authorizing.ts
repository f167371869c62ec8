import { randomInt } from 'node:crypto';
import { fingerprint } from '../../engine/fingerprint.ts';
import type {
  Authorization,
  AuthorizationRequest,
  Connection,
} from '../../schemas/connections/connections.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import {
  noteGranted,
  removeAuthorizations,
  saveAuthorization,
  takeByState,
  takeGuess,
} from '../../store/connections/authorizations.ts';
import { connectionIdOf } from '../../store/connections/connections.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { ToolFault } from '../../tools/faults.ts';
import { beginAuthorization, OAuthRefusal, redeemCode, type OAuthClient } from '../../tools/oauth.ts';
import { invalid, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { draftConnection, identify, keepConnection } from './connections.ts';
import { openCredentials, sealCredentials } from './credentials.ts';
import { findProvider, type Provider } from './providers.ts';

// OAuth in three moves. Whoever begins gets a link, and could pass it to someone else. So the tokens count
// only once the code that the consenting browser is shown comes back from the member who began.

export const callbackPath = '/oauth/callback';

const flowMs = 15 * 60_000;
const mostGuesses = 5;
/** Without vowels and look-alikes. */
const codeLetters = 'BCDFGHJKLMNPQRSTVWXZ';

const newCode = () =>
  Array.from({ length: 8 }, () => codeLetters[randomInt(codeLetters.length)])
    .join('')
    .replace(/^.{4}/, '$&-');
const hashOfCode = (code: string) => fingerprint(code.toUpperCase().replace(/[^A-Z]/g, ''));

function failureAt({ name }: Provider): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof OAuthRefusal || error instanceof ToolFault)) throw error;
    throw new Refusal(
      'conflict',
      phrase(
        `${en(name)} was not connected: ${withoutPeriod(en(error.phrase))}.`,
        `${de(name)} wurde nicht verbunden: ${withoutPeriod(de(error.phrase))}.`,
      ),
    );
  };
}

async function clientOf(provider: Provider): Promise<OAuthClient> {
  const client = (await provider.connect?.oauth?.().catch(failureAt(provider))) ?? {
    problem: phrase(
      'it takes a key, with PUT /connections/{key}',
      'Dieser Dienst wird mit einem Schlüssel verbunden',
    ),
  };
  if (!('problem' in client)) return client;
  throw new Refusal(
    'conflict',
    phrase(
      `${en(provider.name)} cannot be connected by OAuth: ${en(client.problem)}.`,
      `${de(provider.name)} lässt sich nicht über OAuth verbinden: ${de(client.problem)}.`,
    ),
  );
}

function scopesOf(
  { scopes, fullAccessScopes }: OAuthClient,
  fullAccess: boolean | undefined,
  granted: string[],
) {
  if (fullAccess && !fullAccessScopes)
    throw invalid([
      {
        path: 'fullAccess',
        message: phrase(
          'is not offered for this service. Leave it out',
          'gibt es bei diesem Dienst nicht. Lassen Sie es weg',
        ),
      },
    ]);
  const isFull = fullAccess ?? fullAccessScopes?.every((scope) => granted.includes(scope));
  return isFull && fullAccessScopes ? fullAccessScopes : scopes;
}

/** A connection of this key goes on working until the new one is confirmed. */
export async function authorize(
  services: ApiServices,
  member: Member,
  key: string,
  request: AuthorizationRequest,
): Promise<Authorization> {
  const { provider, before, draft } = await draftConnection(services, member, key, request);
  const redirectUri = services.publicUrl + callbackPath;
  const client = await clientOf(provider);
  const granted = before && openCredentials(services.vault, before)?.fields.scope;
  const scopes = scopesOf(client, request.fullAccess, typeof granted === 'string' ? granted.split(' ') : []);
  const { url, state, verifier } = await beginAuthorization({ ...client, scopes }, redirectUri);
  const expiresAt = new Date(Date.now() + flowMs);
  const sealed = sealCredentials(services.vault, draft._id, { fields: { verifier } });
  await saveAuthorization({ ...draft, sealed, state: fingerprint(state), guesses: 0, expiresAt });
  return { url, expiresAt: expiresAt.toISOString() };
}

/** Takes the browser's return from the service. Gives what its page shows. */
export async function receiveCallback(services: ApiServices, callback: URLSearchParams) {
  const stale = new Refusal(
    'not_found',
    phrase(
      'This link was used already, or has expired. Begin again.',
      'Dieser Link wurde schon benutzt oder ist abgelaufen. Beginnen Sie von vorn.',
    ),
  );
  const flow = await takeByState(fingerprint(callback.get('state') ?? ''));
  if (!flow || !(await findMember(flow.workspace, flow.owner))) throw stale;
  const provider = await findProvider(services, flow.workspace, flow.service);
  const verifier = openCredentials(services.vault, flow)?.fields.verifier;
  if (!provider || (provider.audience ?? null) !== flow.audience || typeof verifier !== 'string') throw stale;

  const proof = { redirectUri: services.publicUrl + callbackPath, verifier };
  const failure = failureAt(provider);
  const http = await services.outbound.clientFor(flow);
  const tokens = await redeemCode(http, await clientOf(provider), callback, proof).catch(failure);
  const identified = await identify(http, provider, tokens).catch(failure);
  const code = newCode();
  const granted = { ...identified, codeHash: hashOfCode(code) };
  if (!(await noteGranted(flow, { granted, sealed: sealCredentials(services.vault, flow._id, tokens) })))
    throw stale;
  return { service: provider.name, account: identified.account, code };
}

export async function confirm(
  services: ApiServices,
  member: Member,
  key: string,
  code: string,
): Promise<Connection> {
  const flow = await takeGuess(connectionIdOf(ownerOf(member), key), mostGuesses);
  if (!flow?.granted) {
    const remedy = phrase(
      'Open the link and allow access first. If it has expired, begin again.',
      'Öffnen Sie zuerst den Link, und erlauben Sie den Zugriff. Ist er abgelaufen, beginnen Sie von vorn.',
    );
    throw new Refusal(
      'conflict',
      phrase(
        `Nothing waits to be confirmed for "${key}". ${en(remedy)}`,
        `Für „${key}“ gibt es nichts zu bestätigen. ${de(remedy)}`,
      ),
    );
  }
  const { granted, guesses, expiresAt, ...draft } = flow;
  const { codeHash, ...identified } = granted;
  if (hashOfCode(code) !== codeHash)
    throw invalid([
      {
        path: 'code',
        message: phrase(
          'is not the code that the browser showed',
          'ist nicht der Code, den der Browser angezeigt hat',
        ),
      },
    ]);
  const connection = await keepConnection(services, member, {
    ...draft,
    ...identified,
    method: 'oauth',
    shown: '{}',
  });
  await removeAuthorizations({ workspace: flow.workspace, _id: flow._id });
  return connection;
}
