import { expect, test } from '@jest/globals';
import { answers, output, picks, write } from '../../children/support.ts';
import { calls, says, toolCall } from '../../support/model.ts';
import { engine, publish, requestedPaths, useEngine, valueIn } from '../children/support.ts';
import { supervise, ticket } from './support.ts';

useEngine();

test("a field that inputSchema leaves out is not the model's to fill", async () => {
  const { model } = engine;
  const workflow = ticket([output('ok')], {
    n: { type: 'number' },
    iban: { type: 'text', required: false },
  });
  model.script(picks({ n: 1, iban: 'DE00' }), answers);
  const run = await supervise([{ workflow, inputSchema: { properties: { n: { type: 'number' } } } }]);
  expect(await engine.ports.store.values.load(run.children[0]!.state.input)).toEqual({ n: 1 });
});

test('a reply that broke off is no answer, and thoughts are no part of one', async () => {
  engine.model.script(
    says({ content: 'I opened tick' }, 'content_filter'),
    says({ content: 'Let me open it.', tool_calls: [] }, 'tool_calls'),
    says({ content: '<think>Hm.</think>\nNothing to do.' }),
  );
  const run = await supervise([ticket([output('ok')])]);
  expect(valueIn(run, 'outcome').response).toBe('Nothing to do.');
});

test('bad input, an unlisted workflow and a second call at once go back to the model and start nothing', async () => {
  const { model } = engine;
  publish({ name: 'Payroll', steps: [write('note')] });
  const workflow = ticket([write('order', { input: { n: '{{ n }}' } })], { n: { type: 'number' } });
  const pick = (n: number) => toolCall('workflow_ticket', { reason: 'Twice.', input: { n } });
  model.script(
    picks({ n: 11 }),
    picks({}),
    calls('workflow_ticket', { n: 1 }),
    picks({}, 'workflow_payroll'),
    says({ content: '' }),
    says({ tool_calls: [pick(1), pick(2)] }),
    picks({ n: 3 }),
    answers,
  );
  const inputSchema = { type: 'object', properties: { n: { type: 'integer', maximum: 10 } } };
  const run = await supervise([{ workflow, inputSchema, maxCalls: 1 }], { maxIterations: 10 });
  expect([2, 3, 4, 5, 6, 7, 8].map((answer) => model.toldBefore(answer))).toEqual(
    [
      /n: .*10/,
      /input\.n: is required/,
      /"reason" and "input"/,
      /no function "workflow_payroll"/,
      /empty/,
      /not made/,
      /limit of calls/,
    ].map((told) => expect.stringMatching(told)),
  );
  expect(engine.erp.requests.map(({ json }) => json)).toEqual([{ n: 1 }]);
  expect(run.children).toHaveLength(1);
  expect(valueIn(run, 'outcome').response).toBe('All done.');
});

test('a model that never answers is stopped after maxIterations', async () => {
  engine.model.script(() => picks());
  const run = await supervise([ticket([output('again')])], { maxIterations: 3 });
  expect(run.status).toBe('completed');
  expect(run.steps).toMatchObject([{ error: expect.stringContaining('limit of 3') }]);
  expect(valueIn(run, 'outcome')).toMatchObject({
    stopped: 'max_iterations',
    iterations: [{}, {}, { iteration: 3 }],
  });
  expect(engine.model.requests).toHaveLength(3);
  expect(run.children).toHaveLength(3);
});

test('without `into`, a supervisor that ends at its bound fails and says so, and a retry grants more', async () => {
  engine.model.script(picks(), answers);
  const run = await supervise([ticket([write('order')])], { maxIterations: 1, into: undefined });
  expect(run.error).toEqual({ step: 'route', message: expect.stringContaining('limit of 1 iterations') });
  await run.retry();
  expect(run.status).toBe('completed');
  expect(requestedPaths()).toEqual(['/orders']);
});

test("a model's timeout passes by itself, its lack of credit waits for resume, and its refusal for retry", async () => {
  const { model } = engine;
  model.script(
    picks(),
    'hold',
    { status: 402, body: { error: { message: 'Empty' } } },
    { status: 400, body: { error: { message: 'No' } } },
    answers,
  );
  engine.skipsTime = false;
  const run = await supervise([ticket([write('order')])], { timeoutSeconds: 3 });
  expect(run.wait).toMatchObject({ reason: 'timeout', message: expect.stringContaining('within 3 s') });
  await engine.pass(60_000);
  expect(run.wait).toMatchObject({ reason: 'no_credit' });
  await run.resume();
  expect(run.status).toBe('failed');
  await run.retry();
  expect(valueIn(run, 'outcome').response).toBe('All done.');
  expect(requestedPaths()).toEqual(['/orders']);
});
