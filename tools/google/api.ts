import { z } from 'zod';
import { de, en, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { retryAfterMs } from '../../schemas/retry-after.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { ToolFault, withRemedy } from '../faults.ts';
import { JsonApi, parseAnswer, type ApiRequest, type ApiResponse } from '../http/api.ts';
import type { Account, OAuthDefinition, ServiceContext } from '../service.ts';

export const googleScope = (name: string) => `https://www.googleapis.com/auth/${name}`;

export function googleOAuth(...scopes: string[]): OAuthDefinition {
  return {
    app: 'google',
    authorizationUrl: 'https://accounts.google.com/o/oauth2/v2/auth',
    tokenUrl: 'https://oauth2.googleapis.com/token',
    scopes: scopes.map(googleScope),
    // Google gives a refresh token only with both.
    parameters: { access_type: 'offline', prompt: 'consent' },
  };
}

export function wasGranted({ fields: { scope } }: Account, name: string): boolean {
  return typeof scope === 'string' && scope.split(' ').includes(googleScope(name));
}

const Failure = z.object({
  error: z.object({ message: z.string(), errors: z.array(z.object({ reason: z.string() })).default([]) }),
});

const passingLimits = ['rateLimitExceeded', 'userRateLimitExceeded', 'dailyLimitExceeded'];

/** Gmail also gives this reason at random, for requests that succeed when they are made again. Sheets gives it for an Excel file. */
const isPassingPrecondition = (reason: string, message: string) =>
  reason === 'failedPrecondition' && !/not enabled|not a draft|not supported/i.test(message);

function faultOf({ status, headers, json }: ApiResponse, ifNotAllowed?: Phrase): ToolFault | undefined {
  const error = status >= 400 && status < 500 ? Failure.safeParse(json).data?.error : undefined;
  if (!error) return undefined;
  const reason = error.errors[0]?.reason ?? '';
  const words = error.message.slice(0, 500);
  const isNotAllowed =
    status === 404 || /^(appNotAuthorized|insufficient\w*Permissions|forbidden)/.test(reason);
  const cause =
    isNotAllowed && ifNotAllowed ? withRemedy(verbatim(withoutPeriod(words)), ifNotAllowed) : verbatim(words);
  const message = phrase(
    `Google answered ${status}: ${en(cause)}`,
    `Google antwortete mit ${status}: ${de(cause)}`,
  );
  // After a 412 the next attempt reads what has changed.
  if (
    status === 429 ||
    status === 412 ||
    passingLimits.includes(reason) ||
    isPassingPrecondition(reason, words)
  )
    return new ToolFault('busy', message, retryAfterMs(headers['retry-after']));
  // The consent screen lets a person untick a scope. Sheets says so only in its message.
  const lacksScope =
    /insufficient authentication scopes/i.test(words) ||
    (reason === 'insufficientPermissions' && /\bscopes?\b/i.test(words));
  return new ToolFault(status === 401 || lacksScope ? 'unauthorized' : 'refused', message);
}

export class GoogleApi extends JsonApi {
  /** @param ifNotAllowed The remedy to add where Google denies access. */
  constructor(context: ServiceContext, ifNotAllowed?: Phrase) {
    super(context, { faultOf: (response) => faultOf(response, ifNotAllowed) });
  }

  /** Undefined if the thing is gone, be it a mail or a cursor. */
  async find<S extends z.ZodType>(shape: S, request: ApiRequest): Promise<z.output<S> | undefined> {
    const response = await this.request({ ...request, accept: [404, 410] });
    return response.status >= 400 ? undefined : parseAnswer(shape, response);
  }
}
