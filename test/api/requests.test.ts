import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { Run } from '../../schemas/runs/run.ts';
import type { Client } from '../support/client.ts';
import { fillHistory } from '../support/history.ts';
import { cancelOpenRuns, useBareWorld, useErpTools } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';

const world = useBareWorld({ STELLWERK_PATIENCE_SECONDS: '1' });

describe('the API', () => {
  afterAll(() => cancelOpenRuns(world.api));
  useErpTools(world, { order: { method: 'POST', path: '/orders' } });

  const saying = (value: unknown, rest: object = {}) => ({
    trigger: { type: 'manual' },
    steps: [{ id: 'end', kind: 'output', value }],
    ...rest,
  });

  describe('drafts, versions and installations', () => {
    test('an unfinished draft is kept, with every problem and its line, and cannot be published or run', async () => {
      const { api } = world;
      const source = [
        'trigger: { type: manual }',
        'steps:',
        '  - id: first',
        '    kind: action',
        '    tool: erp.ordre',
        '    colour: red',
        '    next: nowhere',
        '  - { id: lonely, kind: output, value: "{{ missing }}" }',
      ].join('\n');
      const draft = await api.ok('PUT', '/workflows/unfinished', source);
      expect(
        draft.problems.map(({ path, line }: { path: string; line: number }) => `${line} ${path}`),
      ).toEqual(
        expect.arrayContaining([
          '5 steps[0].tool',
          '6 steps[0].colour',
          '7 steps[0].next',
          '8 steps[1].value',
        ]),
      );
      expect(await api.ok('GET', '/workflows/unfinished')).toEqual(draft);
      for (const reply of [
        await api.request('POST', '/workflows/unfinished/publish'),
        await api.request('POST', '/workflows/unfinished/runs', { draft: true }),
      ]) {
        expect(reply).toMatchObject({ status: 422, body: { problems: draft.problems } });
      }
    });

    test('a version never changes, an installation stays on its version, and a draft can be tried', async () => {
      const { api } = world;
      await api.ok('PUT', '/workflows/greeting', saying('one'));
      expect(await api.request('POST', '/workflows/greeting/publish')).toMatchObject({
        status: 201,
        body: { version: 1 },
      });
      expect((await api.request('POST', '/workflows/greeting/runs')).status).toBe(409);
      await api.ok('PUT', '/workflows/greeting/installation');

      expect((await api.ok('PUT', '/workflows/greeting', saying('two'))).changed).toBe(true);
      const tried = await api.ok('POST', '/workflows/greeting/runs?wait=60', { draft: true });
      await api.ok('POST', '/workflows/greeting/publish');
      const pinned = await api.run('greeting');
      await api.ok('PUT', '/workflows/greeting/installation', {});
      expect([tried, pinned, await api.run('greeting')]).toMatchObject([
        { number: 1, version: null, output: 'two' },
        { number: 2, version: 1, output: 'one' },
        { number: 3, version: 2, output: 'two' },
      ]);
      expect((await api.ok('GET', '/workflows/greeting/versions/1')).definition).toMatchObject(saying('one'));
      expect((await api.request('PUT', '/workflows/greeting/installation', { version: 9 })).status).toBe(422);
    });

    test('a waiting run finishes as published, although its workflow is deleted and made anew', async () => {
      const { api, erp } = world;
      const key = await api.deploy({
        steps: [{ id: 'order', kind: 'action', tool: 'erp.order', input: { item: 'desk' } }],
      });
      const run = await api.run(key);
      expect((await api.request('DELETE', `/workflows/${key}`)).status).toBe(204);
      await api.deploy(saying('new'), key);
      expect((await api.decide(run)).status).toBe('completed');
      expect(erp.requests).toMatchObject([{ json: { item: 'desk' } }]);
      expect(await api.run(key)).toMatchObject({ number: 2, version: 2, output: 'new' });
    });
  });

  describe('runs', () => {
    test('numbers have no gap under parallel, refused and repeated starts, and lists page through them', async () => {
      const { api } = world;
      const key = await api.deploy(saying('hi'));
      const start = (body: object, headers = {}) =>
        api.request('POST', `/workflows/${key}/runs`, body, headers);
      const [plain, repeated, refused] = await Promise.all([
        Promise.all(Array.from({ length: 20 }, () => start({}))),
        Promise.all(Array.from({ length: 5 }, () => start({}, { 'Idempotency-Key': 'once' }))),
        start({ input: { unknown: 1 } }),
      ]);
      expect([refused.status, ...new Set(plain.map(({ status }) => status))]).toEqual([422, 201]);
      expect(repeated.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 201]);
      expect(new Set(repeated.map(({ body }) => body.id)).size).toBe(1);

      const first = await api.ok('GET', `/runs?workflow=${key}&limit=15`);
      const second = await api.ok('GET', `/runs?workflow=${key}&limit=15&cursor=${first.next}`);
      expect([...first.items, ...second.items].map((run) => Run.parse(run).number)).toEqual(
        Array.from({ length: 21 }, (_, index) => 21 - index),
      );
      expect(second.next).toBeNull();
    });

    test('a form is read as people type it, or refused with all its problems', async () => {
      const { api } = world;
      const fields = {
        amount: { type: 'number' },
        due: { type: 'date' },
        site: { type: 'choice', options: ['Berlin', 'Köln'] },
        terms: { type: 'boolean', mustBeTrue: true },
        note: { type: 'text', required: false },
      };
      const key = await api.deploy(saying('hi', { trigger: { type: 'form', fields } }));
      const typed = await api.run(key, {
        amount: ' 1.428,50 ',
        due: '3.4.2027',
        site: 'köln',
        terms: 'Yes',
        note: '',
      });
      expect(typed.input).toEqual({ amount: 1428.5, due: '2027-04-03', site: 'Köln', terms: true });

      const refused = await api.request('POST', `/workflows/${key}/runs`, {
        input: { amount: '1.428', due: '03/04/2027', terms: 'no', nots: 'x' },
      });
      expect(refused.headers.get('content-type')).toContain('application/problem+json');
      expect(refused.body.problems.map(({ path }: { path: string }) => path).sort()).toEqual(
        ['amount', 'due', 'nots', 'site', 'terms'].map((name) => `input.${name}`),
      );
    });

    test('events follow a run through its approval to its end', async () => {
      const { api } = world;
      const run = await api.run(
        await api.deploy({ steps: [{ id: 'order', kind: 'action', tool: 'erp.order' }] }),
      );
      const stream = await api.fetch(`/runs/${run.id}/events`);
      await api.decide(run);
      const events = [...(await stream.text()).matchAll(/^data: (.*)$/gm)].map(([, data = '']) =>
        Run.parse(JSON.parse(data)),
      );
      expect(stream.headers.get('content-type')).toBe('text/event-stream');
      expect([events[0]?.status, events.at(-1)?.status]).toEqual(['waiting', 'completed']);
    });
  });

  describe('access', () => {
    test('a user starts what is open to them, builds nothing, and sees only their own runs', async () => {
      const { api } = world;
      const user = await api.newMember();
      const [hidden, shared, open, copyable] = [
        await api.deploy(saying(1)),
        await api.deploy(saying(1, { sharedWith: [user.id] })),
        await api.deploy(saying(1, { access: 'workspace' })),
        await api.deploy(saying(1, { access: 'public' })),
      ];
      expect(
        (await user.ok('GET', '/workflows')).items.map(({ key }: { key: string }) => key).sort(),
      ).toEqual([shared, open, copyable].sort());
      expect((await user.request('PUT', `/workflows/${hidden}/installation`)).status).toBe(404);
      expect((await user.ok('GET', `/workflows/${open}`)).definition).toBeUndefined();
      expect((await user.ok('GET', `/workflows/${copyable}`)).definition).toMatchObject(saying(1));
      for (const path of [`/workflows/${open}`, '/workflows/mine', '/integrations/mine']) {
        expect((await user.request('PUT', path, saying(2))).status).toBe(403);
      }

      await user.ok('PUT', `/workflows/${open}/installation`);
      const own = await user.run(open);
      expect((await api.request('GET', `/runs/${own.id}`)).status).toBe(404);
      await user.ok('PUT', `/workflows/${open}/installation`, { viewers: ['admin@localhost'] });
      const viewed = await user.run(open);
      expect((await api.ok('GET', `/runs?workflow=${open}`)).items).toMatchObject([{ id: viewed.id }]);
      expect((await api.request('DELETE', `/runs/${viewed.id}`)).status).toBe(403);

      await api.deploy(saying(1), open);
      expect((await user.request('POST', `/workflows/${open}/runs`)).status).toBe(404);
    });
  });

  describe('bad requests', () => {
    test.each([
      ['PUT', '/workflows/broken', 'steps:\n  - id: [', 422, /line|YAML/i],
      ['PUT', '/workflows/broken', 'key: other', 422, /must be "broken"/],
      ['PUT', '/workflows/broken', '- a list', 422, /mapping/],
      ['PUT', '/workflows/no%20key', '{}', 422, /letters/],
      ['PUT', '/workflows/broken', Buffer.from('name: März', 'latin1'), 400, /UTF-8/],
      ['PUT', '/workflows/broken', `#${'x'.repeat(1024 * 1024)}`, 413, /1 MiB/],
      ['PUT', '/integrations/broken', 'baseUrl: erp.example.com\ntools: {}', 422, /baseUrl.*https:/],
      ['POST', '/approvals/none', '{"decision": ', 400, /not valid JSON/],
      ['POST', '/approvals/none', '['.repeat(100_000) + ']'.repeat(100_000), 400, /nested deeper/],
      ['POST', '/approvals/none', '{"decision": "aprove"}', 422, /approve/],
      ['POST', '/approvals/none', '{"decision": "approve"}', 404, /no approval/],
      ['GET', '/runs?limit=201', undefined, 422, /200/],
      ['GET', '/runs?status[$ne]=x', undefined, 422, /status/],
      ['GET', '/runs/none?wait=301', undefined, 422, /300/],
      ['GET', '/runs/%E0%A4', undefined, 400, /percent/],
      ['GET', '/runs/none/events', undefined, 404, /no run/],
      ['GET', '/nothing', undefined, 404, /no route/],
    ])('%s %s is answered with its cause (%#)', async (method, path, body, status, cause) => {
      const reply = await world.api.request(method, path, body);
      expect([reply.status, reply.text]).toEqual([
        status,
        expect.stringMatching(new RegExp(cause.source.replaceAll('"', '\\\\"'), 'i')),
      ]);
    });
  });

  test('the JSON Schemas for editors take the examples and refuse an unknown key', async () => {
    for (const [schema, example] of [
      ['workflow', 'invoice-intake'],
      ['workflow', 'invoice-register'],
      ['integration', 'erp'],
    ]) {
      const isValid = new Ajv({ strict: false, logger: false }).compile(
        await world.api.ok('GET', `/schemas/${schema}.json`),
      );
      const definition = parse(readFileSync(`examples/${example}.yaml`, 'utf8'));
      expect([isValid(definition), isValid({ ...definition, colour: 'red' })]).toEqual([true, false]);
    }
  });
});

