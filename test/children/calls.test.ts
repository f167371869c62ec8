import { afterAll, describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { calls, finishes } from '../support/model.ts';
import { cancelOpenRuns, useBareWorld, useErpTools } from '../support/world.ts';
import { form, get, inOrder, output, overwriteField, post, publish, tools, write } from './support.ts';

const world = useBareWorld();

describe('call', () => {
  afterAll(() => cancelOpenRuns(world.api));
  useErpTools(world, tools);
  const orders = () => world.erp.received('/orders');
  const call = (workflow: string, rest: object = {}) => ({
    id: 'sub',
    kind: 'call',
    workflow,
    into: 'got',
    ...rest,
  });
  const caller = (workflow: string, rest: object = {}) => ({
    steps: inOrder(call(workflow, rest), output('{{ got }}')),
  });
  const child = (...steps: { id: string }[]) => publish(world.api, { steps: inOrder(...steps) });
  const runCaller = async (workflow: string, rest: object = {}) =>
    world.api.run(await world.api.deploy(caller(workflow, rest)));

  test('a child is a run of its own, linked both ways, and its output keeps its origins', async () => {
    const { api, erp, instance } = world;
    const key = await publish(api, {
      trigger: form({ amount: { type: 'number' }, own: { type: 'text' } }),
      steps: inOrder(
        write('order', { input: { amount: '{{ amount }}' }, fills: { id: '{{ result.id }}' } }),
        output({ order: '{{ id }}' }),
      ),
    });
    const parent = await api.deploy({
      trigger: form({ typed: { type: 'text' } }),
      ...caller(key, { input: { amount: '{{ typed }}', own: 'from the author' } }),
    });
    const run = await api.run(parent, { typed: '1.428,50' });
    expect(run).toMatchObject({ status: 'completed', output: { order: 'R-1' }, parent: null });
    expect(run.fields.got).toMatchObject({ external: true, origins: ['trigger', 'erp.order'] });
    expect(erp.requests.map(({ json }) => json)).toEqual([{ amount: 1428.5 }]);
    expect(run.children).toEqual([
      { id: expect.any(String), workflow: key, number: 1, step: 'sub', status: 'completed' },
    ]);

    const sub = await get(api, run.children[0]?.id);
    expect(sub).toMatchObject({
      parent: run.id,
      version: 1,
      fields: { amount: { origins: ['trigger'] }, own: { external: false } },
    });
    expect((await api.ok('GET', `/runs?parent=${run.id}`)).items).toMatchObject([{ id: sub.id }]);
    const history = await instance.history(sub);
    expect(JSON.parse(history).events[0].workflowExecutionStartedEventAttributes).toMatchObject({
      workflowType: { name: `${key}@1` },
      parentWorkflowExecution: { workflowId: run.id },
    });
    const both = (await instance.plainHistory(sub)) + (await instance.plainHistory(run));
    expect(both).toContain('"step":"order"');
    expect(both).not.toMatch(/1428\.5|428,50|from the author/);
  });

  test("a call's input is rendered once, so that it cannot fail beside the child that it was for", async () => {
    const key = await publish(world.api, {
      trigger: form({ amount: { type: 'number' } }),
      steps: inOrder(write('order', { approval: true }), output('ordered')),
    });
    const steps = inOrder(
      { id: 'count', kind: 'set', fills: { count: 1 } },
      call(key, { input: { amount: '{{ count | plus: 1 }}' }, onFailure: 'continue' }),
      output('{{ got | default: "fallback" }}'),
    );
    const run = await world.api.run(await world.api.deploy({ steps }));
    await overwriteField(world, run, 'count', 'many');
    expect((await world.api.decide(run)).output).toBe('ordered');
    expect(orders()).toHaveLength(1);
  });

  test('the version is pinned at publishing, even when the child is deleted', async () => {
    const { api } = world;
    const key = await child(output('first'));
    const parent = await api.deploy(caller(key));
    await publish(api, { steps: [output('second')] }, key);
    expect((await api.run(parent)).output).toBe('first');
    expect((await api.ok('GET', `/workflows/${parent}`)).changed).toBe(true);
    await api.deploy(caller(key), parent);
    await api.ok('DELETE', `/workflows/${key}`);
    expect((await api.run(parent)).output).toBe('second');
  });

  test("a grandchild's question and approval show at the top, which waits through both", async () => {
    const { api, model } = world;
    model.script(calls('ask_user', { question: 'Which colour?' }), finishes({ colour: 'green' }));
    const ask = {
      id: 'ask',
      kind: 'agent',
      instruction: 'Ask.',
      questions: true,
      fills: { colour: { type: 'text' } },
    };
    const grandchild = await publish(api, {
      trigger: form({}),
      steps: inOrder(
        ask,
        write('order', { approval: true, input: { colour: '{{ colour }}' } }),
        output('{{ colour }}'),
      ),
    });
    let run = await runCaller(await publish(api, caller(grandchild)));
    const asker = (await get(api, run.children[0]?.id)).children[0]?.id;
    expect(run).toMatchObject({
      status: 'waiting',
      pending: [{ type: 'question', run: asker, step: 'ask' }],
    });
    expect((await api.ok('GET', '/runs?status=waiting')).items).toHaveLength(3);
    expect((await api.ok('GET', '/inbox')).items).toHaveLength(1);

    run = await api.decide(run, { answer: 'green' });
    expect(run).toMatchObject({
      status: 'waiting',
      pending: [{ type: 'approval', run: asker, input: { colour: 'green' } }],
    });
    expect(await api.decide(run)).toMatchObject({ status: 'completed', output: 'green', pending: [] });
    expect(orders()).toHaveLength(1);
  });

  test('a file reaches the child, and deleting the root deletes the child and the file', async () => {
    const { api } = world;
    const trigger = form({ file: { type: 'file' } });
    const read = {
      id: 'read',
      kind: 'action',
      tool: 'files.read',
      input: { file: '{{ file }}' },
      fills: { text: '{{ result.text }}' },
    };
    const key = await publish(api, { trigger, steps: inOrder(read, output('{{ text }}')) });
    const file = await api.upload('test/fixtures/files/summe.pdf');
    const run = await api.run(
      await api.deploy({ trigger, ...caller(key, { input: { file: '{{ file }}' } }) }),
      { file },
    );
    expect(run.output).toContain('Summe 84,20 €');

    const paths = [`/runs/${run.children[0]?.id}`, `/files/${file.id}`];
    expect((await api.request('DELETE', paths[0]!)).status).toBe(409);
    await api.ok('DELETE', `/runs/${run.id}`);
    for (const path of paths) expect((await api.request('GET', path)).status).toBe(404);
  });

  describe('a child that does not complete', () => {
    test('fails the step, and a retry goes on in the same child without repeating its write', async () => {
      const { api, erp } = world;
      erp.on('/notes', (_request, count) => (count === 1 ? { status: 400, body: { error: 'closed' } } : {}));
      const failed = await runCaller(await child(write('order'), write('note'), output('ok')));
      expect(failed).toMatchObject({
        status: 'failed',
        error: { step: 'sub', message: expect.stringMatching(/at step "note".*closed/) },
      });
      expect((await api.request('POST', `/runs/${failed.children[0]?.id}/retry`)).body.detail).toContain(
        failed.id,
      );

      const retried = await post(api, failed, 'retry');
      expect(retried).toMatchObject({
        status: 'completed',
        output: 'ok',
        children: [{ id: failed.children[0]?.id }],
      });
      expect(orders()).toHaveLength(1);
    });

    test('ends the parent as rejected, or gives no value with onFailure: continue', async () => {
      const { api } = world;
      const key = await child(write('order', { approval: true }), output('ok'));
      const no = { decision: 'reject', comment: 'Too dear' };
      expect(await api.decide(await runCaller(key), no)).toMatchObject({
        status: 'rejected',
        reason: expect.stringContaining('Too dear'),
      });
      const lenient = await api.run(await api.deploy({ steps: [call(key, { onFailure: 'continue' })] }));
      expect(await api.decide(lenient, no)).toMatchObject({
        status: 'completed',
        fields: { got: { noValue: expect.stringContaining('Too dear') } },
      });
      expect(orders()).toEqual([]);
    });

    test('gives no value when it is not responsible', async () => {
      const { api, model } = world;
      model.script(calls('decide', { responsible: false, reason: 'It is a reminder.' }));
      const key = await publish(api, {
        trigger: { type: 'manual', responsibility: 'Invoices' },
        steps: inOrder(write('order'), output('ok')),
      });
      expect(await api.run(await api.deploy({ steps: [call(key)] }))).toMatchObject({
        status: 'completed',
        fields: { got: { noValue: expect.stringContaining('It is a reminder.') } },
        children: [{ status: 'skipped' }],
      });
      expect(orders()).toEqual([]);
    });

    test('is not started on input that its form refuses', async () => {
      const { api } = world;
      const key = await publish(api, {
        trigger: form({ amount: { type: 'number' } }),
        steps: [output('ok')],
      });
      const parent = await api.deploy({
        trigger: form({ typed: { type: 'text' } }),
        ...caller(key, { input: { amount: '{{ typed }}' } }),
      });
      expect(await api.run(parent, { typed: '1.428' })).toMatchObject({
        status: 'failed',
        error: { message: expect.stringContaining('input.amount') },
        children: [],
      });
    });
  });

  describe('a write in doubt in a child', () => {
    const doubted = async () => {
      world.erp.on('/orders', () => ({ status: 500 }));
      const key = await child(write('order', { fills: { id: '{{ result.id }}' } }), output('{{ id }}'));
      return runCaller(key, { onFailure: 'continue' });
    };

    test('shows on the parent, and can be settled there', async () => {
      const run = await doubted();
      expect(run).toMatchObject({
        status: 'interrupted',
        interruption: { reason: 'outcome_unknown', run: run.children[0]?.id },
      });
      expect((await world.api.request('POST', `/runs/${run.id}/resume`)).status).toBe(422);
      const done = await post(world.api, run, 'resume', { outcome: 'done', result: { id: 'B-9' } });
      expect(done).toMatchObject({ status: 'completed', output: 'B-9' });
      expect(orders()).toHaveLength(1);
    });

    test('ends the root when the child is discarded', async () => {
      const run = await doubted();
      expect((await post(world.api, run.children[0]!, 'discard')).status).toBe('cancelled');
      expect((await get(world.api, run.id)).status).toBe('cancelled');
    });
  });

  test('cancelling only a child fails the step that called it', async () => {
    const run = await runCaller(await child(write('order', { approval: true }), output('ok')));
    await post(world.api, run.children[0]!, 'cancel');
    expect(await world.api.rested(run)).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('was cancelled') },
    });
  });

  test.each([{ onFailure: 'continue' }, { each: [1] }])(
    'a child that is cancelled in mid-write fails the run, in spite of %j',
    async (rest) => {
      const { api, erp } = world;
      erp.on('/orders', () => 'hold');
      const run = await api.start(await api.deploy(caller(await child(write('order')), rest)));
      await eventually('the order', () => orders().length);
      await post(api, (await get(api, run.id)).children[0]!, 'cancel');
      expect((await api.rested(run)).error).toEqual({
        step: 'sub',
        message: expect.stringMatching(/writes is unknown: see erp\.order/),
      });
      expect(orders()).toHaveLength(1);
    },
  );

  test('terminating the parent stops its child, and a retry takes both up again', async () => {
    const { api, instance } = world;
    const run = await runCaller(await child(write('note'), write('order', { approval: true }), output('ok')));
    await instance.temporal.terminate(run);
    await api.until(run.children[0]!, 'failed');
    expect(
      (await api.request('POST', `/approvals/${run.pending[0]?.id}`, { decision: 'approve' })).status,
    ).toBe(409);

    const retried = await post(api, run, 'retry');
    expect(retried.pending).toMatchObject([{ id: run.pending[0]?.id }]);
    expect((await api.decide(retried)).output).toBe('ok');
    expect(world.erp.requests.map(({ path }) => path)).toEqual(['/notes', '/orders']);
  });

  test("another member's workflow can be called only while it is shared", async () => {
    const { api } = world;
    const other = await api.newMember('admin');
    const key = await publish(other, { steps: [output('theirs')] });
    expect(
      (await api.ok('PUT', '/workflows/prying', { trigger: { type: 'manual' }, ...caller(key) })).problems,
    ).toMatchObject([{ path: 'steps[0].workflow' }]);
    const share = (access: string) => publish(other, { access, steps: [output('theirs')] }, key);
    await share('workspace');
    const parent = await api.deploy(caller(key));
    await share('private');
    const run = await api.run(parent);
    expect(run).toMatchObject({
      status: 'interrupted',
      interruption: { reason: 'permission' },
      children: [],
    });
    await share('workspace');
    expect((await post(api, run, 'resume')).output).toBe('theirs');
    await share('private');
    await other.ok('DELETE', `/workflows/${key}`);
    expect((await api.run(parent)).interruption?.reason).toBe('permission');
  });

  test("an author's private child runs for whoever may use the parent, and as their run", async () => {
    const { api } = world;
    const parent = await api.deploy({ access: 'workspace', ...caller(await child(output('lent'))) });
    const user = await api.newMember();
    await user.ok('PUT', `/workflows/${parent}/installation`, {});
    const run = await user.run(parent);
    expect(run.output).toBe('lent');
    expect((await get(user, run.children[0]?.id)).status).toBe('completed');
    expect((await api.request('GET', `/runs/${run.children[0]?.id}`)).status).toBe(404);
  });
});

