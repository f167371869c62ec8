import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import { RequestFilteringHttpAgent, RequestFilteringHttpsAgent } from 'request-filtering-agent';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { ToolFault } from '../faults.ts';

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
  async open({ method, url, headers, body, timeoutMs, reuseConnection }: HttpRequest): Promise<OpenRequest> {
    const secure = url.protocol === 'https:';
    const hostAndPort = `${url.hostname}:${url.port || (secure ? 443 : 80)}`;
    const allowed = this.allowedHosts.includes(url.hostname) || this.allowedHosts.includes(hostAndPort);
    const pool = (reuseConnection ? this.kept : this.fresh)[allowed ? 'open' : 'guarded'];
    const request = (secure ? https : http).request(url, {
      method,
      headers: { ...headers, ...(body && { 'content-length': body.length }) },
      agent: secure ? pool.https : pool.http,
    });
    // An error that comes while nobody waits shows as a destroyed socket.
    request.on('error', () => undefined);
    try {
      await connected(request, secure, AbortSignal.timeout(timeoutMs));
    } catch (error) {
      request.destroy();
      throw connectionFault(error as Error, hostAndPort);
    }
    return {
      abandon: () => request.destroy(),
      async send() {
        if (!request.socket?.writable) throw new ToolFault('busy', `${hostAndPort} closed the connection`);
        return exchange(request.end(body), timeoutMs);
      },
    };
  }
}

async function connected(request: http.ClientRequest, secure: boolean, signal: AbortSignal): Promise<void> {
  const [socket] = (await once(request, 'socket', { signal })) as [Socket];
  if (!request.reusedSocket) await once(socket, secure ? 'secureConnect' : 'connect', { signal });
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

async function exchange(request: http.ClientRequest, timeoutMs: number): Promise<HttpResponse> {
  let fault = new ToolFault('unavailable', 'the connection broke before the answer was complete');
  const timer = setTimeout(() => {
    fault = new ToolFault('timeout', `no complete answer came within ${timeoutMs / 1000} s`);
    request.destroy(fault);
  }, timeoutMs);
  try {
    const [response] = (await once(request, 'response')) as [http.IncomingMessage];
    const body = await readBody(response).catch(() => fault);
    return { status: response.statusCode ?? 0, headers: response.headers, body };
  } catch {
    throw fault;
  } finally {
    clearTimeout(timer);
  }
}

async function readBody(response: AsyncIterable<Buffer>): Promise<Buffer | ToolFault> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    size += chunk.length;
    if (size > answerBytes) {
      return new ToolFault('refused', `the answer is larger than the limit of ${describeBytes(answerBytes)}`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
