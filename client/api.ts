import type { z } from 'zod';
import { parseJson, stringifyJson } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import { pageOf, type Page } from '../schemas/paging.ts';
import type { Localized } from '../schemas/localize.ts';
import { ProblemDetails } from '../schemas/problems.ts';
import { retryAfterMs } from '../schemas/retry-after.ts';
import { StellwerkError, wrongUsage } from './errors.ts';
import type { Server } from './server.ts';

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';
type Query = Record<string, string | number | undefined>;

interface Request {
  /** Text is sent as YAML, a form as multipart, and all else as JSON. */
  body?: string | FormData | object;
  query?: Query;
  headers?: Record<string, string>;
  /** Replaces the usual time limit. */
  signal?: AbortSignal;
}

export type Answer<S extends z.ZodType> = Localized<z.output<S>>;

interface Cause {
  code?: string;
  message?: string;
}

const answerTimeoutMs = 120_000;

/** A path whose inserted parts cannot lead to another route. */
export function route(texts: TemplateStringsArray, ...parts: string[]): string {
  const odd = parts.find((part) => /^\.{0,2}$/.test(part));
  if (odd !== undefined) throw wrongUsage(`"${odd}" is neither a key nor an id.`);
  return String.raw(texts, ...parts.map(encodeURIComponent));
}

/** The HTTP API. Whatever goes wrong comes out as a `StellwerkError`. */
export class Api {
  constructor(readonly server: Server) {}

  get url(): string {
    return this.server.url;
  }

  get<S extends z.ZodType>(path: string, answer: S, request?: Request): Promise<Answer<S>> {
    return this.call('GET', path, answer, request);
  }

  async call<S extends z.ZodType>(method: Method, path: string, answer: S, request?: Request) {
    const response = await this.send(method, path, request);
    const text = await response.text().catch((error: unknown) => {
      throw this.unreachable(error);
    });
    return this.parse(answer, text);
  }

  /** Goes through the pages until it has `most` items. */
  async list<S extends z.ZodType>(path: string, item: S, request: Request = {}, most = Infinity) {
    const all: Page<Answer<S>> = { items: [], next: null };
    do {
      const limit = Math.min(limits.pageSize, most - all.items.length);
      const query = { ...request.query, limit, cursor: all.next ?? undefined };
      const page = await this.get(path, pageOf(item), { ...request, query });
      all.items.push(...page.items);
      all.next = page.next;
    } while (all.next !== null && all.items.length < most);
    return all;
  }

  async send(method: Method, path: string, { body, query = {}, headers, signal }: Request = {}) {
    const { url, credentials } = this.server;
    if ('missing' in credentials) throw new StellwerkError(credentials.missing);
    const address = new URL(`${url}/api/v1${path}`);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) address.searchParams.set(name, String(value));
    const { type, content } = encode(body);
    const response = await fetch(address, {
      method,
      body: content,
      headers: {
        Authorization: `Bearer ${credentials.key}`,
        ...(type && { 'Content-Type': type }),
        ...headers,
      },
      // A redirect would carry the body, which may hold secrets, to another host.
      redirect: 'manual',
      signal: signal ?? AbortSignal.timeout(answerTimeoutMs),
    }).catch((error: unknown) => {
      throw this.unreachable(error);
    });
    if (!response.ok) throw await this.refusal(response, credentials.source);
    return response;
  }

  parse<S extends z.ZodType>(answer: S, text: string): Answer<S> {
    const parsed = read(answer, text);
    if (parsed !== undefined) return parsed;
    throw new StellwerkError(
      `The answer from ${this.server.url} cannot be read. Check that it is a Stellwerk of the same version as this client.`,
    );
  }

  unreachable(error: unknown): StellwerkError {
    const { url, remedies } = this.server;
    // Read by shape: under jest, Node's own errors are no instances of the global Error.
    const { code, message = String(error) } = ((error as { cause?: unknown }).cause ?? error) as Cause;
    const why = code === 'ECONNREFUSED' ? 'nothing listens there' : message.trim();
    const remedy = remedies?.address ?? 'Check the address, and that it is running.';
    return new StellwerkError(`Stellwerk cannot be reached at ${url}: ${why}. ${remedy}`, {
      isTransient: true,
    });
  }

  private async refusal(response: Response, keySource: string): Promise<StellwerkError> {
    const { url, remedies } = this.server;
    const { status } = response;
    const isTransient = [502, 503, 504].includes(status);
    const refused = read(ProblemDetails, await response.text().catch(() => ''));
    if (!refused) {
      const target = response.headers.get('Location');
      const answer = target ? `redirects to ${target}` : `answered ${status}, and not as Stellwerk does`;
      return new StellwerkError(`${url} ${answer}. Check the address, and any proxy in between.`, {
        isTransient,
      });
    }
    const { detail, problems } = refused;
    if (status === 401) {
      const remedy = remedies?.key ?? 'Give a key of that server.';
      return new StellwerkError(`${url} refuses the API key from ${keySource}. ${detail} ${remedy}`, {
        status,
      });
    }
    if (status === 429)
      return new StellwerkError(detail, {
        status,
        retryAfterMs: retryAfterMs(response.headers.get('Retry-After')),
      });
    const message = problems?.length ? 'The server refused this.' : detail;
    return new StellwerkError(message, { status, problems, isTransient });
  }
}

function encode(body: Request['body']): { type?: string; content?: string | FormData } {
  if (body === undefined || body instanceof FormData) return { content: body };
  if (typeof body === 'string') return { type: 'application/yaml', content: body };
  return { type: 'application/json', content: stringifyJson(body) };
}

function read<S extends z.ZodType>(schema: S, text: string): Answer<S> | undefined {
  try {
    return schema.parse(parseJson(text)) as Answer<S>;
  } catch {
    return undefined;
  }
}
