import type { Request, Response } from 'express';
import { rateLimit } from 'express-rate-limit';
import { Refusal } from '../domain/errors.ts';
import { de, en, phrase, type Phrase } from '../schemas/phrase.ts';

/** Counts a request, and refuses it if it is one too many. Each API process counts for itself. */
export type RateLimit = (request: Request, response: Response) => Promise<void>;

/**
 * @param what In the plural, and in German in the dative.
 * @param keyOf Requests with the same key share the limit.
 */
export function perMinute(
  limit: number,
  what: Phrase,
  keyOf: (request: Request, response: Response) => string,
): RateLimit {
  const refusal = new Refusal(
    'too_many',
    phrase(
      `The limit of ${limit} ${en(what)} a minute is reached. Try again after Retry-After.`,
      `Die Grenze von ${limit.toLocaleString('de')} ${de(what)} pro Minute ist erreicht. Versuchen Sie es in einer Minute erneut.`,
    ),
  );
  const middleware = rateLimit({
    windowMs: 60_000,
    limit,
    keyGenerator: keyOf,
    handler: (_request, _response, next) => next(refusal),
    // Its checks of the setup write to the console, past the log.
    validate: false,
  });
  return (request, response) =>
    new Promise((resolve, reject) => {
      void middleware(request, response, (error?: unknown) =>
        error instanceof Error ? reject(error) : resolve(),
      );
    });
}
