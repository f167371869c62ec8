import { phrase } from '../../../schemas/phrase.ts';
import { ToolFault } from '../../faults.ts';
import type { GuardedClient, HttpRequest } from '../client.ts';
import type { StreamedResponse } from './exchange.ts';
import { isWebAddress, locationOf, nextHop } from './redirects.ts';

export interface FetchLimits extends Pick<HttpRequest, 'reservesForEvents'> {
  /** For one call, with its redirects and its body. */
  timeoutMs: number;
  /** Of the unpacked body. The default is that of every tool's answer. */
  maxBytes?: number;
}

const bodilessStatuses = [204, 205, 304];
/** Any other header could be a credential. */
const harmlessHeaders = ['accept', 'accept-encoding', 'accept-language', 'user-agent'];

export function guardedFetch(
  first: GuardedClient,
  { timeoutMs, maxBytes, reservesForEvents }: FetchLimits,
): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const { method, redirect } = request;
    // A request's own signal stops following the caller's once the request is garbage collected.
    const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    const reads = method === 'GET' || method === 'HEAD';
    const body = request.body ? Buffer.from(await request.arrayBuffer()) : undefined;
    const deadline = Date.now() + timeoutMs;
    let client = first;
    let url = new URL(request.url);
    if (!isWebAddress(url))
      throw new ToolFault(
        'refused',
        phrase('only http and https can be fetched', 'Nur Adressen mit http oder https lassen sich abrufen'),
      );
    let headers: HttpRequest['headers'] = {
      'user-agent': 'Stellwerk',
      ...Object.fromEntries(request.headers),
    };

    const aborted = (fault: unknown): never => {
      throw signal?.aborted ? signal.reason : fault;
    };
    for (let hops = 0; ; hops++) {
      signal?.throwIfAborted();
      const timeLeft = Math.max(deadline - Date.now(), 1);
      const hop = {
        method,
        url,
        headers,
        body,
        timeoutMs: timeLeft,
        reuseConnection: reads,
        reservesForEvents,
      };
      const open = await client.open(hop, signal).catch(aborted);
      const answer = await open.stream(maxBytes).catch(aborted);
      const location = locationOf(answer);
      if (!location || !reads || redirect === 'manual') {
        return responseOf(answer, hop, () => open.abandon(), aborted);
      }
      open.abandon();
      if (redirect === 'error')
        throw new ToolFault(
          'refused',
          phrase(
            'it redirects, which is not allowed here',
            'Die Adresse leitet weiter, was hier nicht erlaubt ist',
          ),
        );
      const next = nextHop(location, url, hops);
      if (next.origin !== url.origin) {
        headers = Object.fromEntries(
          Object.entries(headers).filter(([name]) => harmlessHeaders.includes(name)),
        );
      }
      client = client.after(url);
      url = next;
    }
  };
}

function responseOf(
  { status, headers, body }: StreamedResponse,
  { method, url }: HttpRequest,
  close: () => void,
  aborted: (fault: unknown) => never,
): Response {
  const bodiless = method === 'HEAD' || bodilessStatuses.includes(status);
  const known = status >= 200 && status <= 599;
  if (bodiless || !known) close();
  if (!known)
    throw new ToolFault(
      'error',
      phrase(
        `the service answered with the unknown status ${status}`,
        `Der Dienst antwortete mit dem unbekannten Status ${status}`,
      ),
    );
  const stream = () =>
    new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { done, value } = await body.next().catch(aborted);
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: close,
    });
  const pairs = Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  const response = new Response(bodiless ? null : stream(), { status, headers: pairs });
  return Object.defineProperty(response, 'url', { value: url.href });
}
