import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { NewConnections } from '../capacity/new-connections.ts';
import { SetupError } from './embedded/errors.ts';
import type { Settings } from './settings.ts';

export interface Listener {
  serve(app: RequestListener): void;
  close(): Promise<void>;
}

const closingGraceMs = 5000;

const whileStarting: RequestListener = (request, response) => {
  const starting = { title: 'Service Unavailable', status: 503, detail: 'Stellwerk is starting.' };
  if (request.url === '/healthz')
    response.writeHead(200, { 'Content-Type': 'application/json' }).end('{"status":"alive"}');
  else
    response
      .writeHead(503, { 'Content-Type': 'application/problem+json', 'Retry-After': '2' })
      .end(JSON.stringify(starting));
};

/** Takes the port early, so that a clash is reported at once. `prefix` is that of its variables. */
export async function listen(
  { HOST, PORT }: Pick<Settings, 'HOST' | 'PORT'>,
  prefix = '',
): Promise<Listener> {
  let handler = whileStarting;
  const connections = new NewConnections();
  // Longer than a client or proxy keeps an idle connection, so that we never close one under a request.
  const server = createServer({ keepAliveTimeout: 75_000 }, (request, response) =>
    connections.whenAllAreTaken(() => handler(request, response)),
  ).on('connection', () => connections.note());
  await once(server.listen(PORT, HOST), 'listening').catch((error: unknown) => {
    const { code } = error as NodeJS.ErrnoException;
    throw new SetupError(
      code === 'EADDRINUSE'
        ? `Port ${PORT} on ${HOST} is already in use. Stop the program that holds it, or set ${prefix}PORT to a free one.`
        : `Cannot listen on ${HOST}, port ${PORT} (${String(code)}). Set ${prefix}HOST to an address of this machine and ${prefix}PORT to one above 1023.`,
    );
  });
  return {
    serve: (app) => void (handler = app),
    async close() {
      const idle = setInterval(() => server.closeIdleConnections(), 50);
      const force = setTimeout(() => server.closeAllConnections(), closingGraceMs);
      await once(server.close(), 'close');
      clearInterval(idle);
      clearTimeout(force);
    },
  };
}
