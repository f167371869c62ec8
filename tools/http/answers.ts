import LinkHeader from 'http-link-header';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { outlineOf } from '../../schemas/json-outline.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { retryAfterMs } from '../../schemas/retry-after.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { withoutSecrets } from '../../schemas/secrets.ts';
import { ToolFault } from '../faults.ts';
import type { SaveFile } from '../service.ts';
import { decodeBody, fileIn, quoteBody } from './body.ts';
import type { HttpResponse } from './client.ts';

const quotedCharacters = 500;

/** What reading an answer needs to know of its request. */
interface Asked {
  /** After any redirects. */
  url: URL;
  secrets: string[];
  saveFile: SaveFile;
}

type Content = Pick<ToolAnswer, 'body' | 'isJson'>;

/** Gives the answer for a 2xx, and throws the `ToolFault` that any other status means. */
export async function answerOf(
  tool: ToolContract,
  response: HttpResponse,
  asked: Asked,
): Promise<ToolAnswer> {
  const { status, headers, body } = response;
  if (status < 200 || status > 299) {
    const text = body instanceof ToolFault ? '' : quoteBody(body, headers['content-type']);
    throw faultOfStatus(response, withoutSecrets(text, asked.secrets));
  }
  const known = { origins: [tool.name], response: { status, headers: shownHeaders(response, asked) } };
  try {
    const nextPage = nextPageOf(response, asked);
    return { ...(await contentOf(response, asked)), ...known, ...(nextPage && { nextPage }) };
  } catch (error) {
    // A read can be made again. A write has been made, so nothing may hide its success.
    if (tool.readOnly) throw error;
    const lost =
      error instanceof ToolFault
        ? error.phrase
        : phrase('its file could not be stored', 'Die Datei ließ sich nicht speichern');
    return { body: '', isJson: false, ...known, lost };
  }
}

/** An answer is stored with the run, so it keeps no header that signs somebody in. */
function shownHeaders({ headers }: HttpResponse, { secrets }: Asked): JsonObject {
  const shown = Object.entries(headers).filter(([name]) => !/cookie|authorization/.test(name));
  return Object.fromEntries(shown.map(([name, value]) => [name, withoutSecrets(String(value), secrets)]));
}

async function contentOf(
  { headers, body }: HttpResponse,
  { url, secrets, saveFile }: Asked,
): Promise<Content> {
  if (body instanceof ToolFault) throw body;
  const file = fileIn(body, headers, url);
  if (file) {
    // Latin-1 has one character for each byte, so all else stays as it is.
    const quoted = secrets.filter((secret) => body.includes(secret));
    const bytes = quoted.length
      ? Buffer.from(withoutSecrets(body.toString('latin1'), quoted), 'latin1')
      : body;
    const saved = await saveFile({ ...file, name: withoutSecrets(file.name, secrets), bytes });
    return { body: stringifyJson(saved), isJson: true };
  }
  const type = headers['content-type'] ?? '';
  const decoded = decodeBody(body, type);
  if (decoded instanceof ToolFault) throw decoded;
  const text = withoutSecrets(decoded, secrets);
  const isJson = /json/i.test(type) || /^\s*[[{]/.test(text);
  const excess = isJson && excessOf(text);
  if (excess) throw excess;
  return { body: text, isJson };
}

function nextPageOf({ headers: { link } }: HttpResponse, { url, secrets }: Asked): string | undefined {
  if (link === undefined) return undefined;
  try {
    const [next] = LinkHeader.parse(String(link)).rel('next');
    return next && withoutSecrets(new URL(next.uri, url).href, secrets);
  } catch {
    // A broken header does not spoil the answer.
    return undefined;
  }
}

function excessOf(json: string): ToolFault | undefined {
  const most = limits.containersPerAnswer;
  if (json.length <= 2 * most || outlineOf(json).containers <= most) return undefined;
  return new ToolFault(
    'refused',
    phrase(
      `the answer has more than the limit of ${most.toLocaleString('en-US')} objects and lists`,
      `Die Antwort hat mehr als die erlaubten ${most.toLocaleString('de')} Objekte und Listen`,
    ),
  );
}

export function faultOfStatus({ status, headers }: Omit<HttpResponse, 'body'>, text: string): ToolFault {
  const quote = text.trim().slice(0, quotedCharacters);
  const message = phrase(
    `the service answered ${status}${quote && `: ${quote}`}`,
    `Der Dienst antwortete mit ${status}${quote && `: ${quote}`}`,
  );
  const fault = new ToolFault(kindOf(status), message, retryAfterMs(headers['retry-after']));
  return Object.assign(fault, { status });
}

function kindOf(status: number): ToolFault['kind'] {
  if (status === 429) return 'busy';
  if (status >= 400 && status < 500) return 'refused';
  return [502, 503, 504].includes(status) ? 'unavailable' : 'error';
}
