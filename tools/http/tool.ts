import type { Auth } from '../../schemas/definitions/integration.ts';
import type { HttpEndpoint, ToolContract } from '../../schemas/definitions/tools.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { ToolFault } from '../faults.ts';
import type { PreparedCall, ToolContext } from '../tool.ts';
import { answerOf } from './answers.ts';
import type { GuardedClient, HttpRequest, HttpResponse } from './client.ts';
import { encodeInput, type EncodedInput } from './encoding.ts';
import { locationOf, nextHop } from './guard/redirects.ts';
import { readPages, type Page, type PreparedPage } from './pages.ts';

const plainHeaders = { accept: 'application/json, */*;q=0.5', 'user-agent': 'Stellwerk' };

export async function prepareHttpCall(
  tool: ToolContract,
  endpoint: HttpEndpoint,
  input: JsonObject,
  context: ToolContext,
): Promise<PreparedCall> {
  const prepare = async (page: Page) => {
    const encoded = await encodeInput(endpoint, page.input, context.openFile);
    const request = page.url
      ? { method: 'GET', url: page.url, headers: encoded.headers }
      : { method: endpoint.method, ...encoded };
    return prepareRequest(tool, request, endpoint.idempotencyHeader, context);
  };
  const first = await prepare({ input });
  const { pages, baseUrl } = endpoint;
  if (!pages) return first;
  const source = { pages, baseUrl, input, first, prepare };
  return { abandon: () => first.abandon(), send: () => readPages(source, context) };
}

async function prepareRequest(
  tool: ToolContract,
  { method, url, headers, body }: EncodedInput & { method: string },
  idempotencyHeader: string | undefined,
  { http, auth, renewsToken, saveFile, idempotencyKey }: ToolContext,
): Promise<PreparedPage> {
  const credentials = credentialsOf(auth);
  const request: HttpRequest = {
    method,
    url: withKey(url, auth),
    headers: {
      ...plainHeaders,
      ...headers,
      ...credentials.headers,
      ...(body && { 'content-type': body.type }),
      ...(idempotencyHeader && idempotencyKey && { [idempotencyHeader]: idempotencyKey }),
    },
    body: body?.bytes,
    timeoutMs: tool.timeoutSeconds * 1000,
    reuseConnection: tool.readOnly,
  };
  const open = await http.open(request);
  return {
    url,
    abandon: () => open.abandon(),
    async send() {
      const first = await open.send();
      // A write is never sent on: the first request may have taken effect.
      const last = tool.readOnly ? await followRedirects(http, request, first) : { response: first, url };
      // Another origin was not given the token, so it cannot have refused it.
      const refusesToken = renewsToken && last.response.status === 401 && last.url.origin === url.origin;
      try {
        return await answerOf(tool, last.response, { url: last.url, secrets: credentials.secrets, saveFile });
      } catch (fault) {
        throw refusesToken && fault instanceof ToolFault
          ? new ToolFault('unauthorized', fault.phrase)
          : fault;
      }
    },
  };
}

/** A key that goes in the query replaces any input of its name. */
export function withKey(address: URL | string, auth: Auth): URL {
  const url = new URL(address);
  if (auth.type === 'query') url.searchParams.set(auth.name, auth.value);
  return url;
}

export function credentialsOf(auth: Auth): { headers: Record<string, string>; secrets: string[] } {
  switch (auth.type) {
    case 'none':
      return { headers: {}, secrets: [] };
    case 'bearer':
      return { headers: { authorization: `Bearer ${auth.token}` }, secrets: [auth.token] };
    case 'header':
      // The value may be a scheme and a token, of which a service quotes only the token.
      return { headers: { [auth.name]: auth.value }, secrets: [auth.value, auth.value.replace(/^\S+ /, '')] };
    case 'query':
      return { headers: {}, secrets: [auth.value] };
    case 'basic': {
      const encoded = Buffer.from(`${auth.username}:${auth.password}`).toString('base64');
      return {
        headers: { authorization: `Basic ${encoded}` },
        secrets: [encoded, auth.password || auth.username],
      };
    }
  }
}

async function followRedirects(http: GuardedClient, request: HttpRequest, response: HttpResponse, hops = 0) {
  const location = locationOf(response);
  if (!location) return { response, url: request.url };
  const url = nextHop(location, request.url, hops);
  const sameOrigin = url.origin === request.url.origin;
  const next: HttpRequest = {
    ...request,
    url,
    // Neither credentials nor a body go to another host.
    ...(!sameOrigin && { headers: plainHeaders }),
    ...((!sameOrigin || response.status < 307) && { method: 'GET', body: undefined }),
  };
  const client = http.after(request.url);
  return followRedirects(client, next, await (await client.open(next)).send(), hops + 1);
}
