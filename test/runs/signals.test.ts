import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Connection, WorkflowClient } from '@temporalio/client';
import type { JournalEntry, Run } from '../../schemas/runs/run.ts';
import type { RefusedSignal } from '../../schemas/runs/waits.ts';
import { markExecutionsOutdated } from '../../store/format-3/outdated-executions.ts';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { calls, finishes, says } from '../support/model.ts';
import { adminKey, signed, tokenFor, type Key } from '../support/signals.ts';
import { cancelOpenRuns, useBareWorld, useErpTools } from '../support/world.ts';
import { inDatabase, signUp } from '../teams/people.ts';

const world = useBareWorld({ STELLWERK_OPEN_SIGN_UP: 'true' });

describe('signals', () => {
  afterAll(() => cancelOpenRuns(world.api));
  useErpTools(world, { order: { method: 'POST', path: '/orders' } });

  let connection: Connection;
  beforeAll(async () => {
    connection = await Connection.connect({ address: world.instance.temporal.address });
  });
  afterAll(() => connection.close());

  const approve = { decision: 'approve' };
  const order = (rest: object = {}) => ({
    id: 'order',
    kind: 'action',
    tool: 'erp.order',
    input: { item: 'desk' },
    ...rest,
  });
  const waitingRun = async (...steps: object[]) => world.api.run(await world.api.deploy({ steps }));
  const idOf = (run: Run) => String(run.pending[0]?.id);
  const handleOf = (run: Run) => new WorkflowClient({ connection }).getHandle(run.id);
  const send = (run: Run, name: string, ...payload: unknown[]) => handleOf(run).signal(name, ...payload);
  const newKey = (rest: object = {}, api = world.api): Promise<Key> =>
    api.ok('POST', '/keys', { name: 'Chat', ...rest });
  const written = () => world.erp.requests.map(({ json }) => json);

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
    const { runId } = await handleOf(run).describe();
    await flood(11);
    await eventually('a new execution', async () => (await handleOf(run).describe()).runId !== runId);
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

describe('executions', () => {
  useErpTools(world, { order: { method: 'POST', path: '/orders' } });
  const waitingRun = async () =>
    world.api.run(
      await world.api.deploy({
        steps: [{ id: 'order', kind: 'action', tool: 'erp.order', input: { n: 1 } }],
      }),
    );

  test('an execution whose workflow task always fails is replaced', async () => {
    const { api, instance } = world;
    const run = await waitingRun();
    const { taskQueue } = await instance.temporal.describe(run);
    await instance.temporal.terminate(run);
    await api.until(run, 'failed');
    // Without its arguments, the workflow's code throws.
    await (await instance.temporal.client()).workflow.start('broken', { workflowId: run.id, taskQueue });
    await api.ok('POST', `/runs/${run.id}/retry`);
    expect((await api.decide(await api.until(run, 'waiting', 120_000))).status).toBe('completed');
    expect(instance.process.output).toContain('An execution is stuck');
    expect(world.erp.requests).toHaveLength(1);
  }, 180_000);

  test('an upgrade moves open runs onto new executions, with all that Temporal accepted while no worker ran', async () => {
    const { api, instance, model } = world;
    const { temporal } = instance;
    const workflow = await api.deploy(
      { steps: [{ id: 'order', kind: 'action', tool: 'erp.order' }] },
      'child',
    );
    model.script(calls('workflow_child', { reason: 'It fits.', input: {} }), says({ content: 'Done.' }));
    const route = { id: 'route', kind: 'supervisor', goal: 'Order.', workflows: [{ workflow }] };
    const supervised = await api.run(await api.deploy({ steps: [route] }));
    const [approved, forged, cancelled, terminated] = [
      await api.run(workflow),
      await api.run(workflow),
      await api.run(workflow),
      await api.run(workflow),
    ];
    const supervisors = `WorkflowId STARTS_WITH "${supervised.id}-supervisor"`;
    const supervisor = await eventually('the supervisor', async () => (await temporal.list(supervisors))[0]);
    const { runId } = await temporal.describe(forged);

    await instance.process.end();
    await temporal.signal(approved, 'approval', signed(approved.pending[0]?.id, { decision: 'approve' }));
    await temporal.signal(forged, 'approval', null);
    await temporal.signal(forged, 'approval', { id: forged.pending[0]?.id, token: 'forged' });
    await temporal.cancel(cancelled);
    await temporal.terminate(terminated);
    // A migration may be cut off, and then runs again.
    await inDatabase(instance, markExecutionsOutdated);
    await inDatabase(instance, markExecutionsOutdated);
    await instance.boot();

    expect((await temporal.describe({ id: supervisor })).status.name).toBe('TERMINATED');
    expect((await temporal.describe(forged)).runId).not.toBe(runId);
    const rested = await Promise.all([approved, forged, cancelled, terminated].map((run) => api.rested(run)));
    expect(rested.map(({ status }) => status)).toEqual(['completed', 'waiting', 'cancelled', 'failed']);
    expect(world.erp.requests).toHaveLength(1);
    expect((await api.decide(forged)).status).toBe('completed');
    expect((await api.decide(supervised)).status).toBe('completed');
    expect([world.erp.requests.length, model.requests.length]).toEqual([3, 2]);
  });
});
