import { APIConnectionError, APIError, APIUserAbortError } from 'openai';
import { z } from 'zod';
import { retryAfterMs } from '../schemas/retry-after.ts';
import type { ModelFaultKind } from '../schemas/runs/faults.ts';
import { withoutSecrets } from '../schemas/secrets.ts';

export class ModelFault extends Error {
  /** The provider may have worked on the request, and nobody heard how much. */
  mayBeBilled = false;

  constructor(
    readonly kind: ModelFaultKind,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

const ErrorBody = z
  .object({ code: z.unknown().optional(), type: z.unknown().optional(), message: z.string().catch('') })
  .catch({ message: '' });

const creditCodes = /insufficient_quota|billing_error|credit_balance_exhausted|(spend|usage)_limit_exceeded/;
const contextCodes = /context_length_exceeded|exceed_context_size|maximum context length/;

/** For an error that a server sends with any status, 200 included. */
export function faultOfBody(body: unknown, apiKey: string, response?: APIError): ModelFault {
  const { code, type, message } = ErrorBody.parse(body);
  const status = response?.status ?? (typeof code === 'number' ? code : 500);
  const retryAfter = retryAfterMs(response?.headers?.get('retry-after'));
  const quote = withoutSecrets(message || (response?.message ?? 'no choices'), [apiKey]).slice(0, 500);
  const kind = kindOf(status, `${String(code)} ${String(type)} ${message}`, retryAfter !== undefined);
  return new ModelFault(kind, `the model's server answered ${status}: ${quote}`, retryAfter);
}

// Servers agree on neither status nor code for some causes, which leaves their words.
function kindOf(status: number, words: string, hasRetryAfter: boolean): ModelFaultKind {
  if (creditCodes.test(words)) return 'no_credit';
  if (contextCodes.test(words) || status === 413) return 'too_long';
  if (status === 402) return hasRetryAfter ? 'overloaded' : 'no_credit';
  if (status === 408 || status === 504) return 'timeout';
  if ([409, 429, 502, 503, 529].includes(status)) return 'overloaded';
  if (/\b(images?|image_url|vision|multimodal)\b/i.test(words)) return 'cannot_see';
  if (status === 401 || status === 404) return 'no_model';
  return status >= 500 ? 'error' : 'refused';
}

const cutOff = (kind: ModelFaultKind, message: string) =>
  Object.assign(new ModelFault(kind, message), { mayBeBilled: true });

const brokeOff = "the answer of the model's server broke off";

/** Whether Node's `fetch` lost a connection that it had, as opposed to getting none. */
function isLostConnection({ cause }: Error): boolean {
  const { code } = (cause as { cause?: { code?: string } } | undefined)?.cause ?? {};
  return code === 'UND_ERR_SOCKET' || code === 'ECONNRESET';
}

export const lostConnection = () => cutOff('overloaded', brokeOff);

export function faultOfError(
  error: unknown,
  { apiKey, place }: { apiKey: string; place: string },
  timeoutMs: number,
): ModelFault {
  if (error instanceof Error && error.cause instanceof ModelFault) return error.cause;
  const aborted =
    error instanceof APIUserAbortError ||
    (error instanceof Error && ['AbortError', 'TimeoutError'].includes(error.name));
  if (aborted) return cutOff('timeout', `the model did not answer within ${timeoutMs / 1000} s`);
  if (error instanceof APIConnectionError && isLostConnection(error)) return lostConnection();
  if (error instanceof APIConnectionError)
    return new ModelFault('overloaded', `the model's server at ${place} cannot be reached`);
  if (error instanceof APIError) return faultOfBody(error.error, apiKey, error as APIError);
  return cutOff('error', `${brokeOff} or is not JSON`);
}
