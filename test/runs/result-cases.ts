import { expect, test } from '@jest/globals';
import type { JournalEntry, Run } from '../../schemas/runs/run.ts';
import { ProductProcess } from '../support/instance.ts';
import { useErpTools, type World } from '../support/world.ts';

export function resultCases(world: World): void {
  useErpTools(world, {
    order: { method: 'POST', path: '/orders' },
    pay: { method: 'POST', path: '/payments' },
  });

  const steps = (fills: object) => [
    { id: 'order', kind: 'action', tool: 'erp.order', approval: false, fills, next: 'pay' },
    { id: 'pay', kind: 'action', tool: 'erp.pay', approval: false, input: { order: '{{ booking }}' } },
  ];
  async function inDoubt(fills: object = { booking: '{{ result.id }}' }): Promise<Run> {
    world.erp.on('/orders', () => ({ status: 500 }));
    return world.api.run(await world.api.deploy({ steps: steps(fills) }));
  }
  const resume = ({ id }: Run, body: object) => world.api.request('POST', `/runs/${id}/resume?wait=60`, body);
  const namesNeededBy = (run: Run) => run.interruption?.needs?.map(({ name }) => name);

  function expectOneOrderPaidAs(order: unknown): void {
    expect(world.erp.received('/orders')).toHaveLength(1);
    expect(world.erp.received('/payments').map(({ json }) => json)).toEqual([{ order }]);
  }

  test('"it arrived" without a result waits for the value that a later step needs', async () => {
    const run = await inDoubt({ booking: '{{ result.id }}', unused: '{{ result.link }}' });
    expect(run.interruption).toMatchObject({ needs: [{ name: 'result.id', path: ['id'] }] });
    expect((await resume(run, { outcome: 'done' })).body).toMatchObject({
      status: 'interrupted',
      interruption: {
        reason: 'result_needed',
        written: { tool: 'erp.order' },
        needs: [{ name: 'result.id' }],
      },
    });
    for (const [body, problem] of [
      [{}, 'result: is required: later steps need result.id'],
      [{ outcome: 'done' }, 'result: is required'],
      [{ outcome: 'not_done' }, 'is not sent again'],
    ] as const) {
      const { status, body: refusal } = await resume(run, body);
      expect([status, refusal.detail]).toEqual([422, expect.stringContaining(problem)]);
    }
    expect((await resume(run, { outcome: 'done', result: { id: 'B-17' } })).body.status).toBe('completed');
    expectOneOrderPaidAs('B-17');
    const { items } = await world.api.ok('GET', `/runs/${run.id}/journal`);
    expect(items.find(({ type }: JournalEntry) => type === 'write').content).toMatchObject({
      answer: { body: '{"id":"B-17"}' },
      settledBy: 'admin@localhost',
    });
  });

  test('values can be given in parts, and one that a fill cannot use is asked for again', async () => {
    const run = await inDoubt({
      booking: '{{ result.data.items[0].id }}/{{ result.year }}',
      gross: '{{ result.net | times: 2 }}',
    });
    const partly = await resume(run, { outcome: 'done', result: { year: 2027, net: 'a lot' } });
    expect(namesNeededBy(partly.body)).toEqual(['result.data.items[0].id', 'result.net']);
    expect(partly.body.interruption.message).toContain('a lot');
    const further = await resume(run, { result: { net: 5 } });
    expect(namesNeededBy(further.body)).toEqual(['result.data.items[0].id']);

    const cli = async (...args: string[]) => {
      const command = new ProductProcess(args, {
        STELLWERK_URL: world.api.url,
        STELLWERK_KEY: world.api.key,
      });
      expect(await command.exited).toBe(0);
      return command.output;
    };
    const [, suggested = ''] = new RegExp(`resume ${run.id} --result '(.*)'`).exec(await cli('inbox')) ?? [];
    await cli('resume', run.id, '--result', suggested.replace('…', 'B-17'));
    expect((await world.api.until(run, 'completed')).fields.gross).toMatchObject({ value: 10 });
    expectOneOrderPaidAs('B-17/2027');
  });

  test("a child's missing result is given through its parent", async () => {
    const { api, erp } = world;
    erp.on('/orders', () => ({ status: 500 }));
    const child = await api.deploy({ steps: steps({ booking: '{{ result.id }}' }) });
    const run = await api.run(await api.deploy({ steps: [{ id: 'call', kind: 'call', workflow: child }] }));
    await resume(run, { outcome: 'done' });
    expect(namesNeededBy(await api.rested(run.children[0]!))).toEqual(['result.id']);
    await resume(run, { result: { id: 'B-17' } });
    await api.until(run, 'completed');
    expectOneOrderPaidAs('B-17');
  });

  test.each([
    ['is lost', { headers: { 'content-encoding': 'gzip' }, text: 'not gzip' }, 'its answer was lost'],
    [
      'is broken JSON',
      { headers: { 'content-type': 'application/json' }, text: '{"id": ' },
      'has taken effect',
    ],
  ])('a write that succeeds but whose answer %s asks in the same way', async (_fault, answer, message) => {
    const { api, erp } = world;
    erp.on('/orders', () => answer);
    const run = await api.run(await api.deploy({ steps: steps({ booking: '{{ result.id }}' }) }));
    expect(run.interruption).toMatchObject({
      reason: 'result_needed',
      message: expect.stringContaining(message),
    });
    expect((await resume(run, { result: { id: 'B-17' } })).body.status).toBe('completed');
    expectOneOrderPaidAs('B-17');
  });
}
