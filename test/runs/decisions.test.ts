import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, describe, expect, test } from '@jest/globals';
import type { JournalEntry, Run } from '../../schemas/runs/run.ts';
import type { RefusedSignal } from '../../schemas/runs/waits.ts';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { calls, finishes } from '../support/model.ts';
import { adminKey, signed, tokenFor, type Key } from '../support/signals.ts';
import { cancelOpenRuns, useWorld } from '../support/world.ts';
import { signUp } from '../teams/people.ts';

const mailInput = {
  type: 'object',
  required: ['to'],
  properties: { to: { type: 'string' }, copies: { type: 'integer' } },
};
const world = useWorld(
  { order: { method: 'POST', path: '/orders' }, mail: { method: 'POST', path: '/mails', input: mailInput } },
  { STELLWERK_OPEN_SIGN_UP: 'true' },
);

const order = (rest: object = {}) => ({
  id: 'order',
  kind: 'action',
  tool: 'erp.order',
  input: { item: 'desk' },
  ...rest,
});
const waitingRun = async (...steps: object[]) => world.api.run(await world.api.deploy({ steps }));
const idOf = (run: Run) => String(run.pending[0]?.id);
const written = () => world.erp.requests.map(({ json }) => json);

describe('the API', () => {
  afterAll(() => cancelOpenRuns(world.api));
  const decide = (run: Run, body: object, api = world.api) =>
    api.request('POST', `/approvals/${idOf(run)}`, body);

  test('of two approvals at once, one wins and one write follows', async () => {
    const run = await waitingRun(order());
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
    const key = await api.deploy({ steps: [order()] });
    for (let round = 0; round < 4; round++) {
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
    const run = await waitingRun(order());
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
      order({ tool: 'erp.mail', input: { to: 'a@example.com', copies: 1 }, fills }),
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

  test('a rejection ends the run with who and why', async () => {
    const ended = await world.api.decide(await waitingRun(order()), {
      decision: 'reject',
      comment: 'Too dear',
    });
    expect(ended).toMatchObject({ status: 'rejected', reason: 'Rejected by admin@localhost: Too dear' });
    expect(written()).toEqual([]);
  });

  test('an approval that expires writes nothing, and a late click is refused', async () => {
    const told = { id: 'told', kind: 'output', value: '{{ rejection.expired }}' };
    const run = await waitingRun(order({ approval: { timeoutSeconds: 1, onReject: 'told' } }), told);
    expect((await world.api.until(run, 'completed')).output).toBe(true);
    const [{ content }] = (await world.api.ok('GET', `/runs/${run.id}/journal`)).items;
    const late = await world.api.request('POST', `/approvals/${content.id}`, { decision: 'approve' });
    expect(late).toMatchObject({ status: 409, body: { detail: expect.stringContaining('expired') } });
    expect(world.erp.requests).toEqual([]);
  });

  test("the approval of a loop's first round does not count for the second", async () => {
    const first = await waitingRun(order({ fills: { id: '{{ result.id }}' }, next: 'again' }), {
      id: 'again',
      kind: 'condition',
      rules: [{ field: 'id', op: 'eq', value: 'R-1', next: 'order' }],
    });
    await world.api.decide(first);
    expect((await decide(first, { decision: 'approve' })).status).toBe(409);
    expect(written()).toHaveLength(1);
  });

  test('only a named approver decides, and sees no more of the run than is shown', async () => {
    const { api } = world;
    const [approver, other] = [await api.newMember(), await api.newMember('admin')];
    const key = await api.deploy({
      trigger: {
        type: 'form',
        fields: { shown: { type: 'file' }, hidden: { type: 'file' }, boss: { type: 'text' } },
      },
      steps: [order({ approval: { approvers: ['{{ boss }}', 'left@example.com'], show: ['shown'] } })],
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

  test("the button of an agent's earlier question or mail does not settle the next, and a fixed value cannot be edited", async () => {
    const { api, model } = world;
    model.script(
      calls('ask_user', { question: 'Which colour?' }),
      calls('ask_user', { question: 'Which size?' }),
      calls('erp__mail', { copies: 1 }),
      calls('erp__mail', { copies: 2 }),
      finishes({}),
    );
    const tools = [{ tool: 'erp.mail', fixed: { to: 'office@example.com' } }];
    const steps = [{ id: 'work', kind: 'agent', instruction: 'Do it.', questions: true, tools }];
    const colour = await api.run(await api.deploy({ trigger: { type: 'form', fields: {} }, steps }));
    const size = await api.decide(colour, { answer: 'green' });
    expect((await api.request('POST', `/questions/${idOf(colour)}`, { answer: 'red' })).status).toBe(409);
    const first = await api.decide(size, { answer: 42 });
    expect([model.toldBefore(2), model.toldBefore(3)]).toEqual(['green', '42']);

    const second = await api.decide(first, { decision: 'reject' });
    expect((await decide(first, { decision: 'approve' })).status).toBe(409);
    expect((await api.rested(second)).pending).toMatchObject([{ id: idOf(second), input: { copies: 2 } }]);
    const refused = await decide(second, { decision: 'approve', input: { to: 'other@example.com' } });
    expect(refused).toMatchObject({ status: 422, body: { problems: [{ path: 'input.to' }] } });
    expect(written()).toEqual([]);

    await api.decide(second, { decision: 'approve', input: { to: 'office@example.com', copies: 3 } });
    expect(written()).toEqual([{ to: 'office@example.com', copies: 3 }]);
    expect(model.toldBefore(5)).toContain('{"copies":3}');
    expect(JSON.stringify(model.requests)).not.toContain('office@example.com');
  });
});

describe('signals', () => {
  afterAll(() => cancelOpenRuns(world.api));
  const approve = { decision: 'approve' };
  const send = async (run: Run, name: string, ...payload: unknown[]) =>
    (await world.instance.temporal.execution(run)).signal(name, ...payload);
  const newKey = (rest: object = {}, api = world.api): Promise<Key> =>
    api.ok('POST', '/keys', { name: 'Chat', ...rest });

  async function refusalsIn(run: Run): Promise<RefusedSignal[]> {
    const { items } = await world.api.ok('GET', `/runs/${run.id}/journal?limit=200`);
    return items.flatMap(({ type, content }: JournalEntry) => (type === 'signal' ? [content] : []));
  }

  test('a signal without proof decides nothing, and the journal says why', async () => {
    const { api, instance } = world;
    const [run, other, stranger] = [
      await waitingRun(order()),
      await waitingRun(order()),
      await signUp(api.url),
    ];
    const outsider = await api.newMember();
    const revoked = await newKey();
    await api.ok('DELETE', `/keys/${revoked.id}`);
    const id = idOf(run);
    const claims = { id, ...approve };
    const [header, , signature] = tokenFor({ id, decision: 'reject' }).split('.');
    const tokens = [
      'no token',
      tokenFor(claims, { ...adminKey, key: 'a guess' }),
      `${header}.${tokenFor(claims).split('.')[1]}.${signature}`,
      tokenFor(claims, adminKey, { alg: 'none' }).replace(/[^.]+$/, ''),
      tokenFor(claims, adminKey, { kid: { $ne: null } }),
      tokenFor(claims, adminKey, { crit: 7 }),
      tokenFor('[]'),
      tokenFor({ ...claims, exp: 1 }),
      tokenFor({ ...claims, id: idOf(other) }),
      tokenFor({ ...claims, inputs: { item: 'chair' } }),
      tokenFor(`{"id":"${id}","decision":"approve","input":{"n":${'['.repeat(9000) + ']'.repeat(9000)}}}`),
      tokenFor(claims, revoked),
      tokenFor(claims, await newKey({ scope: 'mcp' })),
      tokenFor(claims, await newKey({}, stranger)),
      tokenFor(claims, await newKey({}, outsider)),
    ];
    for (const token of tokens) await send(run, 'approval', { id, token });
    await send(run, 'approval');
    for (const payload of ['approve', null, { id }, { id, token: 7 }, { ...claims, by: 'admin@localhost' }])
      await send(run, 'approval', payload);
    const broken = ['--input', '{broken', '--input-meta', 'encoding=unheard/of'];
    await instance.temporal.cli('workflow', 'signal', '-w', run.id, '--name', 'approval', ...broken);
    await send(run, 'approval', signed(idOf(other), approve));
    for (const name of ['answer', 'resume', 'approve']) await send(run, name, signed(id, approve));

    // The values beside the token are not signed, and so do not count.
    await send(run, 'approval', { ...signed(id, { decision: 'reject' }), ...approve, by: outsider.id });
    expect((await api.until(run, 'rejected')).reason).toBe('Rejected by admin@localhost.');
    expect(written()).toEqual([]);
    expect((await api.rested(other)).status).toBe('waiting');
    const refusals = await refusalsIn(run);
    expect(refusals.map(({ by, reason }) => `${by ?? 'nobody'}: ${reason}`).sort()).toEqual(
      [
        /^admin@localhost: .*answer/,
        /^admin@localhost: .*inputs/,
        /^mem_\w+: There is no approval/,
        /^nobody: A signal needs \{ id, token \}/,
        /^nobody: A signal needs \{ id, token \}/,
        /^nobody: Only the signals "approval" and "answer"/,
        /^nobody: The "kid" of the token names no key/,
        /^nobody: The header of the token needs "kid"/,
        /^nobody: The token has expired/,
        /^nobody: The token is malformed/,
        /^nobody: The token is no JWT/,
        /^nobody: The token must be signed with HS256/,
        /^nobody: The token was not made for the "id"/,
        /^nobody: The token's signature is wrong/,
        /^nobody: This key is only for MCP/,
        /^nobody: This run has no approval or question with that id/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    const { refusedSignals } = await api.ok('GET', `/inbox/${id}`);
    expect(refusedSignals).toContainEqual({ reason: 'The token has expired.' });
    expect(JSON.stringify(refusedSignals)).not.toContain(outsider.id);
    expect(instance.process.output).toContain('A signal was refused.');
  });

  test("a token from Temporal's history is good for nothing else", async () => {
    const { api } = world;
    const run = await waitingRun(order({ next: 'second' }), order({ id: 'second' }));
    const first = signed(idOf(run), { ...approve, input: { item: 'chair' }, iat: 1, jti: 'a' });
    await send(run, 'approval', first);
    const second = await eventually('the second approval', async () => {
      const now = await api.rested(run);
      return now.pending[0]?.step === 'second' && now;
    });
    await send(run, 'approval', first);
    await send(run, 'approval', { ...first, id: idOf(second) });
    await eventually('both refusals', async () => (await refusalsIn(run)).length === 2);
    expect((await api.rested(run)).pending).toMatchObject([{ id: idOf(second) }]);
    expect(written()).toEqual([{ item: 'chair' }]);
    expect((await new Client(api.url, first.token).request('GET', '/inbox')).status).toBe(401);
    expect(await world.instance.plainHistory(run)).not.toContain(api.key);
  });

  test('no signal settles a write in doubt', async () => {
    const { api, erp } = world;
    erp.on('/orders', () => ({ status: 500 }));
    const run = await waitingRun(order({ approval: false }));
    const id = run.interruption?.id;
    await send(run, 'resume', { id });
    await send(run, 'resume', { id, outcome: 'not_done' });
    await send(run, 'approval', signed(id, approve));
    await eventually('both refusals', async () => (await refusalsIn(run)).length === 2);
    expect((await api.rested(run)).interruption).toMatchObject({ id, reason: 'outcome_unknown' });
    expect(written()).toHaveLength(1);
  });

  test.each([
    ['forged tokens', (id: string, filler: string) => ({ id, token: filler })],
    ['signals for no wait', (_id: string, filler: string) => ({ id: filler })],
  ])('a flood of %s neither fills the history nor displaces a good signal', async (_what, junkOf) => {
    const run = await waitingRun(order());
    const junk = junkOf(idOf(run), 'x'.repeat(450_000));
    const flood = (count: number) =>
      Promise.all(Array.from({ length: count }, () => send(run, 'approval', junk).catch(String)));
    const { runId } = await world.instance.temporal.describe(run);
    await flood(11);
    await eventually(
      'a new execution',
      async () => (await world.instance.temporal.describe(run)).runId !== runId,
    );
    await flood(9);
    await send(run, 'approval', signed(idOf(run), approve));
    await flood(3);
    await world.api.until(run, 'completed');
    expect(written()).toHaveLength(1);
    expect((await refusalsIn(run)).length).toBeLessThanOrEqual(2);
  });

  test('the example of the manual signs for a key that only decides, and a long number keeps its digits', async () => {
    const { api, erp } = world;
    const approver = await api.newMember();
    const { id: keyId, key } = await newKey({ scope: 'decide' }, approver);
    const run = await waitingRun(order({ approval: { approvers: [approver.id] } }));
    const claims = `{"id": "${idOf(run)}", "decision": "approve", "input": {"item": 12345678901234567891}}`;
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['examples/signal-token.mjs', keyId, claims],
      {
        env: { ...process.env, STELLWERK_KEY: key },
      },
    );
    await world.instance.temporal.cli(
      'workflow',
      'signal',
      '-w',
      run.id,
      '--name',
      'approval',
      '--input',
      stdout,
    );
    await api.until(run, 'completed');
    expect(erp.requests.map(({ text }) => text)).toEqual(['{"item":12345678901234567891}']);
    expect((await api.ok('GET', `/audit?subject=${run.id}`)).items).toMatchObject([
      { action: 'approval.approved', member: approver.id },
    ]);
  });

  test('the command line makes the token with which a question is answered', async () => {
    const { api, model } = world;
    model.script(calls('ask_user', { question: 'Which colour?' }), finishes({ report: 'done' }));
    const fills = { report: { type: 'text' } };
    const steps = [{ id: 'work', kind: 'agent', instruction: 'Do it.', fills, questions: true }];
    const run = await api.run(await api.deploy({ trigger: { type: 'form', fields: {} }, steps }));
    const { key } = await newKey({ scope: 'decide' });
    const command = new ProductProcess(['token', idOf(run), '--answer', 'grün'], {
      STELLWERK_URL: api.url,
      STELLWERK_KEY: key,
    });
    expect(await command.exited).toBe(0);
    expect((await api.rested(run)).status).toBe('waiting');
    await send(run, 'answer', JSON.parse(command.output));
    await api.until(run, 'completed');
    expect(model.toldBefore(2)).toBe('grün');
  });
});