describe('wait', () => {
  useErpTools(world, tools);
  const orders = () => world.erp.received('/orders');
  const waiter = (timing: object, rest: object = {}) =>
    world.api.deploy({ ...rest, steps: inOrder({ id: 'pause', kind: 'wait', ...timing }, write('order')) });
  const asleep = ({ id }: { id: string }) =>
    eventually('the wait to begin', async () => {
      const run = await get(world.api, id);
      return run.steps[0]?.until !== undefined && run;
    });

  test('goes on after its seconds and no sooner, also when signals and a crash wake it', async () => {
    const { api, instance } = world;
    const run = await asleep(await api.start(await waiter({ seconds: 4 })));
    await instance.temporal.signal(run, 'resume', { id: '*' });
    await instance.restart('SIGKILL');
    const [pause] = (await api.until(run, 'completed')).steps;
    expect(Date.parse(pause!.until!) - Date.parse(pause!.startedAt)).toBe(4000);
    expect(pause!.endedAt! >= pause!.until!).toBe(true);
    expect(orders()).toHaveLength(1);
  });

  test("reads `until` in the workflow's zone, passes a time gone by, and refuses what is none", async () => {
    const { api } = world;
    const key = await waiter(
      { until: '{{ when }}' },
      { timezone: 'Asia/Tokyo', trigger: form({ when: { type: 'text' } }) },
    );
    const day = new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10);
    const run = await asleep(await api.start(key, { when: `${day} 09:30` }));
    expect(run).toMatchObject({ status: 'running', steps: [{ until: `${day}T00:30:00.000Z` }] });
    expect((await post(api, run, 'cancel')).status).toBe('cancelled');
    expect(orders()).toEqual([]);

    expect((await api.run(key, { when: '3.4.2020' })).status).toBe('completed');
    expect((await api.run(key, { when: 'soon' })).error?.message).toContain('"soon" is not a date');
    expect((await api.run(key, { when: '2999-01-01' })).error?.message).toContain('limit of 366 days');
  });
});
