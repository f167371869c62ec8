import { buffer } from 'node:stream/consumers';
import type { z } from 'zod';
import { checkShape } from '../../schemas/check.ts';
import { parseForeignJson, stringifyJson, type Json } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { withoutSecrets } from '../../schemas/secrets.ts';
import { AnswerLost, ToolFault } from '../faults.ts';
import type { Effect, ServiceContext } from '../service.ts';
import { faultOfStatus } from './answers.ts';
import { decodeBody, quoteBody } from './body.ts';
import type { HttpRequest, HttpResponse } from './client.ts';

type QueryValue = string | number | boolean | undefined;

export interface ApiRequest {
  /** By default GET. */
  method?: string;
  /** Below the base address. Build it with `apiPath`. */
  path: string;
  /** A list repeats its name, and undefined is left out. */
  query?: Record<string, QueryValue | QueryValue[]>;
  headers?: Record<string, string>;
  json?: unknown;
  /** Instead of `json`. */
  body?: { type: string; bytes: Buffer };
  /** Statuses that are no fault, such as 404 or 409. */
  accept?: number[];
  /** For a download. By default the client's limit for an answer. */
  maxBytes?: number;
}

export interface ApiResponse extends Pick<HttpResponse, 'status' | 'headers'> {
  bytes: Buffer;
  /** Undefined unless the body is JSON. */
  json: Json | undefined;
}

interface ApiStyle {
  /** By default the access token, as a bearer. */
  headers?: Record<string, string>;
  /** The service's own reading of an answer, a 2xx included. Undefined leaves it to the status. */
  faultOf?: (response: ApiResponse) => ToolFault | undefined;
}

/** A tagged template that keeps each value inside its segment of the path. */
export function apiPath(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  const segments = values.map(String).map((value) => {
    if (value === '' || /(^|[/\\])\.{1,2}($|[/\\])/.test(value))
      throw new ToolFault(
        'refused',
        phrase('an id cannot be empty, "." or ".."', 'Eine ID darf nicht leer, „.“ oder „..“ sein'),
      );
    return encodeURIComponent(Buffer.from(value).toString());
  });
  return String.raw(parts, ...segments);
}

/** The JSON of an answer, which must have this shape. */
export function parseAnswer<S extends z.ZodType>(shape: S, { json }: ApiResponse): z.output<S> {
  const checked = checkShape(shape, json);
  if (checked.ok) return checked.value;
  const cause =
    json === undefined
      ? phrase('it is no JSON', 'sie ist kein JSON')
      : describeProblems(checked.problems.slice(0, 3));
  throw new ToolFault(
    'error',
    phrase(
      `the service's answer is not as expected (${en(cause)})`,
      `Die Antwort des Dienstes ist anders als erwartet (${de(cause)})`,
    ),
  );
}

/** A service's JSON API, for one call. It follows no redirect, so credentials reach only the base address. */
export class JsonApi {
  constructor(
    private readonly context: ServiceContext,
    private readonly style: ApiStyle = {},
  ) {}

  /** For reads and harmless preparations. */
  async request(request: ApiRequest): Promise<ApiResponse> {
    const open = await this.context.http.open(this.encode(request, request.method === undefined));
    const received = await open.stream(request.maxBytes);
    return this.judge(request, { ...received, body: await buffer(received.body) });
  }

  async fetch<S extends z.ZodType>(shape: S, request: ApiRequest): Promise<z.output<S>> {
    return parseAnswer(shape, await this.request(request));
  }

  /** Connects for the request that takes effect. After a 2xx it is done, even if `resultOf` throws. */
  async effect(request: ApiRequest, resultOf: (response: ApiResponse) => unknown): Promise<Effect> {
    const open = await this.context.http.open(this.encode(request, false));
    return {
      abandon: () => open.abandon(),
      send: async () => {
        const received = await open.send();
        const response = this.judge(request, received);
        if (!isSuccess(response)) return resultOf(response);
        if (received.body instanceof ToolFault) throw new AnswerLost(received.body.phrase);
        try {
          return await resultOf(response);
        } catch (error) {
          throw new AnswerLost(
            error instanceof ToolFault
              ? error.phrase
              : phrase('it could not be read', 'Sie ließ sich nicht lesen'),
          );
        }
      },
    };
  }

  private encode(request: ApiRequest, reuseConnection: boolean): HttpRequest {
    const { baseUrl, account, timeoutMs } = this.context;
    const { method = 'GET', path, query = {}, headers, json } = request;
    const url = new URL(baseUrl + path);
    for (const [name, values] of Object.entries(query)) {
      for (const value of [values].flat())
        if (value !== undefined) url.searchParams.append(name, String(value));
    }
    const body =
      json === undefined
        ? request.body
        : { type: 'application/json; charset=utf-8', bytes: Buffer.from(stringifyJson(json)) };
    return {
      method,
      url,
      headers: {
        accept: 'application/json, */*;q=0.5',
        'user-agent': 'Stellwerk',
        ...(this.style.headers ??
          (account.accessToken && { authorization: `Bearer ${account.accessToken}` })),
        ...(body && { 'content-type': body.type }),
        ...headers,
      },
      body: body?.bytes,
      timeoutMs,
      reuseConnection,
    };
  }

  private judge({ accept = [] }: ApiRequest, { status, headers, body }: HttpResponse): ApiResponse {
    const bytes = body instanceof ToolFault ? Buffer.alloc(0) : body;
    const type = headers['content-type'];
    const response = { status, headers, bytes, json: jsonIn(bytes, type) };
    if (accept.includes(status)) return response;
    const fault = this.style.faultOf?.(response);
    if (fault) throw Object.assign(fault, isSuccess(response) ? {} : { status });
    if (isSuccess(response)) return response;
    const usual = faultOfStatus(
      response,
      withoutSecrets(quoteBody(bytes, type), this.context.account.secrets),
    );
    throw status === 401 ? new ToolFault('unauthorized', usual.phrase) : usual;
  }
}

const isSuccess = ({ status }: ApiResponse) => status >= 200 && status < 300;

function jsonIn(bytes: Buffer, type: string | undefined): Json | undefined {
  const text = decodeBody(bytes, type);
  try {
    return typeof text === 'string' ? parseForeignJson(text) : undefined;
  } catch {
    return undefined;
  }
}