describe('a long history', () => {
  const historyLength = 3000;
  const pageLength = 20;

  const callers = {} as Record<'owner' | 'viewer', Client>;

  beforeAll(async () => {
    const { api } = world;
    await world.putErp({ order: { method: 'POST', path: '/orders' } });
    const viewer = await api.newMember();
    await api.deploy({ steps: [{ id: 'end', kind: 'output', value: 1 }] }, 'often');
    await api.deploy({ steps: [{ id: 'order', kind: 'action', tool: 'erp.order' }] }, 'seldom');
    for (const key of ['often', 'seldom'])
      await api.ok('PUT', `/workflows/${key}/installation`, { viewers: [viewer.id] });
    const [ended, waiting] = [await api.run('often'), await api.run('seldom')];
    await fillHistory(world.instance, historyLength, (index) => (index % 10 === 0 ? waiting : ended));
    Object.assign(callers, { owner: api, viewer });
  });

  afterAll(() =>
    inDatabase(world.instance, (db) =>
      db.collection<{ _id: string }>('runs').deleteMany({ _id: /^run_copy/ }),
    ),
  );

  /** What MongoDB's profiler saw of the queries for runs. */
  const queriesOf = (api: Client, path: string) =>
    inDatabase(world.instance, async (db) => {
      await db.command({ profile: 2, sampleRate: 1 });
      await api.ok('GET', path);
      await db.setProfilingLevel('off');
      const profile = db.collection('system.profile');
      const isPage = [{ 'command.limit': pageLength + 1 }, { 'command.batchSize': pageLength + 1 }];
      const seen = await profile.find({ 'command.find': 'runs', $or: isPage }).toArray();
      await profile.drop();
      return seen;
    });

  const paths = [
    '/runs?',
    '/runs?workflow=seldom&',
    '/runs?status=waiting&',
    '/runs?status=failed&',
    '/runs?workflow=often&status=waiting&',
    '/runs?cursor=run_copy000001500&',
    '/inbox?',
  ];
  test.each(paths.flatMap((path) => [[path, 'owner'] as const, [path, 'viewer'] as const]))(
    'GET %s reads about a page of a long history, for its %s',
    async (path, caller) => {
      const [query, ...others] = await queriesOf(callers[caller], `${path}limit=${pageLength}`);
      expect(others).toEqual([]);
      expect(query?.planSummary).toMatch(/^IXSCAN/);
      expect(query?.keysExamined).toBeLessThan(3 * pageLength);
    },
  );
});
