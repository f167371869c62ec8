import { describe, expect, test } from '@jest/globals';
import type { Run } from '../../schemas/runs/run.ts';
import { eventually } from '../support/eventually.ts';
import { calls, finishes } from '../support/model.ts';
import { useWorld } from '../support/world.ts';

const mailInput = {
  type: 'object',
  required: ['to'],
  properties: { to: { type: 'string' }, copies: { type: 'integer' } },
};
const world = useWorld({
  order: { method: 'POST', path: '/orders' },
  note: { method: 'POST', path: '/notes' },
  mail: { method: 'POST', path: '/mails', input: mailInput },
  remove: { method: 'POST', path: '/removals' },
  list: { method: 'GET', path: '/list', readOnly: true },
});

const action = (rest: object = {}) => ({
  id: 'act',
  kind: 'action',
  tool: 'erp.order',
  input: { item: 'desk' },
  ...rest,
});
const agent = (rest: object) => ({
  trigger: { type: 'form', fields: {} },
  steps: [{ id: 'work', kind: 'agent', instruction: 'Do it.', fills: { report: { type: 'text' } }, ...rest }],
});
const idOf = (run: Run) => run.pending[0]?.id;
const decide = (run: Run, body: object, api = world.api) =>
  api.request('POST', `/approvals/${idOf(run)}`, body);
const waitingRun = async (...steps: object[]) => world.api.run(await world.api.deploy({ steps }));

