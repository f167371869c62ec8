import type { Problem } from '../schemas/problems.ts';

export interface ErrorDetails {
  /** The HTTP status, if the server refused. */
  status?: number;
  problems?: (Omit<Problem, 'message'> & { message: string })[];
  /** Whether the same request may succeed in a moment. */
  isTransient?: boolean;
  /** With status 429: how long to wait. */
  retryAfterMs?: number;
  /** The run may have started, or the event been sent. Trying again with this key makes no second one. */
  idempotencyKey?: string;
  /** An argument is wrong, and nothing was sent. */
  isWrongUsage?: boolean;
}

/** The message names cause and remedy. */
export class StellwerkError extends Error {
  override name = 'StellwerkError';

  constructor(
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }
}

export function wrongUsage(message: string): StellwerkError {
  return new StellwerkError(message, { isWrongUsage: true });
}

export function isTransient(error: unknown): error is StellwerkError & { details: { isTransient: true } } {
  return error instanceof StellwerkError && error.details.isTransient === true;
}

export function hasStatus(
  error: unknown,
  ...statuses: number[]
): error is StellwerkError & { details: { status: number } } {
  return error instanceof StellwerkError && statuses.includes(error.details.status ?? 0);
}
