import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { Service } from '../support/service.ts';
import { erpToken, useErpTools, type World } from '../support/world.ts';

export function httpToolCases(world: World): void {
  const tools = {
    get: { method: 'GET', path: '/items/{id}', readOnly: true },
    list: { method: 'GET', path: '/list', readOnly: true, timeoutSeconds: 1 },
    slow: { method: 'POST', path: '/slow', timeoutSeconds: 120 },
    form: { method: 'POST', path: '/form', body: 'form' },
  };
  useErpTools(world, tools);

  /** Also on loopback, but not among the allowed hosts. */
  let stranger: Service;
  beforeAll(async () => void (stranger = await Service.start()));
  afterAll(() => stranger.stop());

  const step = (tool: string, input: object = {}) => ({
    id: 'call',
    kind: 'action',
    tool: `erp.${tool}`,
    input,
    approval: false,
    fills: { answer: '{{ result }}' },
  });
  const call = async (tool: string, input?: object) =>
    world.api.run(await world.api.deploy({ steps: [step(tool, input)] }));

  describe('requests', () => {
    test('a path value is encoded, and the rest goes into the query', async () => {
      await call('get', { id: 'a/b?c#ü', tag: ['x y', 'z&'], none: null });
      expect(world.erp.requests[0]?.url).toBe('/items/a%2Fb%3Fc%23%C3%BC?tag=x+y&tag=z%26');
    });

    test.each(['..', '.', '../admin'])('the path value %s is refused', async (id) => {
      expect((await call('get', { id })).error?.message).toContain('cannot be "." or ".."');
      expect(world.erp.requests).toEqual([]);
    });

    test('a form body is encoded as a form', async () => {
      await call('form', { text: 'a=b&c €', count: 2 });
      expect(world.erp.requests[0]).toMatchObject({
        text: 'text=a%3Db%26c+%E2%82%AC&count=2',
        headers: { 'content-type': 'application/x-www-form-urlencoded' },
      });
    });

    test.each([
      [{ type: 'header', name: 'X-Api-Key', value: 'header-secret' }, { 'x-api-key': 'header-secret' }],
      [
        { type: 'basic', username: 'clerk', password: 'basic-secret' },
        { authorization: `Basic ${btoa('clerk:basic-secret')}` },
      ],
    ])('credentials %j are sent, and never shown', async (auth, headers) => {
      world.erp.on('/list', (request) => ({ body: request.headers }));
      const saved = await world.putErp(tools, { auth });
      const run = await call('list');
      expect(world.erp.requests[0]?.headers).toMatchObject(headers);
      const shown = JSON.stringify([
        saved,
        run,
        await world.api.ok('GET', '/integrations'),
        await world.api.ok('GET', '/tools'),
      ]);
      for (const secret of ['-secret', ...Object.values(headers)]) expect(shown).not.toContain(secret);
    });

    test('an answer in Latin-1 or with a byte order mark reads as one in UTF-8', async () => {
      const latin1 = {
        headers: { 'content-type': 'application/json; charset=ISO-8859-1' },
        text: Buffer.from('"März"', 'latin1'),
      };
      world.erp.on('/list', (_request, count) => (count === 1 ? latin1 : { text: '\uFEFF"März"' }));
      for (const run of [await call('list'), await call('list')])
        expect(run.fields.answer).toMatchObject({ value: 'März' });
    });
  });

  describe('the guard', () => {
    test.each(['127.0.0.1', 'localhost'])('a private host (%s) is refused, with the remedy', async (host) => {
      await world.putErp(tools, { baseUrl: stranger.url.replace('127.0.0.1', host) });
      expect((await call('form')).error?.message).toMatch(/private address.*STELLWERK_ALLOW_HOSTS/);
      expect(stranger.requests).toEqual([]);
    });

    test('a read follows a redirect, but not to a private host', async () => {
      const { erp } = world;
      erp.on('/list', (_request, count) => ({
        status: 302,
        headers: { location: count === 1 ? '/moved' : `${stranger.url}/inside` },
      }));
      expect((await call('list')).status).toBe('completed');
      expect(erp.received('/moved')[0]?.headers.authorization).toBe(`Bearer ${erpToken}`);
      expect((await call('list')).error?.message).toContain('private address');
      expect(stranger.requests).toEqual([]);
    });
  });

  describe('a service in trouble', () => {
    test('a read that times out backs off, and waits for a person when patience runs out', async () => {
      const { api, erp } = world;
      erp.on('/list', () => 'hold');
      const run = await call('list');
      expect(run.interruption).toEqual({
        id: expect.any(String),
        reason: 'timeout',
        message: expect.stringContaining('stopped trying'),
      });
      erp.reset();
      expect((await api.ok('POST', `/runs/${run.id}/resume?wait=60`)).status).toBe('completed');
    });

    test('a write that never connected is tried again, and is in no doubt', async () => {
      const { api, erp } = world;
      const port = Number(new URL(erp.url).port);
      const key = await api.deploy({ steps: [step('form')] });
      await erp.stop();
      const run = await api.run(key);
      world.erp = await Service.start(port);
      expect(run.interruption).toMatchObject({
        reason: 'overloaded',
        message: expect.stringContaining('ECONNREFUSED'),
      });
      expect((await api.ok('POST', `/runs/${run.id}/resume?wait=60`)).status).toBe('completed');
      expect(world.erp.requests).toHaveLength(1);
    });

    test('a tool that may be slow runs as a regular activity', async () => {
      const run = await call('slow');
      expect(run.status).toBe('completed');
      expect(await world.instance.history(run)).toContain('ACTIVITY_TASK_SCHEDULED');
    });

    test('many calls that hang on one host leave room for other runs', async () => {
      const { api, erp } = world;
      const releases: (() => void)[] = [];
      erp.on('/form', () => new Promise((resolve) => releases.push(() => resolve({}))));
      const [hanging, quick] = [
        await api.deploy({ steps: [step('form')] }),
        await api.deploy({ steps: [step('list')] }),
      ];
      const runs = await Promise.all(Array.from({ length: 30 }, () => api.start(hanging)));
      await eventually('all calls', () => releases.length === 30);
      expect((await api.run(quick)).status).toBe('completed');
      for (const release of releases) release();
      for (const run of runs) expect((await api.rested(run)).status).toBe('completed');
      expect(erp.received('/form')).toHaveLength(30);
    });
  });
}
