import { setTimeout as sleep } from 'node:timers/promises';
import {
  PROTOCOL_VERSION_META_KEY,
  SdkErrorCode,
  SdkHttpError,
  type JSONRPCMessage,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { isJsonObject, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { faultOfStatus } from '../http/answers.ts';
import type { GuardedClient } from '../http/client.ts';
import type { StreamedResponse } from '../http/guard/exchange.ts';
import { messagesIn, textOf, type StreamPosition } from './replies.ts';

export interface McpTarget {
  http: GuardedClient;
  url: URL;
  headers: Record<string, string>;
  secrets: string[];
  /** For all that comes before a call, and again for the call. */
  timeoutMs: number;
}

/** A request that is connected and not yet sent. */
export interface HeldRequest {
  /** Gives the server's JSON-RPC response as it is. */
  send(): Promise<JsonObject>;
}

const retryMs = { usual: 500, least: 50 };
const farewellMs = 5000;

/**
 * Streamable HTTP through the guarded client. The library's own transport cannot connect ahead of a send,
 * sends a request again after a redirect, and rounds long integers.
 */
export class GuardedTransport implements Transport {
  readonly hasPerRequestStream = true;
  sessionId?: string;
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  /** Why the last message failed, since the library wraps or swallows it. */
  fault?: ToolFault;

  private protocolVersion?: string;
  private deadline: number;
  private holder?: (request: Promise<HeldRequest>) => void;
  private readonly closing = new AbortController();

  constructor(private readonly target: McpTarget) {
    this.deadline = Date.now() + target.timeoutMs;
  }

  start(): Promise<void> {
    return Promise.resolve();
  }

  setProtocolVersion(version: string): void {
    this.protocolVersion = version;
  }

  /** Takes over the request that `compose` has the library make. It never hears the answer, so it never resends. */
  hold(compose: () => Promise<unknown>): Promise<HeldRequest> {
    return new Promise((resolve, reject) => {
      this.holder = resolve;
      compose().catch((error: unknown) => {
        const cause = (error as Error).message.slice(0, 500);
        const words = phrase(
          `no request can be made of it: ${cause}`,
          `Daraus lässt sich keine Anfrage bilden: ${cause}`,
        );
        reject(new ToolFault('refused', words));
      });
    });
  }

  /** Gives the call its own time. */
  restartClock(): void {
    this.deadline = Date.now() + this.target.timeoutMs;
  }

  async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const outgoing = message as unknown as JsonObject;
    const isRequest = 'method' in message && 'id' in message;
    const { holder } = this;
    if (holder && isRequest) {
      this.holder = undefined;
      holder(this.prepare(outgoing, options?.headers));
      return;
    }
    this.fault = undefined;
    try {
      const response = await (await this.connect(outgoing, options?.headers)).stream();
      if (!isSuccess(response)) await this.failForLibrary(response);
      if (outgoing.method === 'initialize') this.sessionId = response.headers['mcp-session-id']?.toString();
      if (isRequest) this.deliver(await this.replyIn(response, outgoing));
      else await textOf(response, []);
    } catch (error) {
      if (error instanceof ToolFault) this.fault = error;
      throw error;
    }
  }

  close(): Promise<void> {
    if (this.closing.signal.aborted) return Promise.resolve();
    this.closing.abort();
    this.onclose?.();
    if (this.sessionId) {
      const request = { ...this.request('DELETE', {}), timeoutMs: farewellMs };
      // A session that is not ended expires.
      this.target.http
        .open(request)
        .then((open) => open.send())
        .catch(() => undefined);
    }
    return Promise.resolve();
  }

  private async prepare(
    message: JsonObject,
    headers?: Readonly<Record<string, string>>,
  ): Promise<HeldRequest> {
    const open = await this.connect(message, headers);
    return {
      send: async () => {
        const response = await open.stream();
        if (isSuccess(response)) return this.replyIn(response, message);
        throw this.faultOf(response, await textOf(response, this.target.secrets).catch(() => ''));
      },
    };
  }

  private connect(message: JsonObject, headers: Readonly<Record<string, string>> = {}) {
    const request = this.request('POST', {
      ...headers,
      ...routingHeadersOf(message),
      'content-type': 'application/json',
    });
    const timeoutMs = message.method === 'tools/call' ? this.target.timeoutMs : request.timeoutMs;
    return this.target.http.open(
      { ...request, timeoutMs, body: Buffer.from(stringifyJson(message)) },
      this.closing.signal,
    );
  }

  private request(method: string, headers: Record<string, string>) {
    return {
      method,
      url: this.target.url,
      headers: {
        accept: 'application/json, text/event-stream',
        'user-agent': 'Stellwerk',
        ...(this.sessionId && { 'mcp-session-id': this.sessionId }),
        ...(this.protocolVersion && { 'mcp-protocol-version': this.protocolVersion }),
        ...headers,
        ...this.target.headers,
      },
      timeoutMs: Math.max(this.deadline - Date.now(), 1),
      reuseConnection: false,
    };
  }

  /** The server has taken the request, so no fault from here says that it did nothing. */
  private async replyIn(first: StreamedResponse, { id }: JsonObject): Promise<JsonObject> {
    const position: StreamPosition = { retryMs: retryMs.usual };
    let fault = new ToolFault(
      'unavailable',
      phrase('the connection ended before the answer came', 'Die Verbindung endete, bevor die Antwort kam'),
    );
    for (
      let response: StreamedResponse | undefined = first;
      response;
      response = await this.resume(position)
    ) {
      try {
        for await (const message of messagesIn(response, this.target.secrets, position)) {
          if (message.method !== undefined) this.deliver(message);
          else if (message.id === id || (message.id === null && message.error))
            return { ...message, id: id ?? null };
        }
      } catch (error) {
        if (!(error instanceof ToolFault)) throw error;
        if (error.kind === 'refused' || error.kind === 'error') throw new ToolFault('error', error.phrase);
        fault = error;
      }
    }
    throw fault;
  }

  /** Asks an older server for the rest of a stream. That repeats no request. */
  private async resume({
    lastEventId,
    retryMs: asked,
  }: StreamPosition): Promise<StreamedResponse | undefined> {
    const pauseMs = Math.max(asked, retryMs.least);
    if (!lastEventId || Date.now() + pauseMs >= this.deadline) return undefined;
    try {
      await sleep(pauseMs, undefined, { signal: this.closing.signal });
      const open = await this.target.http.open(
        this.request('GET', { 'last-event-id': lastEventId }),
        this.closing.signal,
      );
      const response = await open.stream();
      return isSuccess(response) ? response : undefined;
    } catch {
      return undefined;
    }
  }

  private deliver(message: JsonObject): void {
    this.onmessage?.(message as unknown as JSONRPCMessage);
  }

  /** By the status and the text, the library tells an older server from a failure. */
  private async failForLibrary(response: StreamedResponse): Promise<never> {
    const text = await textOf(response, this.target.secrets);
    this.fault = this.faultOf(response, text);
    throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, this.fault.message, {
      status: response.status,
      text,
    });
  }

  private faultOf(response: StreamedResponse, text: string): ToolFault {
    const { status, headers } = response;
    // The protocol says 404, and many servers answer 400.
    if (this.sessionId && (status === 404 || (status === 400 && /session/i.test(text)))) {
      return new ToolFault(
        'busy',
        phrase('its session has expired', 'Die Sitzung beim Server ist abgelaufen'),
      );
    }
    const fault = faultOfStatus(response, text);
    if (status === 401) return new ToolFault('unauthorized', fault.phrase);
    if ([404, 405].includes(status) && /\/sse\/?$/.test(this.target.url.pathname))
      return new ToolFault(
        'refused',
        phrase(
          `it answered ${status}. The retired HTTP+SSE transport is not spoken: try its /mcp address`,
          `Der Server antwortete mit ${status}. Der veraltete Transport HTTP+SSE wird nicht unterstützt: Versuchen Sie seine Adresse mit /mcp`,
        ),
      );
    return headers.location && status < 400
      ? new ToolFault(
          'error',
          phrase(
            `it redirects to ${headers.location.split('?')[0] ?? ''}, and no redirect is followed`,
            `Der Server leitet zu ${headers.location.split('?')[0] ?? ''} weiter, und Weiterleitungen werden nicht verfolgt`,
          ),
        )
      : fault;
  }
}

const isSuccess = ({ status }: StreamedResponse) => status >= 200 && status < 300;

/** The newer protocol repeats parts of a request in headers, for proxies. */
function routingHeadersOf({ method, params }: JsonObject): Record<string, string> {
  const { _meta: meta, name } = isJsonObject(params) ? params : {};
  const version = isJsonObject(meta) ? meta[PROTOCOL_VERSION_META_KEY] : undefined;
  if (typeof version !== 'string' || typeof method !== 'string') return {};
  const encoded = (text: string) =>
    /^(?!=\?)[!-~]([ -~]*[!-~])?$/.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
  return {
    'mcp-protocol-version': version,
    'mcp-method': method,
    ...(typeof name === 'string' && { 'mcp-name': encoded(name) }),
  };
}
