import { readFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { calls, finishes } from '../support/model.ts';
import { signed } from '../support/signals.ts';
import { erpToken, useErpTools, type World } from '../support/world.ts';

export function mainJobCases(world: World): void {
  useErpTools(world, {});
  const example = (name: string) => readFile(`examples/${name}.yaml`, 'utf8');

  test('an invoice is read, asked about, approved and booked', async () => {
    const { api, erp, model, instance } = world;
    const integration = (await example('erp')).replace('http://127.0.0.1:4790', erp.url);
    await api.ok('PUT', '/integrations/erp', `${integration}auth: { type: bearer, token: ${erpToken} }\n`);
    await api.deploy(await example('invoice-intake'), 'invoice-intake');
    erp.on('/suppliers', () => ({ body: { items: [{ name: 'Example Office Supplies GmbH' }] } }));
    erp.on('/invoices', () => ({ status: 201, body: { id: 'B-17' } }));
    const values = { supplier: 'Example Office Supplies GmbH', number: 'RE-2027-0042' };
    model.script(
      calls('erp__find_supplier', { name: 'Example Office' }),
      calls('ask_user', { question: 'Which cost centre?' }),
      finishes({ ...values, amount: '1.428,50', cost_centre: 'CC-4711' }),
    );

    const invoice = await api.upload('examples/files/invoice.pdf');
    const asking = await api.run('invoice-intake', { invoice: invoice.id });
    expect(asking).toMatchObject({ number: 1, version: 1, status: 'waiting' });
    expect(asking.pending).toMatchObject([
      { type: 'question', run: asking.id, step: 'read', text: 'Which cost centre?' },
    ]);
    expect(model.toldBefore(1)).toMatch(
      /<external-data-\w+>[^]*RE-2027-0042[^]*1\.428,50[^]*<\/external-data-\w+>/,
    );
    expect(erp.received('/suppliers')[0]?.query).toEqual({ name: 'Example Office', country: 'DE' });

    const approving = await api.decide(asking, { answer: 'CC-4711' });
    const booking = { ...values, amount: 1428.5, costCentre: 'CC-4711' };
    expect(model.toldBefore(3)).toBe('CC-4711');
    expect(approving.pending).toMatchObject([
      {
        type: 'approval',
        step: 'book',
        tool: 'erp.create_invoice',
        input: booking,
        show: { invoice: { value: invoice } },
      },
    ]);
    expect(approving.fields.amount).toEqual({
      value: 1428.5,
      external: true,
      origins: ['trigger', 'erp.find_supplier'],
    });
    expect(erp.received('/invoices')).toEqual([]);

    const id = approving.pending[0]?.id;
    const workflow = ['--workflow-id', asking.id];
    expect(await instance.temporal('workflow', 'query', ...workflow, '--type', 'pending')).toContain(id);
    const decision = JSON.stringify(signed(id, { decision: 'approve' }));
    await instance.temporal('workflow', 'signal', ...workflow, '--name', 'approval', '--input', decision);

    const done = await api.until(asking, 'completed');
    expect(done).toMatchObject({ output: 'Booked as B-17', error: null, pending: [] });
    expect(done.steps.map(({ id, status }) => [id, status])).toEqual(
      ['read', 'check', 'book', 'done'].map((step) => [step, 'completed']),
    );
    expect(erp.received('/invoices')).toMatchObject([
      { json: booking, headers: { authorization: `Bearer ${erpToken}` } },
    ]);
    expect(model.requests).toHaveLength(3);

    const history = await instance.history(done);
    const payloads = [...history.matchAll(/"data": "([\w+/=]+)"/g)]
      .map(([, data = '']) => atob(data))
      .join('\n');
    expect(history).toContain('invoice-intake@1');
    for (const name of ['Read the invoice: turn 1', 'Is there an amount?', 'Book the invoice'])
      expect(payloads).toContain(name);
    for (const content of [
      'RE-2027',
      'Example Office',
      'CC-4711',
      'cost centre',
      'B-17',
      erpToken,
      'sk-model-secret',
    ]) {
      expect(history + payloads + instance.process.output).not.toContain(content);
    }
  });

  test('the example without a model catches the second copy of an invoice', async () => {
    const { api } = world;
    await api.deploy(await example('invoice-register'), 'invoice-register');
    const first = await api.run('invoice-register', {
      supplier: 'Example GmbH',
      number: 'RE-1',
      amount: '1.428,50',
    });
    expect((await api.decide(first)).output).toBe('Registered RE-1 from Example GmbH over €1,428.50');

    const second = await api.run('invoice-register', {
      supplier: 'example gmbh ',
      number: 're-1',
      amount: 12,
    });
    expect(second.output).toBe('re-1 from example gmbh is already registered, over €1,428.50');
    expect((await api.ok('GET', '/records/invoices')).items).toHaveLength(1);
  });
}
