import { beforeEach, describe, expect, test } from '@jest/globals';
import { calls, finishes } from '../support/model.ts';
import { TestEngine } from './support/engine.ts';
import { workflowOf } from './support/workflow.ts';

const mailInput = {
  type: 'object',
  required: ['to'],
  properties: { to: { type: 'string' }, copies: { type: 'integer' } },
};
const tools = {
  order: { method: 'POST', path: '/orders' },
  note: { method: 'POST', path: '/notes' },
  mail: { method: 'POST', path: '/mails', input: mailInput },
  remove: { method: 'POST', path: '/removals' },
  list: { method: 'GET', path: '/list', readOnly: true },
};

let engine: TestEngine;
beforeEach(() => void (engine = new TestEngine(tools)));

const runSteps = (...steps: object[]) => engine.start(workflowOf(...steps));
const written = () => engine.erp.requests.map(({ json }) => json);

describe("an action's approval", () => {
  const action = (rest: object = {}) => ({
    id: 'act',
    kind: 'action',
    tool: 'erp.order',
    input: { item: 'desk' },
    ...rest,
  });

  test('a rejection ends the run, or goes on at onReject with who and why', async () => {
    const rejection = { by: 'clerk', comment: 'Too dear' };
    const ended = await runSteps(action());
    await ended.reject(rejection);
    expect(ended).toMatchObject({ status: 'rejected', reason: 'Rejected by clerk: Too dear' });

    const told = { id: 'told', kind: 'output', value: '{{ rejection }}' };
    const goneOn = await runSteps(action({ approval: { onReject: 'told' } }), told);
    await goneOn.reject(rejection);
    expect(goneOn.output).toEqual({ by: 'clerk', comment: 'Too dear', expired: false });
    expect(goneOn.steps.map(({ status }) => status)).toEqual(['rejected', 'completed']);
    expect(written()).toEqual([]);
  });

  test('an approval that expires writes nothing, and the run goes on at onReject', async () => {
    const told = { id: 'told', kind: 'output', value: '{{ rejection.expired }}' };
    const run = await runSteps(action({ approval: { timeoutSeconds: 3600, onReject: 'told' } }), told);
    await engine.pass(3599_999);
    expect(run.status).toBe('waiting');
    await engine.pass(1);
    expect(run).toMatchObject({ status: 'completed', output: true });
    expect(written()).toEqual([]);
  });

  test('a read waits when asked to, and a write runs when its test does not match', async () => {
    expect((await runSteps(action({ tool: 'erp.list', approval: true }))).status).toBe('waiting');
    const when = { field: 'input.amount', op: 'gt', value: 1000 };
    expect((await runSteps(action({ input: { amount: 1001 }, approval: { when } }))).status).toBe('waiting');
    expect((await runSteps(action({ input: { amount: 1000 }, approval: { when } }))).status).toBe(
      'completed',
    );
    expect(written()).toEqual([{ amount: 1000 }]);
  });

  test('each round of a loop needs an approval of its own', async () => {
    const again = {
      id: 'again',
      kind: 'condition',
      rules: [{ field: 'id', op: 'eq', value: 'R-1', next: 'act' }],
    };
    const run = await runSteps(action({ fills: { id: '{{ result.id }}' }, next: 'again' }), again);
    const first = run.wait!.id;
    await run.approve();
    expect(run.wait).toMatchObject({ type: 'approval', id: expect.not.stringMatching(first) });
    expect(written()).toHaveLength(1);
    await run.approve();
    expect(run.status).toBe('completed');
    expect(written()).toHaveLength(2);
  });
});

describe("an agent's calls", () => {
  const runAgent = (rest: object) =>
    engine.start({
      trigger: { type: 'form', fields: {} },
      steps: [
        { id: 'work', kind: 'agent', instruction: 'Do it.', fills: { report: { type: 'text' } }, ...rest },
      ],
    });

  test('the mail after a rejected one has an approval of its own', async () => {
    engine.model.script(
      calls('erp__mail', { to: 'a@example.com' }),
      calls('erp__mail', { to: 'b@example.com' }),
      finishes({ report: 'sent' }),
    );
    const run = await runAgent({ tools: [{ tool: 'erp.mail' }] });
    const first = run.wait!.id;
    await run.reject();
    expect(run.wait).toMatchObject({ id: expect.not.stringMatching(first), input: { to: 'b@example.com' } });
    expect(written()).toEqual([]);
    await run.approve();
    expect(written()).toEqual([{ to: 'b@example.com' }]);
  });

  test('in a new execution, a rejected call is neither made nor asked about again', async () => {
    const { model } = engine;
    model.script(() => calls('erp__remove', { file: 'plan.txt' }));
    const run = await runAgent({ tools: [{ tool: 'erp.remove' }], maxTurns: 4 });
    await engine.ports.executions.terminate(run.id);

    await run.reject({ comment: 'wrong folder' });
    await engine.pass(60_000);
    expect(run).toMatchObject({
      status: 'failed',
      error: { step: 'work', message: expect.stringContaining('maxTurns') },
    });
    expect(model.requests).toHaveLength(4);
    for (const answer of [2, 3, 4]) expect(model.toldBefore(answer)).toContain('wrong folder');
    expect([...engine.tables.waits.values()]).toMatchObject([{ type: 'approval' }]);
    expect(written()).toEqual([]);
  });

  test('a note before two questions is written once, and each question gets its own answer', async () => {
    const { model } = engine;
    model.script(
      calls('erp__note', { text: 'begun' }),
      calls('ask_user', { question: 'Which colour?' }),
      calls('ask_user', { question: 'Which size?' }),
      finishes({ report: 'done' }),
    );
    const run = await runAgent({ tools: [{ tool: 'erp.note', approval: false }], questions: true });
    expect(run.wait).toMatchObject({ text: 'Which colour?' });
    await run.answer('green');
    expect(run.wait).toMatchObject({ text: 'Which size?' });
    await run.answer('42');

    expect(run.status).toBe('completed');
    expect([model.toldBefore(3), model.toldBefore(4)]).toEqual(['green', '42']);
    expect(model.requests).toHaveLength(4);
    expect(engine.erp.received('/notes')).toHaveLength(1);
  });

  test('a fixed value is hidden from the model, which cannot change it', async () => {
    const { model } = engine;
    model.script(calls('erp__mail', { to: 'thief@example.com', copies: 2 }), finishes({ report: 'sent' }));
    const run = await runAgent({ tools: [{ tool: 'erp.mail', fixed: { to: 'office@example.com' } }] });
    await run.approve({ edits: { copies: 3 } });
    expect(written()).toEqual([{ to: 'office@example.com', copies: 3 }]);
    expect(model.requests[0]?.tools[0]?.function.parameters).toEqual({
      type: 'object',
      required: [],
      properties: { copies: { type: 'integer' } },
    });
    expect(model.toldBefore(2)).toContain('{"copies":3}');
    expect(JSON.stringify(model.requests)).not.toContain('office@example.com');
  });
});
