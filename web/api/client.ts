import type { z } from 'zod';
import { parseJson, stringifyJson } from '../../schemas/json.ts';
import { ProblemDetails, type Problem } from '../../schemas/problems.ts';
import { language, read, t } from '../ui/language.ts';
import { currentWorkspace } from './workspace.ts';

type Method = 'GET' | 'POST' | 'PUT' | 'DELETE';
export type Query = Record<string, string | number | boolean | undefined>;

export interface Request {
  /** Text is sent as YAML, a form as multipart, and all else as JSON. */
  body?: string | FormData | object;
  query?: Query;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export class ApiError extends Error {
  /** @param status 0 if the server was not reached. */
  constructor(
    readonly status: number,
    message: string,
    readonly problems: Problem[] = [],
    readonly code?: string,
  ) {
    super(message);
  }

  get isTransient(): boolean {
    return [0, 502, 503, 504].includes(this.status);
  }
}

/** A path whose inserted parts cannot lead to another route. */
export function path(texts: TemplateStringsArray, ...parts: (string | number)[]): string {
  return String.raw(
    texts,
    ...parts.map((part) => encodeURIComponent(String(part).replace(/^\.{0,2}$/, '_'))),
  );
}

function encode(body: Request['body']): { type?: string; content?: string | FormData } {
  if (body === undefined || body instanceof FormData) return { content: body };
  if (typeof body === 'string') return { type: 'application/yaml', content: body };
  return { type: 'application/json', content: stringifyJson(body) };
}

async function errorOf(response: Response): Promise<ApiError> {
  const details = ProblemDetails.safeParse(await response.json().catch(() => undefined)).data;
  const unexplained = t(
    `The server answered ${response.status}.`,
    `Der Server hat mit ${response.status} geantwortet.`,
  );
  const { detail, code, problems } = details ?? {};
  return new ApiError(response.status, detail ? read(detail) : unexplained, problems, code);
}

/** Throws an `ApiError` unless the answer is a success. */
export async function send(
  method: Method,
  route: string,
  { body, query = {}, headers, signal }: Request = {},
): Promise<Response> {
  const address = new URL(`/api/v1${route}`, location.href);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined) address.searchParams.set(name, String(value));
  const { type, content } = encode(body);
  const workspace = currentWorkspace();
  const response = await fetch(address, {
    method,
    signal,
    body: content,
    headers: {
      'Accept-Language': language,
      ...(type && { 'Content-Type': type }),
      ...(workspace && { 'Stellwerk-Workspace': workspace }),
      ...headers,
    },
  }).catch(() => {
    signal?.throwIfAborted();
    throw new ApiError(0, t('Stellwerk cannot be reached.', 'Stellwerk ist nicht erreichbar.'));
  });
  if (response.ok) return response;
  throw await errorOf(response);
}

export async function call<S extends z.ZodType>(
  method: Method,
  route: string,
  answer: S,
  request?: Request,
): Promise<z.output<S>> {
  return answer.parse(parseJson(await (await send(method, route, request)).text()));
}
