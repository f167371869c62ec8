import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { isIPv6, type Socket } from 'node:net';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { describeNetworkCause } from '../network-causes.ts';
import { exchange, type StreamedResponse } from './guard/exchange.ts';
import { guardedFetch, type FetchLimits } from './guard/fetch.ts';
import { OwnServers, senderHeader } from './guard/own-servers.ts';

export interface HttpRequest {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: Buffer;
  timeoutMs: number;
  /** Only for reads. A kept connection can be closed under a request, which would put a write in doubt. */
  reuseConnection: boolean;
  /** The caller keeps only a small part of an event stream, and reserves the memory for that itself. */
  reservesForEvents?: boolean;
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

interface GuardOptions {
  ownServers?: OwnServers;
  /** The client for addresses that nobody has set up. By default this one. */
  web?: GuardedClient;
  /** The variable that a refusal names as its remedy. Null for a workspace that may reach no private host. */
  setting?: string | null;
}

/**
 * The one way out for tools. It refuses private addresses, after DNS, unless their host is allowed, and
 * Stellwerk's own servers in any case. `Outbound` gives the client of a workspace.
 */
export class GuardedClient {
  private readonly fresh = agents(false);
  private readonly kept = agents(true);
  private readonly ownServers: OwnServers;
  private readonly setting: string | null;
  /** For an address that a model, a template or a page chooses. It has an allowance of its own. */
  readonly web: GuardedClient;

  /** @param allowedHosts Each `host` or `host:port`, in lower case. */
  constructor(
    private readonly allowedHosts: readonly string[],
    { ownServers = new OwnServers([]), web, setting = 'STELLWERK_ALLOW_HOSTS' }: GuardOptions = {},
  ) {
    this.ownServers = ownServers;
    this.setting = setting;
    this.web = web ?? this;
  }

  /** The client for an address that the answer from `url` names. A public server cannot lead to the allowed hosts. */
  after(url: URL): GuardedClient {
    return this.access(url.hostname, portOf(url)) === 'open' ? this : this.web;
  }

  /** Connects and sends nothing yet, so every fault that it throws means that the service did nothing. */
  async open(
    { method, url, headers, body, timeoutMs, reuseConnection, reservesForEvents }: HttpRequest,
    signal?: AbortSignal,
  ): Promise<OpenRequest> {
    const secure = url.protocol === 'https:';
    const port = portOf(url);
    const hostAndPort = `${url.hostname}:${port}`;
    const access = this.access(url.hostname, port);
    const pool = (reuseConnection ? this.kept : this.fresh)[access];
    const watch = await this.ownServers.screen(url.hostname, port);
    const sender = access === 'open' && this.ownServers.senderId;
    const request = (secure ? https : http).request(url, {
      method,
      headers: {
        ...headers,
        ...(body && { 'content-length': body.length }),
        ...(sender && { [senderHeader]: sender }),
      },
      agent: secure ? pool.https : pool.http,
      signal,
    });
    // An error that comes while nobody waits shows as a destroyed socket.
    request.on('error', () => undefined);
    request.once('socket', (socket) => {
      if (!request.reusedSocket) watch(socket);
    });
    try {
      await connected(request, secure, timeoutMs);
    } catch (error) {
      request.destroy();
      throw connectionFault(error as Error, hostAndPort, this.setting);
    }
    async function stream(maxBytes = answerBytes): Promise<StreamedResponse> {
      if (!request.socket?.writable)
        throw new ToolFault(
          'busy',
          phrase(`${hostAndPort} closed the connection`, `${hostAndPort} hat die Verbindung beendet`),
        );
      return exchange(request.end(body), { timeoutMs, maxBytes, reservesForEvents });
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
    const watch = await this.ownServers.screen(name, port);
    const socket = agent.createConnection({ host, port }) as Socket;
    watch(socket);
    socket.on('error', () => undefined);
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(timeoutMs) });
      if (socket.errored) throw socket.errored;
      return socket;
    } catch (error) {
      socket.destroy();
      throw connectionFault(error as Error, `${name}:${port}`, this.setting);
    }
  }

  private access(host: string, port: number): 'open' | 'guarded' {
    return [host, `${host}:${port}`].some((name) => this.allowedHosts.includes(name)) ? 'open' : 'guarded';
  }
}

const portOf = ({ port, protocol }: URL) => Number(port || (protocol === 'https:' ? 443 : 80));

function connected(request: http.ClientRequest, secure: boolean, timeoutMs: number): Promise<void> {
  let timer: NodeJS.Timeout;
  return new Promise<void>((resolve, reject) => {
    timer = setTimeout(() => reject(new DOMException('timeout', 'AbortError')), timeoutMs);
    request.once('error', reject).once('socket', (socket) => {
      if (request.reusedSocket) resolve();
      else
        socket.once(secure ? 'secureConnect' : 'connect', () =>
          socket.errored ? reject(socket.errored) : resolve(),
        );
    });
  }).finally(() => clearTimeout(timer));
}

/** Not the `buffer` of node:stream/consumers, which goes through a Blob and costs as much as a request. */
async function joined(body: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks = [];
  for await (const chunk of body) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function connectionFault(
  error: NodeJS.ErrnoException,
  hostAndPort: string,
  setting: string | null,
): ToolFault {
  if (error instanceof ToolFault) return error;
  // request-filtering-agent's errors have neither a class nor a code.
  if (error.code === undefined && error.message.includes('is not allowed')) {
    const remedy = setting
      ? phrase(
          `To allow it, add ${hostAndPort} to ${setting} and restart Stellwerk`,
          `Um sie zu erlauben, muss der Betreiber ${hostAndPort} in ${setting} eintragen und Stellwerk neu starten`,
        )
      : phrase(
          'Only the first workspace may reach private hosts, unless the operator sets STELLWERK_HOSTS_FOR=all',
          'Nur der erste Arbeitsbereich darf private Adressen erreichen, außer der Betreiber setzt STELLWERK_HOSTS_FOR=all',
        );
    return new ToolFault(
      'refused',
      phrase(
        `${hostAndPort} is a private address. ${en(remedy)}`,
        `${hostAndPort} ist eine private Adresse. ${de(remedy)}`,
      ),
    );
  }
  const cause = describeNetworkCause(error);
  return new ToolFault(
    'busy',
    phrase(
      `could not connect to ${hostAndPort} (${en(cause)})`,
      `Die Verbindung zu ${hostAndPort} kam nicht zustande (${de(cause)})`,
    ),
  );
}
