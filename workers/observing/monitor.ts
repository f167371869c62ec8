import type { RequestListener, ServerResponse } from 'node:http';
import type { Registry } from 'prom-client';

function answer(response: ServerResponse, status: number, text: string, type = 'text/plain'): void {
  response.writeHead(status, { 'Content-Type': type }).end(text);
}

/** What the operator's own port serves, in every role. */
export function monitor(registry: Registry, unreachable: () => Promise<string[]>): RequestListener {
  const serve = async (path: string | undefined, response: ServerResponse) => {
    if (path === '/healthz') answer(response, 200, 'alive\n');
    else if (path === '/metrics') answer(response, 200, await registry.metrics(), registry.contentType);
    else if (path === '/readyz') {
      const down = await unreachable();
      if (down.length) answer(response, 503, `${down.join(' and ')} cannot be reached.\n`);
      else answer(response, 200, 'ready\n');
    } else answer(response, 404, 'This port serves /healthz, /readyz and /metrics.\n');
  };
  return ({ url }, response) => void serve(url?.split('?')[0], response).catch(() => response.destroy());
}
