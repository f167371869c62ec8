import { beforeAll, expect, test } from '@jest/globals';
import type { World } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';

const copies = 1500;

export function rowSearchCases(world: World): void {
  async function call(tool: string, input: object, given: object = {}) {
    const step = { id: 'call', kind: 'action', tool, input: { table: 'bills', ...input }, approval: false };
    const key = await world.api.deploy({
      trigger: { type: 'form', fields: { asked: { type: 'json', required: false } } },
      steps: [
        { ...step, fills: { found: '{{ result }}' }, next: 'end' },
        { id: 'end', kind: 'output', value: '{{ found }}' },
      ],
    });
    return world.api.run(key, given);
  }

  async function find(input: object, given?: object) {
    const { output } = await call('records.find', input, given);
    const { items, next } = output as { items: { values: { number: string } }[]; next: string | null };
    return { numbers: items.map(({ values }) => values.number), next };
  }

  beforeAll(async () => {
    await call('records.add', { values: { status: 'open', number: 'R-1', gross: 20 } });
    await inDatabase(world.instance, async (db) => {
      const rows = db.collection<{ _id: string; table: string; uniqueKey?: string }>('records');
      const first = await rows.findOne({ table: 'bills' });
      const ids = Array.from({ length: copies }, (_, index) => `${first!._id}${index}`);
      await rows.insertMany(ids.map((_id) => ({ ...first!, _id, uniqueKey: _id })));
    });
    await call('records.add', { values: { status: 'open', number: 'R-2', gross: 119 } });
    await call('records.add', { values: { status: 'paid', number: 'R-3', gross: '1.428,50' } });
    await call('records.add', { values: { status: 'open', number: 'R-4' } });
  });

  test('an operator finds its rows, page by page and beside plain values', async () => {
    const where = { gross: { gt: 100 } };
    const first = await find({ where, limit: 1 });
    expect(first.numbers).toEqual(['R-2']);
    expect(await find({ where, cursor: first.next })).toEqual({ numbers: ['R-3'], next: null });
    expect((await find({ where: { ...where, status: 'Paid' } })).numbers).toEqual(['R-3']);
  });

  test('an unknown operator is refused by name', async () => {
    const { error } = await call('records.find', { where: { gross: { over: 100 } } });
    expect(error?.message).toMatch(/where.gross: "over" is no operator/);
  });

  test('a sender cannot slip an operator in through a template', async () => {
    const where = { number: '{{ asked }}' };
    expect((await find({ where }, { asked: { ne: 'none' } })).numbers).toEqual([]);
  });

  test.each([
    { status: 'open', number: 'R-2' },
    { number: 'R-2', status: 'open' },
  ])('one row by %j is found without reading the others', (where) =>
    inDatabase(world.instance, async (db) => {
      await db.command({ profile: 2, sampleRate: 1 });
      const { numbers } = await find({ where });
      await db.setProfilingLevel('off');
      const profile = db.collection('system.profile');
      const queries = await profile.find({ ns: /\.records$/ }).toArray();
      await profile.drop();
      expect(numbers).toEqual(['R-2']);
      expect(queries.length).toBeGreaterThan(0);
      expect(queries.reduce((sum, { keysExamined }) => sum + keysExamined, 0)).toBeLessThan(copies / 10);
    }),
  );
}
