import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { createServer, type AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { GuardedClient } from '../../tools/http/client.ts';
import { OwnServers } from '../../tools/http/guard/own-servers.ts';
import { Service } from '../support/service.ts';

// Every address in this file is that of a server which it starts.
let home: Service, other: Service, forbidden: Service;
let client: GuardedClient;
let get: typeof fetch;

beforeAll(async () => {
  [home, other, forbidden] = await Promise.all([Service.start(), Service.start(), Service.start()]);
  client = new GuardedClient([home.host, other.host]);
  get = client.fetcher({ timeoutMs: 30_000, maxBytes: 1024 * 1024 });
});
beforeEach(() => [home, other, forbidden].forEach((service) => service.reset()));
afterAll(() => Promise.all([home, other, forbidden].map((service) => service.stop())));

const portOf = (service: Service) => Number(new URL(service.url).port);
const redirect = (location: string, status = 302) => ({ status, headers: { location } });
const isPrivate = {
  kind: 'refused',
  message: expect.stringMatching(/private address.*STELLWERK_ALLOW_HOSTS/),
};

function endless(path: string): Promise<ServerResponse> {
  return new Promise((resolve) =>
    home.on(path, (_request, _count, response) => {
      response.write('first');
      resolve(response);
      return 'hold';
    }),
  );
}

test.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
  'a private server is refused as %s, directly and after a redirect',
  async (host) => {
    const url = `http://${host}:${portOf(forbidden)}/`;
    home.on('/away', () => redirect(url));
    await expect(get(url)).rejects.toMatchObject(isPrivate);
    await expect(get(`${home.url}/away`)).rejects.toMatchObject(isPrivate);
    expect(forbidden.requests).toEqual([]);
  },
);

test.each(['127.0.0.1', 'LocalHost', '2130706433', '::ffff:127.0.0.1'])('a socket to %s is refused', (host) =>
  expect(client.connect(host, portOf(forbidden), 30_000)).rejects.toMatchObject(isPrivate),
);

test.each([
  ['127.0.0.1', '127.0.0.1'],
  ['127.0.0.1', 'localhost'],
  ['127.0.0.1', '[::ffff:7f00:1]'],
  ['localhost', '127.0.0.1'],
  ['0.0.0.0', 'localhost'],
])('an own server on %s is refused as %s, though that host is allowed', async (listening, name) => {
  const port = portOf(forbidden);
  const ownServers = new OwnServers([{ host: listening, port }]);
  const guarded = new GuardedClient([name, home.host], { ownServers });
  const send = guarded.fetcher({ timeoutMs: 30_000 });
  const isOwn = { kind: 'refused', message: expect.stringContaining("Stellwerk's own servers") };
  home.on('/away', () => redirect(`http://${name}:${port}/`));
  await expect(send(`${home.url}/away`)).rejects.toMatchObject(isOwn);
  await expect(send(`https://${name}:${port}/`)).rejects.toMatchObject(isOwn);
  const eager = { method: 'POST', body: 'a', headers: { expect: '100-continue' } };
  await expect(send(`http://${name}:${port}/`, eager)).rejects.toMatchObject(isOwn);
  await expect(guarded.connect(name.replace(/[[\]]/g, ''), port, 30_000)).rejects.toMatchObject(isOwn);
  expect(forbidden.requests).toEqual([]);
});

test('an address that a host outside the allowance names is treated like one that a model chose', async () => {
  const guarded = new GuardedClient([home.host], { web: new GuardedClient([other.host]) });
  const after = (url: string) => guarded.after(new URL(url)).fetcher({ timeoutMs: 30_000 });
  await expect(after(other.url)(home.url)).rejects.toMatchObject(isPrivate);
  expect(home.requests).toEqual([]);
  expect((await after(home.url)(home.url)).status).toBe(200);
});

test('a socket to an allowed host carries bytes both ways', async () => {
  const socket = await client.connect('127.0.0.1', portOf(home), 30_000);
  socket.write('GET /plain HTTP/1.0\r\n\r\n');
  expect(await text(socket)).toContain('{"id":"R-1"}');
});

