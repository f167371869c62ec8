import type { Request, Response } from 'express';
import { ipKeyGenerator } from 'express-rate-limit';
import type { Visitor } from '../domain/accounts/accounts.ts';
import { memberFor } from '../domain/accounts/membership.ts';
import { Refusal } from '../domain/errors.ts';
import type { ApiServices } from '../domain/services.ts';
import { authenticate } from '../domain/workspaces/authentication.ts';
import { phrase } from '../schemas/phrase.ts';
import { keyIdHeader, type KeyScope } from '../schemas/workspaces/keys.ts';
import type { Member } from '../schemas/workspaces/members.ts';
import { statedLanguageOf } from './language.ts';

const workspaceHeader = 'Stellwerk-Workspace';

/** A browser sends its cookies along with a form on any site, and tells which site that was. */
function refuseOtherSites({ publicUrl }: ApiServices, request: Request): void {
  if (request.method === 'GET' || request.method === 'HEAD') return;
  const [site, origin] = [request.get('Sec-Fetch-Site'), request.get('Origin')];
  const ownHosts = [new URL(publicUrl).host, request.get('Host')];
  const isOwn = site
    ? site === 'same-origin'
    : origin === undefined || (URL.canParse(origin) && ownHosts.includes(new URL(origin).host));
  if (!isOwn)
    throw new Refusal(
      'forbidden',
      phrase(
        'This request comes from a page of another site.',
        'Diese Anfrage kommt von einer fremden Website.',
      ),
    );
}

/** The only way to a request's cookies, so that nothing acts on them for another site. */
export function visitorOf(services: ApiServices, request: Request, response: Response): Visitor {
  refuseOtherSites(services, request);
  return {
    address: ipKeyGenerator(request.ip ?? ''),
    headers: new Headers({ cookie: request.get('Cookie') ?? '' }),
    language: statedLanguageOf(request),
    setCookies: (cookies) => cookies.forEach((cookie) => response.append('Set-Cookie', cookie)),
  };
}

const keyIn = (request: Request) => /^Bearer +(.+)$/i.exec(request.get('Authorization') ?? '')?.[1];

/** A browser's session does not count here. */
export async function mcpCallerOf(services: ApiServices, request: Request): Promise<Member> {
  refuseOtherSites(services, request);
  const key = keyIn(request);
  if (key === undefined)
    throw new Refusal(
      'unauthenticated',
      phrase(
        'Send an API key as "Authorization: Bearer KEY".',
        'Senden Sie einen API-Schlüssel als „Authorization: Bearer KEY“.',
      ),
    );
  return (await authenticate(key, 'mcp')).member;
}

export interface Caller {
  member: Member;
  /** Absent for a session. */
  key?: Awaited<ReturnType<typeof authenticate>>['key'];
}

/** The member for whom a key or a session acts. A key must have the scope `needed`, or none. */
export async function callerOf(
  services: ApiServices,
  request: Request,
  response: Response,
  needed: KeyScope = 'all',
): Promise<Caller> {
  const key = keyIn(request);
  const workspace = request.get(workspaceHeader);
  if (key !== undefined) {
    const caller = await authenticate(key, needed);
    if (!response.headersSent) response.set(keyIdHeader, caller.key._id);
    if (workspace === undefined || workspace === caller.member.workspace) return caller;
    throw new Refusal(
      'not_found',
      phrase(
        `This key belongs to another workspace than ${workspaceHeader} names.`,
        `Dieser Schlüssel gehört zu einem anderen Arbeitsbereich als dem in ${workspaceHeader}.`,
      ),
    );
  }
  const person =
    request.get('Cookie') && (await services.accounts.findPerson(visitorOf(services, request, response)));
  if (!person)
    throw new Refusal(
      'unauthenticated',
      phrase(
        'Send an API key as "Authorization: Bearer KEY", or sign in.',
        'Sie sind nicht mehr angemeldet. Laden Sie die Seite neu, oder senden Sie einen API-Schlüssel.',
      ),
    );
  return { member: await memberFor(person, workspace) };
}
