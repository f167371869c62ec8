import { describe, expect, test } from '@jest/globals';
import { alreadyWritten, answers, output, picks, write } from '../../children/support.ts';
import { rehearseRun } from '../../rehearsals/in-memory.ts';
import { calls, finishes } from '../../support/model.ts';
import { engine, publish, publishSteps, requestedPaths, useEngine } from '../children/support.ts';
import { supervise, ticket } from './support.ts';

useEngine();

describe('a person is asked before a call that may repeat a write', () => {
  const fields = { what: { type: 'text' } };

  test('after a child wrote and failed, whatever the new words are', async () => {
    const { erp, model } = engine;
    erp.on('/notes', (_request, count) => (count === 1 ? { status: 400 } : {}));
    const order = { id: 'order', kind: 'call', workflow: publishSteps(write('order')) };
    const key = ticket([order, write('note')], fields);
    const words = ['A laptop', 'One notebook', 'One notebook', 'A computer'];
    model.script(...words.map((what) => picks({ what })), answers);
    const run = await supervise([key]);
    const show = alreadyWritten(/wrote with erp\.order, and then ended as failed/);
    expect(run.wait).toMatchObject({ tool: key, input: { what: 'One notebook' }, show });

    await run.reject({ comment: 'It is ordered' });
    for (const answer of [3, 4]) expect(model.toldBefore(answer)).toContain('It is ordered');
    expect(run.wait).toMatchObject({ input: { what: 'A computer' } });
    expect(requestedPaths()).toEqual(['/orders', '/notes']);

    await run.approve();
    expect(run.status).toBe('completed');
    expect(run.steps).toMatchObject([{ error: expect.stringContaining(`a call of "${key}" has failed`) }]);
    expect(requestedPaths()).toEqual(['/orders', '/notes', '/orders', '/notes']);
    expect(await rehearseRun(engine, run)).toMatchObject({ verdict: 'same' });
  });

  test('with the input of a child that wrote and completed, and not with another', async () => {
    engine.model.script(...['Ink', 'Paper', 'ink'].map((what) => picks({ what })), answers);
    const run = await supervise([ticket([write('order')], fields)]);
    expect(run.wait).toMatchObject({ input: { what: 'ink' }, show: alreadyWritten(/the same input/) });
    expect(requestedPaths()).toEqual(['/orders', '/orders']);
  });

  test('for another workflow only if that can write with the same tool', async () => {
    const { model } = engine;
    const giveUp = { ...output('Sold out'), fail: true };
    const workflows = [
      ticket([write('order'), giveUp]),
      publish({ name: 'Tell', steps: [write('note')] }),
      publish({ name: 'Express', steps: [write('order')] }),
    ];
    model.script(picks(), picks({}, 'workflow_tell'), picks({}, 'workflow_express'), answers);
    const run = await supervise(workflows);
    expect(run.wait).toMatchObject({ tool: workflows[2] });
    expect(requestedPaths()).toEqual(['/orders', '/notes']);
  });

  test('when an agent proposes a write that it has made, although its tool needs no approval', async () => {
    const { model } = engine;
    const orders = ['Ink', 'Paper', ' ink'].map((what) => calls('erp__order', { what }));
    model.script(...orders, finishes({}));
    const tools = [{ tool: 'erp.order', approval: false }];
    const run = await engine.start(publishSteps({ id: 'work', kind: 'agent', instruction: 'Order.', tools }));
    expect(run.wait).toMatchObject({ input: { what: ' ink' }, show: alreadyWritten(/second write/) });
    await run.reject();
    expect(run.status).toBe('completed');
    expect(await rehearseRun(engine, run)).toMatchObject({ verdict: 'same' });
    expect(requestedPaths()).toEqual(['/orders', '/orders']);
  });
});
