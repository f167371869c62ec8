import { expect, test } from '@jest/globals';
import { answers, output, picks, write } from '../../children/support.ts';
import { engine, overwriteField, requestedPaths, statusesOf, useEngine } from '../children/support.ts';
import { supervise, ticket } from './support.ts';

useEngine();

test('a workflow answers with its respondWith step, else its output, else its last step', async () => {
  const { model } = engine;
  const set = (id: string, n: number) => ({ id, kind: 'set', fills: { n } });
  const resultOf = async (steps: { id: string }[], respondWith?: string) => {
    model.script(picks(), answers);
    await supervise([{ workflow: ticket(steps), respondWith }]);
    return model.toldBefore(2).split('\n\n')[0];
  };
  expect(await resultOf([set('a', 1), set('b', 2), output('out')], 'a')).toBe('{"n":1}');
  expect(await resultOf([output('out'), set('b', 2)])).toBe('out');
  expect(await resultOf([set('a', 1), set('b', 2)])).toBe('{"n":2}');
  expect(await resultOf([set('a', 1), write('order')])).toMatch(/<external-data-\w+>\n{"id":"R-1"}/);
  const nothing = write('order', { fills: { n: '{{ result.none }}' } });
  expect(await resultOf([nothing])).toMatch(/\n{"n":{"noValue":"[^"]/);
});

test('a step that failed or was rejected answers with that, and not with the step before', async () => {
  const { erp, model } = engine;
  erp.on('/orders', () => ({ status: 400, body: { error: 'sold out' } }));
  model.script(picks(), answers);
  await supervise([ticket([write('note'), write('order', { onFailure: 'continue' })])]);
  expect(model.toldBefore(2)).toMatch(/<external-data-\w+>\n{"error":.*sold out/);

  model.script(picks(), answers);
  const workflow = ticket([write('order', { approval: { onReject: 'done' } }), output('out')]);
  const run = await supervise([{ workflow, respondWith: 'order' }]);
  await run.children[0]!.reject({ comment: 'No' });
  expect(model.toldBefore(2)).toMatch(/"rejection":.*"No"/);
});

test('a failed child goes back to the model, and the same input retries it without repeating a write', async () => {
  const { erp, model } = engine;
  erp.on('/notes', (_request, count) => (count === 1 ? { status: 400, body: { error: 'locked' } } : {}));
  model.script(picks({ n: 1 }), picks({ n: '1' }), answers);
  const run = await supervise([
    ticket([write('order'), write('note'), output('ok')], { n: { type: 'number' } }),
  ]);
  expect(model.toldBefore(2)).toMatch(/ended as failed[^]*<external-data-[^]*locked/);
  expect(model.toldBefore(3)).toMatch(/^ok\n\nThis workflow has done its work/);
  expect(statusesOf(run.children)).toEqual(['completed']);
  expect(requestedPaths()).toEqual(['/orders', '/notes', '/notes']);
});

test('a rejected child goes back to the model, and nobody is asked again about the same input', async () => {
  const { model } = engine;
  model.script(picks(), picks(), answers);
  const run = await supervise([ticket([write('order', { approval: true })])]);
  await run.children[0]!.reject({ comment: 'Wrong team' });
  expect([run.status, statusesOf(run.children)]).toEqual(['completed', ['rejected']]);
  for (const answer of [2, 3]) expect(model.toldBefore(answer)).toContain('Wrong team');
  expect(requestedPaths()).toEqual([]);
});

test('nobody is asked again about a rejected call that another input leads to', async () => {
  const { model } = engine;
  model.script(picks({ t: 'a' }), picks({ t: 'A' }), answers);
  const run = await supervise([ticket([write('order', { approval: true })], { t: { type: 'text' } })]);
  await run.children[0]!.reject();
  expect([run.status, statusesOf(run.children)]).toEqual(['completed', ['rejected', 'rejected']]);
  expect(requestedPaths()).toEqual([]);
});

test('a grandchild that a person cancels fails the step, and the model is not told', async () => {
  const { model } = engine;
  model.script(picks(), answers);
  const call = { id: 'sub', kind: 'call', workflow: ticket([write('order', { approval: true })]) };
  const run = await supervise([ticket([call])]);
  await run.children[0]!.children[0]!.cancel();
  expect(run.status).toBe('failed');
  expect(run.error?.message).toContain('was cancelled');
  expect(model.requests).toHaveLength(1);
});

test('a supervisor that fails beside an open child does not go on to a fallback', async () => {
  const { model } = engine;
  model.script(picks());
  const key = ticket([write('order', { approval: true }), write('note', { approval: true })], {
    topic: { type: 'text' },
  });
  const run = await supervise([{ workflow: key, fixed: { topic: '{{ request }}' } }], {
    onFailure: 'continue',
  });
  overwriteField(run, 'request', '');
  await run.children[0]!.approve();
  expect(run).toMatchObject({
    status: 'failed',
    error: { step: 'route', message: expect.stringContaining('has not ended') },
  });
});
