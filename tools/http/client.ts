import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { isIPv6, type Socket } from 'node:net';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';
import { limits } from '../../schemas/limits.ts';
import { ToolFault } from '../faults.ts';
import { exchange, type StreamedResponse } from './guard/exchange.ts';
import { guardedFetch, type FetchLimits } from './guard/fetch.ts';

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: Buffer;
  timeoutMs: number;
  /** Only for reads. A kept connection can be closed under a request, which would put a write in doubt. */
  reuseConnection: boolean;
}

export interface HttpResponse {
  status: number;
  headers: http.IncomingHttpHeaders;
  /** A fault here does not undo the status: a 2xx has been received. */
  body: Buffer | ToolFault;
}

interface OpenRequest {
  send(): Promise<HttpResponse>;
  /** Instead of `send`, for a body that is used while it arrives. */
  stream(maxBytes?: number): Promise<StreamedResponse>;
  abandon(): void;
}

/** Half of what a value may hold, since a body grows when it is stored as JSON text. */
const answerBytes = limits.valueBytes / 2;

function agents(keepAlive: boolean) {
  const options = { keepAlive, timeout: keepAlive ? 4000 : undefined };
  return {
    open: { http: new http.Agent(options), https: new https.Agent(options) },
    guarded: { http: new RequestFilteringHttpAgent(options), https: new RequestFilteringHttpsAgent(options) },
  };
}

/** The one way out for tools. It refuses private addresses, after DNS, unless their host is allowed. */
export class GuardedClient {
  private readonly fresh = agents(false);
  private readonly kept = agents(true);

  /** @param allowedHosts Each `host` or `host:port`, in lower case. */
  constructor(private readonly allowedHosts: readonly string[]) {}

  /** Connects and sends nothing yet, so every fault that it throws means that the service did nothing. */
  async open(
    { method, url, headers, body, timeoutMs, reuseConnection }: HttpRequest,
    signal?: AbortSignal,
  ): Promise<OpenRequest> {
    const secure = url.protocol === 'https:';
    const port = Number(url.port || (secure ? 443 : 80));
    const hostAndPort = `${url.hostname}:${port}`;
    const pool = (reuseConnection ? this.kept : this.fresh)[this.access(url.hostname, port)];
    const request = (secure ? https : http).request(url, {
      method,
      headers: { ...headers, ...(body && { 'content-length': body.length }) },
      agent: secure ? pool.https : pool.http,
      signal,
    });
    // An error that comes while nobody waits shows as a destroyed socket.
    request.on('error', () => undefined);
    try {
      await connected(request, secure, timeoutMs);
    } catch (error) {
      request.destroy();
      throw connectionFault(error as Error, hostAndPort);
    }
    async function stream(maxBytes = answerBytes): Promise<StreamedResponse> {
      if (!request.socket?.writable) throw new ToolFault('busy', `${hostAndPort} closed the connection`);
      return exchange(request.end(body), timeoutMs, maxBytes);
    }
    return {
      abandon: () => request.destroy(),
      stream,
      async send() {
        const response = await stream();
        return {
          ...response,
          body: await joined(response.body).catch((fault: unknown) => fault as ToolFault),
        };
      },
    };
  }

  /**
   * A `fetch` for libraries that take one. It and its bodies fail with a `ToolFault`, or with the reason of
   * the caller's signal. Only GET and HEAD follow redirects: any other request may have taken effect.
   */
  fetcher(fetchLimits: FetchLimits): typeof fetch {
    return guardedFetch(this, fetchLimits);
  }

  /** A TCP connection for another protocol, on which nothing has been sent. TLS is the caller's job. */
  async connect(host: string, port: number, timeoutMs: number): Promise<Socket> {
    const name = isIPv6(host) ? `[${host}]` : host.toLowerCase();
    const agent = this.fresh[this.access(name, port)].http;
    const socket = agent.createConnection({ host, port }) as Socket;
    socket.on('error', () => undefined);
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(timeoutMs) });
      return socket;
    } catch (error) {
      socket.destroy();
      throw connectionFault(error as Error, `${name}:${port}`);
    }
  }

  private access(host: string, port: number): 'open' | 'guarded' {
    return [host, `${host}:${port}`].some((name) => this.allowedHosts.includes(name)) ? 'open' : 'guarded';
  }
}

function connected(request: http.ClientRequest, secure: boolean, timeoutMs: number): Promise<void> {
  let timer: NodeJS.Timeout;
  return new Promise<void>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error('timeout')), timeoutMs);
    request.once('error', reject).once('socket', (socket) => {
      if (request.reusedSocket) resolve();
      else socket.once(secure ? 'secureConnect' : 'connect', resolve);
    });
  }).finally(() => clearTimeout(timer));
}

/** Not the `buffer` of node:stream/consumers, which goes through a Blob and costs as much as a request. */
async function joined(body: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks = [];
  for await (const chunk of body) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function connectionFault(error: NodeJS.ErrnoException, hostAndPort: string): ToolFault {
  // request-filtering-agent's errors have neither a class nor a code.
  if (error.code === undefined && error.message.includes('is not allowed')) {
    const remedy = `To allow it, add ${hostAndPort} to STELLWERK_ALLOW_HOSTS and restart Stellwerk`;
    return new ToolFault('refused', `${hostAndPort} is a private address. ${remedy}`);
  }
  const cause = error.name === 'AbortError' ? 'timeout' : (error.code ?? error.message);
  return new ToolFault('busy', `could not connect to ${hostAndPort} (${cause})`);
}
