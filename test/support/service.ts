import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface Received {
  method: string;
  /** With its query. */
  url: string;
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  text: string;
  /** Undefined unless the body is JSON. */
  json: Record<string, unknown> | undefined;
}

export type Answer =
  | { status?: number; headers?: Record<string, string>; body?: unknown; text?: string | Buffer }
  /** Breaks the connection. */
  | 'drop'
  /** Never answers, or leaves `response` to the handler. */
  | 'hold';

type Handler = (request: Received, count: number, response: ServerResponse) => Answer | Promise<Answer>;

/** An outside service that records what it gets. By default it answers `{ id: "R-<count>" }`. */
export class ScriptedService {
  readonly requests: Received[] = [];
  private readonly handlers = new Map<string, Handler>();

  /** The address of a service that is reached without a network. */
  get url(): string {
    return 'https://service.example.com';
  }

  /** `count` is 1 for the first request to this path. */
  on(path: string, handler: Handler): void {
    this.handlers.set(path, handler);
  }

  received(path: string): Received[] {
    return this.requests.filter((request) => request.path === path);
  }

  reset(): void {
    this.requests.length = 0;
    this.handlers.clear();
  }

  /** @param response Only a service on loopback has one to pass to its handlers. */
  async answer(
    { method, url, headers, bytes }: Pick<Received, 'method' | 'url' | 'headers' | 'bytes'>,
    response?: ServerResponse,
  ): Promise<Answer> {
    const { pathname: path, searchParams } = new URL(url, 'http://localhost');
    const text = bytes.toString();
    const json = headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
    const query = Object.fromEntries(searchParams);
    const received = { method, url, path, query, headers, bytes, text, json };
    this.requests.push(received);
    const count = this.received(path).length;
    return (await this.handlers.get(path)?.(received, count, response!)) ?? { body: { id: `R-${count}` } };
  }
}

/** A scripted service on loopback. */
export class Service extends ScriptedService {
  private readonly server = createServer(async (request, response) => {
    const bytes = await buffer(request).catch(() => undefined);
    if (!bytes) return;
    const { method = '', url = '', headers } = request;
    const answer = await this.answer({ method, url, headers, bytes }, response);
    if (answer === 'drop') response.destroy();
    if (typeof answer === 'string') return;
    response.writeHead(answer.status ?? 200, { 'content-type': 'application/json', ...answer.headers });
    response.end(answer.text ?? JSON.stringify(answer.body ?? {}));
  });

  static async start(port = 0): Promise<Service> {
    const service = new Service();
    await once(service.server.listen(port, '127.0.0.1'), 'listening');
    return service;
  }

  get host(): string {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  override get url(): string {
    return `http://${this.host}`;
  }

  async stop(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }
}