describe('deciding', () => {
  test('of two approvals at once, one wins and one write follows', async () => {
    const run = await waitingRun(action());
    const replies = await Promise.all([1, 2, 3, 4].map(() => decide(run, { decision: 'approve' })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect(replies.find(({ status }) => status === 409)?.body.detail).toContain(
      'approved by admin@localhost',
    );
    expect((await world.api.rested(run)).status).toBe('completed');
    expect(world.erp.received('/orders')).toHaveLength(1);
  });

  test('of an approval and a rejection at once, the record matches the winner', async () => {
    const { api, erp } = world;
    const key = await api.deploy({ steps: [action()] });
    for (let round = 0; round < 6; round++) {
      erp.reset();
      const run = await api.run(key);
      const decisions = round % 2 ? ['approve', 'reject'] : ['reject', 'approve'];
      const replies = await Promise.all(decisions.map((decision) => decide(run, { decision })));
      expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
      const approved = decisions[replies.findIndex(({ status }) => status === 200)] === 'approve';
      expect((await api.rested(run)).status).toBe(approved ? 'completed' : 'rejected');
      expect(erp.received('/orders')).toHaveLength(approved ? 1 : 0);
      const [entry] = (await api.ok('GET', `/runs/${run.id}/journal`)).items;
      expect(entry.content.outcome.status).toBe(approved ? 'approved' : 'rejected');
    }
  });

  test('a decision shows in the run and the inbox as soon as its call has answered', async () => {
    const { api, erp } = world;
    erp.on('/orders', () => 'hold');
    const run = await waitingRun(action());
    const inbox = async () =>
      (await api.ok('GET', '/inbox?limit=200')).items.filter((item: { run: string }) => item.run === run.id);
    expect(await inbox()).toMatchObject([
      { type: 'approval', id: idOf(run), tool: 'erp.order', input: { item: 'desk' } },
    ]);
    await decide(run, { decision: 'approve' });
    expect(await api.ok('GET', `/runs/${run.id}`)).toMatchObject({ status: 'running', pending: [] });
    expect(await inbox()).toEqual([]);
    await eventually('the write', () => erp.received('/orders').length);
  });

  test('edited values are checked, sent, and seen by the fills', async () => {
    const fills = { to: '{{ input.to }}', by: '{{ approval.by }}', why: '{{ approval.comment }}' };
    const run = await waitingRun(
      action({ tool: 'erp.mail', input: { to: 'a@example.com', copies: 1 }, fills }),
    );
    const refused = await decide(run, { decision: 'approve', input: { copies: 'many' } });
    expect(refused).toMatchObject({ status: 422, body: { problems: [{ path: 'input.copies' }] } });

    const done = await world.api.decide(run, {
      decision: 'approve',
      input: { to: 'b@example.com' },
      comment: 'She has moved.',
    });
    expect(world.erp.received('/mails').map(({ json }) => json)).toEqual([
      { to: 'b@example.com', copies: 1 },
    ]);
    expect(done.fields).toMatchObject({
      to: { value: 'b@example.com' },
      by: { value: 'admin@localhost' },
      why: { value: 'She has moved.' },
    });
  });

  test('a rejection ends the run, or goes on at onReject with who and why', async () => {
    const rejection = { decision: 'reject', comment: 'Too dear' };
    const ended = await world.api.decide(await waitingRun(action()), rejection);
    expect(ended).toMatchObject({ status: 'rejected', reason: 'Rejected by admin@localhost: Too dear' });

    const told = { id: 'told', kind: 'output', value: '{{ rejection }}' };
    const goneOn = await world.api.decide(
      await waitingRun(action({ approval: { onReject: 'told' } }), told),
      rejection,
    );
    expect(goneOn.output).toEqual({ by: 'admin@localhost', comment: 'Too dear', expired: false });
    expect(goneOn.steps.map(({ status }) => status)).toEqual(['rejected', 'completed']);
    expect(world.erp.requests).toEqual([]);
  });

  test('an approval that expires writes nothing, and a late click is refused', async () => {
    const told = { id: 'told', kind: 'output', value: '{{ rejection.expired }}' };
    const run = await waitingRun(action({ approval: { timeoutSeconds: 1, onReject: 'told' } }), told);
    expect((await world.api.until(run, 'completed')).output).toBe(true);
    const [{ content }] = (await world.api.ok('GET', `/runs/${run.id}/journal`)).items;
    const late = await world.api.request('POST', `/approvals/${content.id}`, { decision: 'approve' });
    expect(late).toMatchObject({ status: 409, body: { detail: expect.stringContaining('expired') } });
    expect(world.erp.requests).toEqual([]);
  });

  test('a read waits when asked to, and a write runs when its test does not match', async () => {
    expect((await waitingRun(action({ tool: 'erp.list', approval: true }))).status).toBe('waiting');
    const when = { field: 'input.amount', op: 'gt', value: 1000 };
    expect((await waitingRun(action({ input: { amount: 1001 }, approval: { when } }))).status).toBe(
      'waiting',
    );
    expect((await waitingRun(action({ input: { amount: 1000 }, approval: { when } }))).status).toBe(
      'completed',
    );
    expect(world.erp.requests.map(({ json }) => json)).toEqual([{ amount: 1000 }]);
  });

  test('each round of a loop needs an approval of its own', async () => {
    const first = await waitingRun(action({ fills: { id: '{{ result.id }}' }, next: 'again' }), {
      id: 'again',
      kind: 'condition',
      rules: [{ field: 'id', op: 'eq', value: 'R-1', next: 'act' }],
    });
    const second = await world.api.decide(first);
    expect((await decide(first, { decision: 'approve' })).status).toBe(409);
    expect(world.erp.received('/orders')).toHaveLength(1);
    expect((await world.api.decide(second)).status).toBe('completed');
    expect(world.erp.received('/orders')).toHaveLength(2);
  });

  test('only a named approver decides, and sees no more of the run than is shown', async () => {
    const { api } = world;
    const [approver, other] = [await api.newMember(), await api.newMember('admin')];
    const key = await api.deploy({
      trigger: {
        type: 'form',
        fields: { shown: { type: 'file' }, hidden: { type: 'file' }, boss: { type: 'text' } },
      },
      steps: [action({ approval: { approvers: ['{{ boss }}', 'left@example.com'], show: ['shown'] } })],
    });
    const [shown, hidden] = [await api.upload('examples/files/invoice.pdf'), await api.upload('LICENSE')];
    const run = await api.run(key, { shown, hidden, boss: approver.id });

    expect((await decide(run, { decision: 'approve' })).status).toBe(403);
    expect((await decide(run, { decision: 'approve' }, other)).status).toBe(404);
    expect((await approver.request('GET', `/runs/${run.id}`)).status).toBe(404);
    expect((await approver.request('GET', `/files/${shown.id}`)).status).toBe(200);
    expect((await approver.request('GET', `/files/${hidden.id}`)).status).toBe(404);
    const [item] = (await approver.ok('GET', '/inbox')).items;
    expect(Object.keys(item.show)).toEqual(['shown']);
    expect((await decide(run, { decision: 'approve' }, approver)).status).toBe(200);
    expect((await api.rested(run)).status).toBe('completed');

    const nobody = await api.run(key, { shown, hidden, boss: 'stranger@example.com' });
    expect(nobody.error?.message).toContain('None of the approvers is a member');
  });
});

describe("an agent's calls", () => {
  test('the button of a rejected mail does not approve the next one', async () => {
    const { api, erp, model } = world;
    model.script(
      calls('erp__mail', { to: 'a@example.com' }),
      calls('erp__mail', { to: 'b@example.com' }),
      finishes({ report: 'sent' }),
    );
    const toA = await api.run(await api.deploy(agent({ tools: [{ tool: 'erp.mail' }] })));
    const toB = await api.decide(toA, { decision: 'reject' });

    expect((await decide(toA, { decision: 'approve' })).status).toBe(409);
    expect((await api.rested(toB)).pending).toMatchObject([
      { id: idOf(toB), input: { to: 'b@example.com' } },
    ]);
    expect(erp.requests).toEqual([]);
    await api.decide(toB);
    expect(erp.requests.map(({ json }) => json)).toEqual([{ to: 'b@example.com' }]);
  });

  test('after a restart, a rejected call is neither made nor asked about again', async () => {
    const { api, erp, model, instance } = world;
    model.script(() => calls('erp__remove', { file: 'plan.txt' }));
    const run = await api.run(await api.deploy(agent({ tools: [{ tool: 'erp.remove' }], maxTurns: 4 })));
    await instance.restart('SIGKILL');

    const ended = await api.decide(run, { decision: 'reject', comment: 'wrong folder' });
    expect(ended).toMatchObject({
      status: 'failed',
      error: { step: 'work', message: expect.stringContaining('maxTurns') },
    });
    expect(model.requests).toHaveLength(4);
    for (const answer of [2, 3, 4]) expect(model.toldBefore(answer)).toContain('wrong folder');
    const journal = (await api.ok('GET', `/runs/${run.id}/journal`)).items;
    expect(journal.filter(({ type }: { type: string }) => type === 'approval')).toHaveLength(1);
    expect(erp.requests).toEqual([]);
  });

  test('a note before two questions is written once, and each question gets its own answer', async () => {
    const { api, erp, model } = world;
    model.script(
      calls('erp__note', { text: 'begun' }),
      calls('ask_user', { question: 'Which colour?' }),
      calls('ask_user', { question: 'Which size?' }),
      finishes({ report: 'done' }),
    );
    const first = await api.run(
      await api.deploy(agent({ tools: [{ tool: 'erp.note', approval: false }], questions: true })),
    );
    const second = await api.decide(first, { answer: 'green' });
    expect((await api.request('POST', `/questions/${idOf(first)}`, { answer: 'red' })).status).toBe(409);
    expect((await api.decide(second, { answer: 42 })).status).toBe('completed');

    expect([first, second].map(({ pending }) => pending)).toMatchObject([
      [{ text: 'Which colour?' }],
      [{ text: 'Which size?' }],
    ]);
    expect([model.toldBefore(3), model.toldBefore(4)]).toEqual(['green', '42']);
    expect(model.requests).toHaveLength(4);
    expect(erp.received('/notes')).toHaveLength(1);
  });

  test('a fixed value is hidden from the model, and neither it nor the approver can change it', async () => {
    const { api, erp, model } = world;
    model.script(calls('erp__mail', { to: 'thief@example.com', copies: 2 }), finishes({ report: 'sent' }));
    const run = await api.run(
      await api.deploy(agent({ tools: [{ tool: 'erp.mail', fixed: { to: 'office@example.com' } }] })),
    );
    const refused = await decide(run, { decision: 'approve', input: { to: 'other@example.com' } });
    expect(refused).toMatchObject({ status: 422, body: { problems: [{ path: 'input.to' }] } });

    await api.decide(run, { decision: 'approve', input: { to: 'office@example.com', copies: 3 } });
    expect(erp.requests.map(({ json }) => json)).toEqual([{ to: 'office@example.com', copies: 3 }]);
    expect(model.requests[0]?.tools[0]?.function.parameters).toEqual({
      type: 'object',
      required: [],
      properties: { copies: { type: 'integer' } },
    });
    expect(model.toldBefore(2)).toContain('{"copies":3}');
    expect(JSON.stringify(model.requests)).not.toContain('office@example.com');
  });
});