test('headers follow a redirect within the origin, and never to another or back from it', async () => {
  home.on('/a', () => redirect('/b'));
  home.on('/b', () => redirect(`${other.url}/c`, 307));
  other.on('/c', () => redirect(`${home.url}/d`));
  const headers = { authorization: 'Bearer secret', 'x-key': 'secret', accept: 'text/html' };
  const response = await get(`${home.url}/a`, { headers });
  expect([response.url, await response.json()]).toEqual([`${home.url}/d`, { id: 'R-1' }]);
  expect(home.received('/b')[0]?.headers).toMatchObject(headers);
  for (const request of [...other.requests, ...home.received('/d')]) {
    expect(request.headers.accept).toBe('text/html');
    expect(JSON.stringify(request.headers)).not.toContain('secret');
  }
});

test('a POST is sent once and not sent on', async () => {
  home.on('/a', () => redirect(`${other.url}/b`, 307));
  const response = await get(`${home.url}/a`, { method: 'POST', body: new URLSearchParams({ a: 'ä' }) });
  expect([response.status, home.requests.map(({ text }) => text), other.requests]).toEqual([
    307,
    ['a=%C3%A4'],
    [],
  ]);
});

test('redirects end at a loop, at another scheme and where the caller says so', async () => {
  home.on('/loop', () => redirect('/loop'));
  home.on('/data', () => redirect('data:text/plain,hello'));
  await expect(get(`${home.url}/loop`)).rejects.toThrow('more than 5 times');
  await expect(get(`${home.url}/data`)).rejects.toThrow('no web address');
  await expect(get(`${home.url}/loop`, { redirect: 'error' })).rejects.toThrow('redirects');
  expect((await get(`${home.url}/loop`, { redirect: 'manual' })).status).toBe(302);
});

test.each([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
  ['identity', (bytes: Buffer) => bytes],
])('a body in %s is limited by its unpacked size', async (encoding, pack) => {
  const answer = (size: number) => ({
    headers: { 'content-encoding': encoding },
    text: pack(Buffer.alloc(size, 'a')),
  });
  home.on('/fits', () => answer(1024 * 1024));
  home.on('/large', () => answer(1024 * 1024 + 1));
  expect(await (await get(`${home.url}/fits`)).text()).toBe('a'.repeat(1024 * 1024));
  await expect((await get(`${home.url}/large`)).text()).rejects.toThrow('larger than the limit of 1 MiB');
});

test('a body can be read while it arrives, and cancelling it closes the connection', async () => {
  const served = endless('/events');
  const reader = (await get(`${home.url}/events`)).body!.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe('first');
  await Promise.all([once(await served, 'close'), reader.cancel()]);
});

test('a body that never ends fails by the time limit, by a signal or when it breaks off', async () => {
  const url = `${home.url}/events`;
  void endless('/events');
  const hasty = client.fetcher({ timeoutMs: 500 });
  await expect(hasty(url).then((response) => response.text())).rejects.toMatchObject({ kind: 'timeout' });

  const controller = new AbortController();
  const aborted = (await get(url, { signal: controller.signal })).text();
  controller.abort(new Error('no longer needed'));
  await expect(aborted).rejects.toThrow('no longer needed');

  const served = endless('/events');
  const broken = (await get(url)).text();
  (await served).destroy();
  await expect(broken).rejects.toMatchObject({ kind: 'unavailable' });
});

test('an answer without a body has none', async () => {
  home.on('/none', () => ({ status: 204, text: '' }));
  expect((await get(`${home.url}/none`, { method: 'DELETE' })).body).toBeNull();
});

test('a server that accepts and never begins TLS fails as unreachable, by the time limit', async () => {
  const silent = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const host = `127.0.0.1:${(silent.address() as AddressInfo).port}`;
  const hasty = new GuardedClient([host]).fetcher({ timeoutMs: 300 });
  await expect(hasty(`https://${host}/`)).rejects.toMatchObject({
    kind: 'busy',
    message: `could not connect to ${host} (timeout)`,
  });
  await once(silent.close(), 'close');
});
