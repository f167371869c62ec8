import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Client } from '../support/client.ts';
import { fillHistory } from '../support/history.ts';
import type { World } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';

const historyLength = 3000;
const pageLength = 20;

export function indexCases(world: World): void {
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
      const seen = await profile.find({ 'command.find': 'runs', 'command.limit': pageLength + 1 }).toArray();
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
}
