import { describe, expect, test } from '@jest/globals';
import { Talk } from '../chat/talk.ts';
import { eventually } from '../support/eventually.ts';
import { calls, finishes, says, toolCall } from '../support/model.ts';
import { signed } from '../support/signals.ts';
import { useWorld } from '../support/world.ts';
import {
  form,
  get,
  inOrder,
  output,
  overwriteField,
  post,
  publish,
  tools,
  valueOf,
  write,
} from './support.ts';

const world = useWorld(tools);
const paths = () => world.erp.requests.map(({ path }) => path);
const picks = (input: object = {}, name = 'workflow_ticket') => calls(name, { reason: 'It fits.', input });
const answers = says({ content: 'All done.' });

const ticket = (steps: { id: string }[], fields: object = {}) =>
  publish(world.api, { name: 'Ticket', trigger: form(fields), steps: inOrder(...steps) });

function deploy(workflows: (string | object)[], rest: object = {}): Promise<string> {
  return world.api.deploy({
    trigger: form({ request: { type: 'text', required: false } }),
    steps: [
      {
        id: 'route',
        kind: 'supervisor',
        goal: 'Route the request.',
        reads: ['request'],
        workflows: workflows.map((workflow) => (typeof workflow === 'string' ? { workflow } : workflow)),
        into: 'outcome',
        ...rest,
      },
    ],
  });
}
const supervise = async (workflows: (string | object)[], rest: object = {}) =>
  world.api.run(await deploy(workflows, rest), { request: 'The printer is on fire' });

test('a child with two approvals starts once, and the parent waits through both and receives its result', async () => {
  const { api, model, instance } = world;
  model.script(picks(), answers);
  const key = await ticket([
    write('order', { approval: true }),
    write('note', { approval: true }),
    output({ ticket: 'T-7' }),
  ]);
  let run = await supervise([key]);
  const child = run.children[0]?.id;
  expect(run).toMatchObject({ status: 'waiting', pending: [{ run: child, tool: 'erp.order' }] });
  await instance.restart('SIGKILL');
  run = await api.decide(run);
  expect(run).toMatchObject({ status: 'waiting', pending: [{ run: child, tool: 'erp.note' }] });
  run = await api.decide(run);

  expect(run).toMatchObject({ status: 'completed', children: [{ id: child, status: 'completed' }] });
  expect(paths()).toEqual(['/orders', '/notes']);
  expect(model.requests).toHaveLength(2);
  expect(model.toldBefore(2)).toBe('{"ticket":"T-7"}');
  expect(valueOf(run, 'outcome')).toEqual({
    response: 'All done.',
    iterations: [
      {
        iteration: 1,
        decision: {
          action: 'call_workflow',
          workflow: 'Ticket',
          key,
          run: child,
          status: 'completed',
          reason: 'It fits.',
        },
      },
      { iteration: 2, decision: { action: 'final', reason: 'All done.' } },
    ],
    history: [...model.requests[1]!.messages, { role: 'assistant', content: 'All done.' }],
  });
  expect(run.fields.outcome).toMatchObject({ external: true });

  const startOf = async (id: string) =>
    JSON.parse(await instance.history({ id })).events[0].workflowExecutionStartedEventAttributes;
  expect(await startOf((await startOf(child!)).parentWorkflowExecution.workflowId)).toMatchObject({
    workflowType: { name: 'supervisor' },
    parentWorkflowExecution: { workflowId: run.id },
  });
});

test('a supervisor that fails beside an open child does not go on to a fallback', async () => {
  const { api, model } = world;
  model.script(picks());
  const key = await ticket([write('order', { approval: true }), write('note', { approval: true })], {
    topic: { type: 'text' },
  });
  const run = await supervise([{ workflow: key, fixed: { topic: '{{ request }}' } }], {
    onFailure: 'continue',
  });
  await overwriteField(world, run, 'request', '');
  await api.decide(run);
  await eventually('the run to end', async () => (await get(api, run.id)).endedAt);
  expect(await get(api, run.id)).toMatchObject({
    status: 'failed',
    error: { step: 'route', message: expect.stringContaining('has not ended') },
  });
});

