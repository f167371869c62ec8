import { STATUS_CODES } from 'node:http';
import type { ErrorRequestHandler, Response } from 'express';
import type { Logger } from 'pino';
import { isOutage, Refusal } from '../domain/errors.ts';
import type { Problem, ProblemDetails } from '../schemas/problems.ts';
import { sendJson } from './bodies.ts';

const statusOf: Record<Refusal['kind'], number> = {
  malformed: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  invalid: 422,
};

export function sendProblem(response: Response, status: number, detail: string, problems?: Problem[]): void {
  if (status === 401) response.set('WWW-Authenticate', 'Bearer');
  if (status === 503) response.set('Retry-After', '2');
  const body: ProblemDetails = { title: STATUS_CODES[status] ?? 'Error', status, detail, problems };
  sendJson(response.status(status), body, 'application/problem+json');
}

export function answerErrors(log: Logger): ErrorRequestHandler {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- express knows an error handler by its four parameters
  return (error: unknown, request, response, _next) => {
    if (response.headersSent) {
      response.destroy();
    } else if (error instanceof Refusal) {
      sendProblem(response, statusOf[error.kind], error.message, error.problems);
    } else if (error instanceof URIError) {
      sendProblem(response, 400, 'The address holds a malformed percent escape.');
    } else if (isOutage(error)) {
      sendProblem(
        response,
        503,
        'The database cannot be reached. Try again; repeat a start with its Idempotency-Key.',
      );
    } else {
      log.error({ err: error, method: request.method, path: request.path }, 'A request failed.');
      sendProblem(response, 500, "Stellwerk failed. The server's log has the cause.");
    }
  };
}
