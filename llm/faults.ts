import { APIConnectionError, APIError, APIUserAbortError } from 'openai';
import { isJsonObject, stringifyJson } from '../schemas/json.ts';
import { de, en, phrase, verbatim, PhrasedError, type Phrase } from '../schemas/phrase.ts';
import { retryAfterMs } from '../schemas/retry-after.ts';
import type { ModelFaultKind } from '../schemas/runs/faults.ts';
import type { Usage } from '../schemas/runs/messages.ts';
import { withoutSecrets } from '../schemas/secrets.ts';

export class ModelFault extends PhrasedError {
  /** The provider may have worked on the request. */
  mayBeBilled = false;
  /** The tokens that the provider reported for the failed request. */
  usage?: Usage;
  /** The HTTP status and the code of the server's error, if it sent one. */
  status?: number;
  code?: string;

  constructor(
    readonly kind: ModelFaultKind,
    message: Phrase,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** The server has answered, but has read only a part of the prompt. */
export class PromptWasCut extends ModelFault {
  override mayBeBilled = true;

  constructor(
    readTokens: number,
    override usage: Usage,
  ) {
    super(
      'too_long',
      phrase(
        `the model's server read only ${readTokens} tokens of a longer prompt, and dropped the rest. ` +
          'Raise its context length, in Ollama with OLLAMA_CONTEXT_LENGTH or num_ctx',
        `der Server des Modells hat von einem längeren Prompt nur ${readTokens.toLocaleString('de')} Token gelesen und den Rest verworfen. Erhöhen Sie seine Kontextlänge, in Ollama mit OLLAMA_CONTEXT_LENGTH oder num_ctx`,
      ),
    );
  }
}

/** The server said 200, and sent an error or something else that is no answer. */
export class ErrorInAnswer extends Error {
  constructor(
    readonly body: unknown,
    readonly usage?: Usage,
  ) {
    super('The answer holds an error.');
  }
}

const creditWords =
  /insufficient_quota|billing_error|credit_balance_exhausted|(spend|usage)_limit_exceeded|credit balance is too low|insufficient (credits|balance)|specified (\w+ )?API usage limits/i;
const contextWords =
  /context_length_exceeded|exceed_context_size|maximum (context|prompt|model) length|(exceed|longer than|greater than)[^.]{0,60}context (window|length|size|limit)|(prompt|input) is too long|input token count[^.]{0,40}exceeds|request.too.large|too large for model/i;
const keyWords = /API.key.(not.valid|invalid|expired)|valid API key/i;
const pictureWords = /(?<![a-z])(images?|vision|multi-?modal)(?![a-z])/i;
/** The model sees, and this picture is at fault. */
const badPictureWords =
  /exceed|too.(large|big|small|many)|\b(size|dimensions?|pixels|format|corrupt\w*|media.type)\b|(invalid|unsupported).(base64.)?image(?!.(input|content))|(process|decode|parse|load)\w* (the |input )?image|at most [1-9]|safety|policy/i;
const blindWords =
  /support|not (enabled|allowed|accept|an? )|unknown|unexpected|invalid|missing|cannot|at most 0|text.only|expected/i;

/** Where servers put their words: OpenRouter has the cause in `metadata.raw`, and Mistral a list in `detail`. */
function wordsOf(body: unknown, depth = 0): string[] {
  if (typeof body === 'string') return [body];
  if (depth > 5) return [];
  if (Array.isArray(body)) return body.slice(0, 5).flatMap((part) => wordsOf(part, depth + 1));
  if (!isJsonObject(body)) return [];
  const { error, message, detail, metadata, raw, loc, msg } = body;
  // Such an entry also repeats the refused input, which is left out.
  if (Array.isArray(loc) && typeof msg === 'string') return [`${stringifyJson(loc)}: ${msg}`];
  return [error, message, detail, metadata, raw].flatMap((part) => wordsOf(part, depth + 1));
}

function codesOf(body: unknown): { code?: unknown; type?: unknown } {
  const first: unknown = Array.isArray(body) ? body[0] : body;
  if (!isJsonObject(first)) return {};
  return isJsonObject(first.error) ? first.error : first;
}

/** The status that an error inside an answer stands for. */
function statusOf(code: unknown): number {
  if (typeof code === 'number') return code;
  if (typeof code !== 'string') return 500;
  if (/rate_limit|too_many_requests/.test(code)) return 429;
  return /invalid|image|policy|content_filter/.test(code) ? 400 : 500;
}

/** For an error that a server sends with any status, 200 included. */
export function faultOfBody(body: unknown, apiKey: string, response?: APIError): ModelFault {
  const { code, type } = codesOf(body);
  const status = response?.status ?? statusOf(code);
  const retryAfter = retryAfterMs(response?.headers?.get('retry-after'));
  const said = [...new Set(wordsOf(body).filter(Boolean))].join(': ');
  const silence = response
    ? phrase('no reason', 'kein Grund')
    : phrase('no answer of the model', 'keine Antwort des Modells');
  const given = said || (typeof code === 'string' ? code : undefined);
  const words = given === undefined ? silence : verbatim(withoutSecrets(given, [apiKey]).slice(0, 2000));
  const labels = [code, type].filter((label) => typeof label === 'string');
  const kind = kindOf(status, [...labels, en(words)].join(' '), retryAfter !== undefined);
  const message = phrase(
    `the model's server answered ${status}: ${en(words).slice(0, 500)}`,
    `der Server des Modells hat mit ${status} geantwortet: ${de(words).slice(0, 500)}`,
  );
  return Object.assign(new ModelFault(kind, message, retryAfter), { status, code: labels[0] });
}

// Servers agree on neither status nor code for some causes, which leaves their words.
function kindOf(status: number, words: string, hasRetryAfter: boolean): ModelFaultKind {
  if (creditWords.test(words)) return 'no_credit';
  if (contextWords.test(words) || status === 413) return 'too_long';
  if (status === 402) return hasRetryAfter ? 'overloaded' : 'no_credit';
  if (status === 408 || status === 504) return 'timeout';
  if ([409, 429, 502, 503, 529].includes(status)) return 'overloaded';
  if (status === 401 || keyWords.test(words)) return 'no_model';
  // The type of nearly every refusal is "invalid_request_error", which says nothing about the picture.
  const cause = words.replaceAll('invalid_request_error', '');
  if (pictureWords.test(cause) && badPictureWords.test(cause)) return 'refused';
  if (pictureWords.test(cause) && blindWords.test(cause)) return 'cannot_see';
  if (status === 404) return 'no_model';
  return status >= 500 ? 'error' : 'refused';
}

const cutOff = (kind: ModelFaultKind, message: Phrase) =>
  Object.assign(new ModelFault(kind, message), { mayBeBilled: true });

const brokeOff = phrase(
  "the answer of the model's server broke off",
  'die Antwort vom Server des Modells ist abgebrochen',
);

/** Whether Node's `fetch` lost a connection that it had, as opposed to getting none. */
function isLostConnection({ cause }: Error): boolean {
  const { code } = (cause as { cause?: { code?: string } } | undefined)?.cause ?? {};
  return code === 'UND_ERR_SOCKET' || code === 'ECONNRESET';
}

export const lostConnection = () => cutOff('overloaded', brokeOff);

export function faultOfError(
  error: unknown,
  { apiKey, place }: { apiKey: string; place: Phrase },
  timeoutMs: number,
): ModelFault {
  if (error instanceof Error && error.cause instanceof ModelFault) return error.cause;
  const aborted =
    error instanceof APIUserAbortError ||
    (error instanceof Error && ['AbortError', 'TimeoutError'].includes(error.name));
  if (aborted)
    return cutOff(
      'timeout',
      phrase(
        `the model did not answer within ${timeoutMs / 1000} s`,
        `das Modell hat nicht innerhalb von ${(timeoutMs / 1000).toLocaleString('de')} s geantwortet`,
      ),
    );
  if (error instanceof ErrorInAnswer) {
    const { body, usage } = error;
    return Object.assign(faultOfBody(body, apiKey), { usage, mayBeBilled: !!usage?.prompt_tokens });
  }
  if (error instanceof APIConnectionError && isLostConnection(error)) return lostConnection();
  if (error instanceof APIConnectionError)
    return new ModelFault(
      'overloaded',
      phrase(
        `the model's server at ${en(place)} cannot be reached`,
        `der Server des Modells (${de(place)}) ist nicht erreichbar`,
      ),
    );
  if (error instanceof APIError) return faultOfBody(error.error, apiKey, error as APIError);
  return cutOff('error', phrase(`${en(brokeOff)} or is not JSON`, `${de(brokeOff)} oder kein JSON`));
}