describe('once a supervisor is cancelled, there is no write and no further model call', () => {
  async function expectBothCancelled(run: { id: string }) {
    const { id: child } = (await get(world.api, run.id)).children[0]!;
    for (const id of [run.id, child]) {
      await eventually('the execution to close', async () =>
        /WORKFLOW_EXECUTION_(CANCELED|COMPLETED)"/.test(await world.instance.history({ id })),
      );
      expect((await get(world.api, id)).status).toBe('cancelled');
    }
    expect(world.erp.received('/orders')).toEqual([]);
    expect(world.model.requests).toHaveLength(1);
  }

  test('while its child is in a read before a write', async () => {
    world.model.script(picks(), answers);
    let release = () => {};
    world.erp.on('/found', () => new Promise((resolve) => (release = () => resolve({}))));
    const run = await world.api.start(await deploy([await ticket([write('find'), write('order')])]));
    await eventually('the read', () => paths().length > 0);
    expect(await post(world.api, run, 'cancel')).toMatchObject({
      status: 'cancelled',
      children: [{ status: 'cancelled' }],
    });
    release();
    await expectBothCancelled(run);
  });

  test('while its child waits, and the approval comes late', async () => {
    const { api, instance, model } = world;
    model.script(picks(), answers);
    const run = await supervise([await ticket([write('order', { approval: true })])]);
    const { id, run: child } = run.pending[0]!;
    await post(api, run, 'cancel');
    expect((await api.request('POST', `/approvals/${id}`, { decision: 'approve' })).status).toBe(409);
    const signal = signed(id, { decision: 'approve' });
    // Temporal refuses it if the execution has closed already.
    await instance.temporal.signal({ id: child }, 'approval', signal).catch(String);
    await expectBothCancelled(run);
  });
});

test('the model sees the goal first, the task fenced, and each workflow without its fixed values', async () => {
  const { api, model } = world;
  model.script(picks({ pages: 3, team: 'stolen' }, 'workflow_bericht_zusammenfassen'), answers);
  const workflow = await publish(api, {
    name: 'Bericht zusammenfassen',
    description: 'Kürzt Berichte.',
    trigger: form({
      pages: { type: 'number' },
      tone: { type: 'choice', options: ['dry'], required: false },
      team: { type: 'text' },
    }),
    steps: [output('{{ pages }} for {{ team }}')],
  });
  const run = await supervise([{ workflow, fixed: { team: 'audit' } }], {
    task: 'Handle: {{ request }}',
    reads: [],
    model: 'large',
  });
  const [request] = model.requests;
  expect(request).toMatchObject({
    model: 'large',
    messages: [{ content: expect.stringMatching(/^Route the request\.\s+You supervise/) }, {}],
  });
  expect(request?.messages[1]?.content).toMatch(/<external-data-\w+>\nHandle: The printer is on fire\n/);
  expect(request?.tools.map((tool) => tool.function)).toEqual([
    {
      name: 'workflow_bericht_zusammenfassen',
      description: 'Kürzt Berichte.',
      parameters: {
        type: 'object',
        required: ['reason', 'input'],
        properties: {
          reason: expect.objectContaining({ type: 'string' }),
          input: {
            type: 'object',
            additionalProperties: false,
            required: ['pages'],
            properties: { pages: { type: 'number' }, tone: { type: 'string', enum: ['dry'] } },
          },
        },
      },
    },
  ]);
  expect(await get(api, run.children[0]?.id)).toMatchObject({
    output: '3 for audit',
    fields: { pages: { external: true }, team: { external: false } },
  });
});

test('an edited prompt replaces the locked one, after the goal', async () => {
  world.model.script(answers);
  await supervise([await ticket([output('ok')])], { allowPromptEditing: true, systemPrompt: 'Be brief.' });
  const system = world.model.requests[0]?.messages[0]?.content;
  expect(system).toMatch(/^Route the request\.\s+Be brief\./);
  expect(system).not.toContain('You supervise');
});

