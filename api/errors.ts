import { STATUS_CODES } from 'node:http';
import type { ErrorRequestHandler, Request, Response } from 'express';
import type { Logger } from 'pino';
import { isOutage, Refusal, TooMany } from '../domain/errors.ts';
import { DiskFull, OverQuota, UnreadablePlan } from '../domain/storage.ts';
import { localize } from '../schemas/localize.ts';
import { phrase, type Phrase } from '../schemas/phrase.ts';
import { ProblemDetails, type Problem } from '../schemas/problems.ts';
import { sendJson } from './bodies.ts';
import { languageOf } from './language.ts';

const statusOf: Record<Refusal['kind'], number> = {
  malformed: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unsupported: 415,
  invalid: 422,
  too_many: 429,
  model_failed: 502,
};

export function sendProblem(
  response: Response,
  status: number,
  detail: Phrase,
  problems?: Problem[],
  code?: string,
): void {
  if (status === 401) response.set('WWW-Authenticate', 'Bearer');
  if (status === 503) response.set('Retry-After', '2');
  const body: ProblemDetails = { title: STATUS_CODES[status] ?? 'Error', status, detail, code, problems };
  const localized = localize(ProblemDetails, body, languageOf(response.req));
  sendJson(response.status(status), localized, 'application/problem+json');
}

/** What a caller is told of an error. One that nobody expected is logged. */
export function explain(error: unknown, request: Request, log: Logger): Omit<ProblemDetails, 'title'> {
  if (error instanceof Refusal)
    return {
      status: statusOf[error.kind],
      detail: error.phrase,
      code: error.code,
      problems: error.problems,
    };
  if (error instanceof URIError)
    return {
      status: 400,
      detail: phrase(
        'The address holds a malformed percent escape.',
        'Die Adresse enthält eine fehlerhafte Prozentkodierung.',
      ),
    };
  if (error instanceof OverQuota) return { status: 413, detail: error.phrase, code: 'over_quota' };
  if (error instanceof DiskFull) return { status: 429, detail: error.phrase, code: 'disk_full' };
  if (isOutage(error)) {
    const detail = phrase(
      'The database cannot be reached. Try again; repeat a start with its Idempotency-Key.',
      'Die Datenbank ist gerade nicht erreichbar. Versuchen Sie es gleich erneut.',
    );
    return { status: 503, detail };
  }
  // The route's pattern and not the path, which for a webhook is a secret.
  const route = (request.route as { path: string } | undefined)?.path;
  const run = /\/(run_\w{1,40})(\/|$)/.exec(request.path)?.[1];
  log.error({ err: error, method: request.method, route, run }, 'A request failed.');
  if (error instanceof UnreadablePlan) return { status: 500, detail: error.phrase };
  return {
    status: 500,
    detail: phrase(
      "Stellwerk failed. The server's log has the cause.",
      'In Stellwerk ist etwas schiefgegangen. Die Ursache steht im Log des Servers.',
    ),
  };
}

export function setRetryAfter(response: Response, error: unknown): void {
  if (error instanceof TooMany || error instanceof DiskFull)
    response.set('Retry-After', String(error.retryAfterSeconds));
}

export function answerErrors(log: Logger): ErrorRequestHandler {
  // oxlint-disable-next-line no-unused-vars -- express knows an error handler by its four parameters
  return (error: unknown, request, response, _next) => {
    if (response.headersSent) {
      response.destroy();
      return;
    }
    setRetryAfter(response, error);
    const { status, detail, problems, code } = explain(error, request, log);
    sendProblem(response, status, detail, problems, code);
  };
}