test('a workflow answers with its respondWith step, else its output, else its last step', async () => {
  const { model } = world;
  const set = (id: string, n: number) => ({ id, kind: 'set', fills: { n } });
  const resultOf = async (steps: { id: string }[], respondWith?: string) => {
    model.script(picks(), answers);
    await supervise([{ workflow: await ticket(steps), respondWith }]);
    return model.toldBefore(2);
  };
  expect(await resultOf([set('a', 1), set('b', 2), output('out')], 'a')).toBe('{"n":1}');
  expect(await resultOf([output('out'), set('b', 2)])).toBe('out');
  expect(await resultOf([set('a', 1), set('b', 2)])).toBe('{"n":2}');
  expect(await resultOf([set('a', 1), write('order')])).toMatch(/<external-data-\w+>\n{"id":"R-1"}/);
});

test('a step that failed or was rejected answers with that, and not with the step before', async () => {
  const { api, erp, model } = world;
  erp.on('/orders', () => ({ status: 400, body: { error: 'sold out' } }));
  model.script(picks(), answers);
  await supervise([await ticket([write('note'), write('order', { onFailure: 'continue' })])]);
  expect(model.toldBefore(2)).toMatch(/<external-data-\w+>\n{"error":.*sold out/);

  model.script(picks(), answers);
  const workflow = await ticket([write('order', { approval: { onReject: 'done' } }), output('out')]);
  await api.decide(await supervise([{ workflow, respondWith: 'order' }]), {
    decision: 'reject',
    comment: 'No',
  });
  expect(model.toldBefore(2)).toMatch(/"rejection":.*"No"/);
});

test("a field that inputSchema leaves out is not the model's to fill", async () => {
  const { api, model } = world;
  const workflow = await ticket([output('ok')], {
    n: { type: 'number' },
    iban: { type: 'text', required: false },
  });
  model.script(picks({ n: 1, iban: 'DE00' }), answers);
  const run = await supervise([{ workflow, inputSchema: { properties: { n: { type: 'number' } } } }]);
  expect((await get(api, run.children[0]?.id)).input).toEqual({ n: 1 });
});

test('a reply that broke off is no answer, and thoughts are no part of one', async () => {
  world.model.script(
    says({ content: 'I opened tick' }, 'content_filter'),
    says({ content: 'Let me open it.', tool_calls: [] }, 'tool_calls'),
    says({ content: '<think>Hm.</think>\nNothing to do.' }),
  );
  const run = await supervise([await ticket([output('ok')])]);
  expect(valueOf(run, 'outcome').response).toBe('Nothing to do.');
});

test('bad input, an unlisted workflow and a second call at once go back to the model and start nothing', async () => {
  const { api, model } = world;
  await publish(api, { name: 'Payroll', steps: [write('note')] });
  const workflow = await ticket([write('order', { input: { n: '{{ n }}' } })], { n: { type: 'number' } });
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
  expect(world.erp.requests.map(({ json }) => json)).toEqual([{ n: 1 }]);
  expect(run.children).toHaveLength(1);
  expect(valueOf(run, 'outcome').response).toBe('All done.');
});

test('a failed child goes back to the model, and the same input retries it without repeating a write', async () => {
  const { erp, model } = world;
  erp.on('/notes', (_request, count) => (count === 1 ? { status: 400, body: { error: 'locked' } } : {}));
  model.script(picks({ n: 1 }), picks({ n: '1' }), answers);
  const run = await supervise([
    await ticket([write('order'), write('note'), output('ok')], { n: { type: 'number' } }),
  ]);
  expect(model.toldBefore(2)).toMatch(/ended as failed[^]*<external-data-[^]*locked/);
  expect(model.toldBefore(3)).toBe('ok');
  expect(run.children).toMatchObject([{ status: 'completed' }]);
  expect(paths()).toEqual(['/orders', '/notes', '/notes']);
});

describe('a person is asked before a call that may repeat a write', () => {
  const fields = { what: { type: 'text' } };
  const alreadyWritten = (text: RegExp) => ({ 'Already written': { value: expect.stringMatching(text) } });

  test('after a child wrote and failed, whatever the new words are', async () => {
    const { api, erp, model } = world;
    erp.on('/notes', (_request, count) => (count === 1 ? { status: 400 } : {}));
    const order = { id: 'order', kind: 'call', workflow: await publish(api, { steps: [write('order')] }) };
    const key = await ticket([order, write('note')], fields);
    const words = ['A laptop', 'One notebook', 'One notebook', 'A computer'];
    model.script(...words.map((what) => picks({ what })), answers);
    let run = await supervise([key]);
    const show = alreadyWritten(/wrote with erp\.order, and then ended as failed/);
    expect(run.pending).toMatchObject([{ run: run.id, tool: key, input: { what: 'One notebook' }, show }]);
    const edit = { decision: 'approve', input: { another: 1 } };
    expect((await api.request('POST', `/approvals/${run.pending[0]?.id}`, edit)).status).toBe(422);

    run = await api.decide(run, { decision: 'reject', comment: 'It is ordered' });
    for (const answer of [3, 4]) expect(model.toldBefore(answer)).toContain('It is ordered');
    expect(run.pending).toMatchObject([{ input: { what: 'A computer' } }]);
    expect(paths()).toEqual(['/orders', '/notes']);

    expect(await api.decide(run)).toMatchObject({
      status: 'completed',
      steps: [{ error: expect.stringContaining(`a call of "${key}" has failed`) }],
    });
    expect(paths()).toEqual(['/orders', '/notes', '/orders', '/notes']);
    const rehearsal = await api.ok('POST', `/workflows/${run.workflow}/rehearsals?wait=60`, {
      budgetEur: 0,
    });
    expect(rehearsal.items).toMatchObject([{ verdict: 'same' }]);
  });

  test('with the input of a child that wrote and completed, and not with another', async () => {
    world.model.script(...['Ink', 'Paper', 'ink'].map((what) => picks({ what })), answers);
    const run = await supervise([await ticket([write('order')], fields)]);
    expect(run.pending).toMatchObject([{ input: { what: 'ink' }, show: alreadyWritten(/the same input/) }]);
    expect(paths()).toEqual(['/orders', '/orders']);
    await post(world.api, run, 'cancel');
  });

  test('for another workflow only if that can write with the same tool', async () => {
    const { api, model } = world;
    const giveUp = { ...output('Sold out'), fail: true };
    const workflows = [
      await ticket([write('order'), giveUp]),
      await publish(api, { name: 'Tell', steps: [write('note')] }),
      await publish(api, { name: 'Express', steps: [write('order')] }),
    ];
    model.script(picks(), picks({}, 'workflow_tell'), picks({}, 'workflow_express'), answers);
    const run = await supervise(workflows);
    expect(run.pending).toMatchObject([{ tool: workflows[2] }]);
    expect(paths()).toEqual(['/orders', '/notes']);
    await post(api, run, 'cancel');
  });

  test('when an agent proposes a write that it has made, although its tool needs no approval', async () => {
    const { api, model } = world;
    const orders = ['Ink', 'Paper', ' ink'].map((what) => calls('erp__order', { what }));
    model.script(...orders, finishes({}));
    const tools = [{ tool: 'erp.order', approval: false }];
    const key = await api.deploy({ steps: [{ id: 'work', kind: 'agent', instruction: 'Order.', tools }] });
    const run = await api.run(key);
    expect(run.pending).toMatchObject([{ input: { what: ' ink' }, show: alreadyWritten(/second write/) }]);
    expect((await api.decide(run, { decision: 'reject' })).status).toBe('completed');
    const rehearsal = await api.ok('POST', `/workflows/${key}/rehearsals?wait=60`, { budgetEur: 0 });
    expect(rehearsal.items).toMatchObject([{ verdict: 'same' }]);
    expect(paths()).toEqual(['/orders', '/orders']);
  });

  test('when a chat goes on after a reply that wrote and failed', async () => {
    const { api, model } = world;
    await api.ok('PUT', '/agents/buyer', { instruction: 'Buy.', tools: [{ tool: 'erp.order' }] });
    const talk = await Talk.begin(api, { agent: 'buyer', auto: true });
    const order = calls('erp__order', { what: 'Ink' });
    model.script(order, { status: 400, body: { error: { message: 'No' } } }, order);
    await talk.say('Order ink.');
    const { cards } = await talk.say('Go on.');
    expect(cards).toMatchObject([{ status: 'pending', show: alreadyWritten(/second write/) }]);
    expect(paths()).toEqual(['/orders']);
    await api.ok('POST', `${talk.path}/stop`);
  });
});

test('a rejected child goes back to the model, and nobody is asked again about the same input', async () => {
  const { api, model } = world;
  model.script(picks(), picks(), answers);
  const waiting = await supervise([await ticket([write('order', { approval: true })])]);
  const run = await api.decide(waiting, { decision: 'reject', comment: 'Wrong team' });
  expect(run).toMatchObject({ status: 'completed', children: [{ status: 'rejected' }] });
  for (const answer of [2, 3]) expect(model.toldBefore(answer)).toContain('Wrong team');
  expect(paths()).toEqual([]);
});

test('nobody is asked again about a rejected call that another input leads to', async () => {
  const { api, model } = world;
  model.script(picks({ t: 'a' }), picks({ t: 'A' }), answers);
  const waiting = await supervise([
    await ticket([write('order', { approval: true })], { t: { type: 'text' } }),
  ]);
  const run = await api.decide(waiting, { decision: 'reject' });
  expect(run).toMatchObject({
    status: 'completed',
    children: [{ status: 'rejected' }, { status: 'rejected' }],
  });
  expect(paths()).toEqual([]);
});

test('a grandchild that a person cancels fails the step, and the model is not told', async () => {
  const { api, model } = world;
  model.script(picks(), answers);
  const call = { id: 'sub', kind: 'call', workflow: await ticket([write('order', { approval: true })]) };
  const run = await supervise([await ticket([call])]);
  await post(api, { id: run.pending[0]!.run }, 'cancel');
  expect((await api.until(run, 'failed')).error?.message).toContain('was cancelled');
  expect(model.requests).toHaveLength(1);
});

test('a write in doubt never goes to the model, not even when its run is terminated', async () => {
  const { api, erp, model, instance } = world;
  erp.on('/orders', () => 'drop');
  model.script(picks(), answers);
  const run = await supervise([await ticket([write('order')])]);
  expect(run.interruption?.reason).toBe('outcome_unknown');
  await instance.temporal.terminate(run.children[0]!);
  expect((await api.until(run, 'failed')).error?.message).toContain(
    'outcome of one of its writes is unknown',
  );
  expect((await post(api, run, 'retry')).interruption?.reason).toBe('outcome_unknown');
  expect(model.requests).toHaveLength(1);
  expect(paths()).toEqual(['/orders']);
});

test('a model that never answers is stopped after maxIterations', async () => {
  world.model.script(() => picks());
  const run = await supervise([await ticket([output('again')])], { maxIterations: 3 });
  expect(run).toMatchObject({
    status: 'completed',
    steps: [{ error: expect.stringContaining('limit of 3') }],
  });
  expect(valueOf(run, 'outcome')).toMatchObject({
    stopped: 'max_iterations',
    iterations: [{}, {}, { iteration: 3 }],
  });
  expect(world.model.requests).toHaveLength(3);
  expect(run.children).toHaveLength(3);
});

test('without `into`, a supervisor that ends at its bound fails and says so, and a retry grants more', async () => {
  world.model.script(picks(), answers);
  const run = await supervise([await ticket([write('order')])], { maxIterations: 1, into: undefined });
  expect(run.error).toEqual({ step: 'route', message: expect.stringContaining('limit of 1 iterations') });
  expect((await post(world.api, run, 'retry')).status).toBe('completed');
  expect(paths()).toEqual(['/orders']);
});

test("a model's timeout passes by itself, its lack of credit waits for resume, and its refusal for retry", async () => {
  const { api, model } = world;
  model.script(
    picks(),
    'hold',
    { status: 402, body: { error: { message: 'Empty' } } },
    { status: 400, body: { error: { message: 'No' } } },
    answers,
  );
  const run = await supervise([await ticket([write('order')])], { timeoutSeconds: 3 });
  expect(run.interruption?.reason).toBe('no_credit');
  expect((await post(api, run, 'resume')).status).toBe('failed');
  expect(valueOf(await post(api, run, 'retry'), 'outcome').response).toBe('All done.');
  expect(paths()).toEqual(['/orders']);
});
