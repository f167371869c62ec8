import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Stellwerk } from '../../client/index.ts';
import type { Notice } from '../../schemas/notices/notices.ts';
import type { Run } from '../../schemas/runs/run.ts';
import type { AuditEntry } from '../../schemas/workspaces/audit.ts';
import { reviewWaitsOfNamedApprovers } from '../../store/format-3/departed-deciders.ts';
import { Talk } from '../chat/talk.ts';
import type { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { freePort, ProductProcess } from '../support/instance.ts';
import { calls, says } from '../support/model.ts';
import { signed } from '../support/signals.ts';
import { useWorld } from '../support/world.ts';
import { inDatabase, invited, signUp, tokenOf, type Person } from '../teams/people.ts';

const practicePort = await freePort();
const world = useWorld({ pay: { method: 'POST', path: '/payments' } }, ({ host }) => ({
  STELLWERK_ALLOW_HOSTS: `${host},127.0.0.1:${practicePort}`,
}));

let purchasing: Person, finance: Person, marketing: Person, management: Person;
beforeAll(async () => {
  const join = async (role: string) => {
    const { url, email } = await world.api.ok('POST', '/invitations', {
      email: `${role}@example.com`,
      role: 'user',
    });
    return signUp(world.api.url, email, tokenOf(url));
  };
  [purchasing, finance, marketing, management] = [
    await join('purchasing'),
    await join('finance'),
    await join('marketing'),
    await join('management'),
  ];
});

const fields = { amount: { type: 'number' }, receipt: { type: 'file', required: false } };
const pay = (approval: object) => ({
  id: 'pay',
  kind: 'action',
  name: 'Pay',
  tool: 'erp.pay',
  input: { amount: '{{ amount }}', iban: 'DE02-secret' },
  approval,
});
const deploy = (...steps: object[]) =>
  world.api.deploy({ access: 'workspace', trigger: { type: 'form', fields }, steps });
const start = async (approval: object, input: object = {}) =>
  world.api.run(await deploy(pay(approval)), { amount: 9000, ...input });

const paid = () => world.erp.received('/payments').map(({ json }) => json);
const idOf = (run: Run) => run.pending[0]!.id;
const approve = (who: Client, id: string, input?: object) =>
  who.request('POST', `/approvals/${id}`, { decision: 'approve', input });
const reassign = (who: Client, id: string, to: string) =>
  who.request('POST', `/inbox/${id}/reassign`, { to });
const itemIn = async (who: Client, run: { id: string }) =>
  (await who.ok('GET', '/inbox')).items.find((item: { run: string }) => item.run === run.id);
const away = (who: Client, deputy: Person) =>
  who.ok('PUT', '/me/absence', { until: '2099-01-01', deputy: ` ${deputy.email.toUpperCase()}` });

async function logOf(query: string) {
  const { items } = await world.api.ok('GET', `/audit?${query}`);
  return (items as AuditEntry[])
    .reverse()
    .map(({ actor, action, details }) => ({ actor, action, ...details }));
}

async function stellwerk(who: Client, ...args: string[]): Promise<string> {
  const command = new ProductProcess(args, { STELLWERK_URL: who.url, STELLWERK_KEY: who.key });
  await command.exited;
  return command.output;
}

test('two people approve the same values, by route and by signal and across a kill, and the log has every vote', async () => {
  const robot = await world.api.newMember();
  const approvers = [purchasing.email, finance.email, robot.id, 'admin@localhost'];
  const run = await start({
    approvers,
    count: 2,
    exclude: ['{{ run.startedBy }}'],
    editable: ['amount'],
    title: 'Pay {{ input.amount }}',
  });
  const first = idOf(run);
  expect(run.pending).toMatchObject([{ title: 'Pay 9000', count: 2, approvedBy: [], fixed: ['iban'] }]);
  expect([(await approve(world.api, first)).status, (await approve(robot, first)).status]).toEqual([
    403, 403,
  ]);
  expect([await itemIn(world.api, run), await itemIn(robot, run)]).toEqual([undefined, undefined]);

  const twice = await Promise.all([approve(purchasing, first), approve(purchasing, first)]);
  expect(twice.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect(await itemIn(purchasing, run)).toBeUndefined();
  expect(await approve(finance, first, { iban: 'DE89' })).toMatchObject({
    status: 422,
    body: { problems: [{ path: 'input.iban' }] },
  });
  const { replacedBy: second, ...edited } = (await approve(finance, first, { amount: 9500 })).body;
  expect(edited).toMatchObject({ status: 'pending', missing: 1 });
  expect((await approve(purchasing, first)).status).toBe(409);
  expect(await purchasing.ok('GET', `/inbox/${first}`)).toMatchObject({
    open: false,
    replacedBy: second,
    item: { input: { amount: 9000 } },
  });

  await world.instance.restart('SIGKILL');
  expect(await itemIn(purchasing, run)).toMatchObject({
    id: second,
    title: 'Pay 9500',
    approvedBy: [finance.email],
  });
  expect(paid()).toEqual([]);
  const key = await purchasing.ok('POST', '/keys', { name: 'Chat', scope: 'decide' });
  await world.instance.temporal.signal(run, 'approval', signed(second, { decision: 'approve' }, key));
  await world.api.until(run, 'completed');
  expect(paid()).toEqual([{ amount: 9500, iban: 'DE02-secret' }]);
  expect(await logOf(`subject=${run.id}`)).toMatchObject([
    { actor: purchasing.email, action: 'approval.approved', id: first, approvedBy: [purchasing.email] },
    { actor: finance.email, action: 'approval.edited', replacedBy: second, voided: [purchasing.email] },
    { actor: finance.email, action: 'approval.approved', id: second, approvedBy: [finance.email] },
    {
      actor: purchasing.email,
      action: 'approval.approved',
      id: second,
      input: { amount: 9500 },
      count: 2,
      approvedBy: [finance.email, purchasing.email],
    },
  ]);
});

test('an edit that would have taken another path gets a 422 that names the input and the step', async () => {
  const small = {
    id: 'small',
    kind: 'condition',
    rules: [{ field: 'amount', op: 'lt', value: 10_000, next: 'pay' }],
  };
  const run = await world.api.run(await deploy(small, pay({})), { amount: 9000 });
  expect(run.pending).toMatchObject([{ title: 'Pay' }]);
  expect(await approve(world.api, idOf(run), { amount: 90_000 })).toMatchObject({
    status: 422,
    body: {
      problems: [
        { path: 'input.amount', message: expect.stringContaining('another path at the step "small"') },
      ],
    },
  });
  await world.api.decide(run, { decision: 'approve', input: { amount: 9500 } });
  expect(paid()).toMatchObject([{ amount: 9500 }]);
});

test('a deputy sees what is open, with its files and nothing of a chat, until the absence ends', async () => {
  const receipt = await world.api.upload('examples/files/invoice.pdf');
  const run = await start({ approvers: [purchasing.email], show: ['receipt'] }, { receipt: receipt.id });
  await world.api.ok('PUT', '/agents/payer', {
    instruction: 'Pay.',
    access: 'workspace',
    tools: [{ tool: 'erp.pay' }],
  });
  world.model.script(calls('erp__pay', { amount: 5 }), says('Paid.'));
  const [card] = (await (await Talk.begin(purchasing, { agent: 'payer' })).say('Pay')).cards;

  for (const [body, path] of [
    [{ until: '2020-01-01', deputy: finance.email }, 'until'],
    [{ until: '1.1.2099', deputy: finance.email }, 'until'],
    [{ until: '2099-01-01', deputy: purchasing.email }, 'deputy'],
    [{ until: '2099-01-01', deputy: 'nobody@example.com' }, 'deputy'],
  ] as const)
    expect(await purchasing.request('PUT', '/me/absence', body)).toMatchObject({
      status: 422,
      body: { problems: [{ path }] },
    });
  expect(await away(purchasing, marketing)).toEqual({
    until: '2099-01-02T00:00:00.000Z',
    deputy: marketing.id,
  });
  await away(marketing, management);

  const download = async (who: Client) => (await who.request('GET', `/files/${receipt.id}`)).status;
  expect((await marketing.ok('GET', '/inbox')).items).toMatchObject([
    { id: idOf(run), for: purchasing.email },
  ]);
  expect([await download(marketing), await download(management)]).toEqual([200, 404]);
  expect([
    (await approve(marketing, card!.id)).status,
    (await approve(management, idOf(run))).status,
  ]).toEqual([404, 404]);
  expect((await reassign(marketing, idOf(run), finance.email)).status).toBe(403);

  expect(await stellwerk(purchasing, 'absence', '--end')).toContain('You are not absent.');
  expect([(await approve(marketing, idOf(run))).status, await download(marketing)]).toEqual([404, 404]);
  expect(
    await stellwerk(purchasing, 'absence', '--until', '2099-01-01', '--deputy', marketing.email),
  ).toContain(`${marketing.email} is your deputy.`);
  expect((await approve(marketing, idOf(run))).status).toBe(200);
  await world.api.until(run, 'completed');
  for (const { url, key } of [purchasing, marketing]) await new Stellwerk({ url, key }).endAbsence();
  expect((await marketing.ok('GET', `/inbox/${idOf(run)}`)).outcome).toMatchObject({
    by: marketing.email,
    for: purchasing.email,
  });
  expect(await logOf(`subject=${run.id}`)).toMatchObject([{ actor: marketing.email, for: purchasing.email }]);
  expect((await logOf(`action=absence.*&subject=${purchasing.email}`)).map(({ action }) => action)).toEqual([
    'absence.set',
    'absence.ended',
    'absence.set',
    'absence.ended',
  ]);
});

test('a deputy reads what is decided during the absence, and nothing that was decided before it', async () => {
  const [before, during] = [
    await start({ approvers: [finance.email] }),
    await start({ approvers: [finance.email] }),
  ];
  const reject = (run: Run) => finance.ok('POST', `/approvals/${idOf(run)}`, { decision: 'reject' });
  await reject(before);
  await away(finance, management);
  await reject(during);
  const read = async (run: Run) => (await management.request('GET', `/inbox/${idOf(run)}`)).status;
  expect([await read(before), await read(during)]).toEqual([404, 200]);
  await finance.ok('DELETE', '/me/absence');
});

test("a chat's card counts one vote, and cannot be approved by its excluded owner", async () => {
  const approval = {
    approvers: [purchasing.email, finance.email, marketing.email],
    count: 2,
    exclude: ['{{ run.startedBy }}'],
  };
  await world.api.ok('PUT', '/agents/careful', {
    instruction: 'Pay.',
    access: 'workspace',
    tools: [{ tool: 'erp.pay', approval }],
  });
  world.model.script(calls('erp__pay', { amount: 5 }), says('Paid.'));
  const talk = await Talk.begin(marketing, { agent: 'careful' });
  const [card] = (await talk.say('Pay')).cards;
  const press = (who: Client, id: string, input?: object) =>
    who.request('POST', `/cards/${id}`, { decision: 'approve', input });
  expect([card!.mayDecide, (await press(marketing, card!.id)).status]).toEqual([false, 403]);
  const { body: edited } = await press(purchasing, card!.id, { amount: 6 });
  expect(edited).toMatchObject({
    status: 'pending',
    mayDecide: false,
    count: 2,
    approvedBy: [purchasing.email],
    input: { amount: 6 },
  });
  expect([(await press(finance, card!.id)).status, (await press(finance, edited.id)).status]).toEqual([
    409, 200,
  ]);
  await talk.until('its end', ({ status }) => status === 'idle');
  expect(paid()).toEqual([{ amount: 6 }]);
});

test('a question reaches whom it is reassigned to, their deputy and whom it escalates to, and each is told once', async () => {
  const people = { purchasing, finance, marketing, management };
  for (const [name, person] of Object.entries(people))
    await person.ok('PUT', '/notifications', { webhookUrl: `${world.erp.url}/${name}` });
  const escalate = { afterSeconds: 1, to: [management.email, 'admin@localhost'] };
  const ask = {
    id: 'ask',
    kind: 'ask',
    to: [purchasing.email],
    exclude: ['{{ run.startedBy }}'],
    escalate,
    fields: { fine: { type: 'boolean' } },
  };
  const run = await world.api.run(await deploy(ask), { amount: 1 });
  const told = (name: string) =>
    world.erp.received(`/${name}`).filter(({ json }) => (json as Notice).run === run.id).length;

  expect((await reassign(purchasing, idOf(run), 'admin@localhost')).body.problems).toEqual([
    { path: 'to', message: 'is excluded from deciding this' },
  ]);
  expect(await stellwerk(purchasing, 'reassign', idOf(run), finance.email)).toContain('Reassigned');
  expect([
    await itemIn(purchasing, run),
    (await reassign(purchasing, idOf(run), marketing.email)).status,
  ]).toEqual([undefined, 404]);
  await eventually('the first notices', () => told('finance') && told('management'));
  await away(finance, marketing);
  await eventually('the notice to the deputy', () => told('marketing'));
  expect([told('finance'), told('management')]).toEqual([1, 1]);

  const answer = async (who: Client) =>
    (await who.request('POST', `/questions/${idOf(run)}`, { fields: { fine: true } })).status;
  expect([await answer(world.api), await answer(marketing), await answer(management)]).toEqual([
    403, 200, 409,
  ]);
  await finance.ok('DELETE', '/me/absence');
  expect(await logOf(`subject=${run.id}`)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ action: 'question.reassigned', actor: purchasing.email, to: finance.email }),
      expect.objectContaining({ action: 'question.escalated', actor: 'Stellwerk', to: escalate.to }),
      expect.objectContaining({ action: 'question.answered', actor: marketing.email, for: finance.email }),
    ]),
  );
});

test('when an approver leaves, an admin finds another and sees no values', async () => {
  const [leaver, admin] = [await invited(world.api), await invited(world.api, 'admin')];
  const run = await start({ approvers: [purchasing.email, leaver.email], count: 2, title: 'To DE02-secret' });
  await purchasing.ok('POST', `/approvals/${idOf(run)}`, {
    decision: 'approve',
    comment: 'DE02-secret is right',
  });
  expect([
    (await reassign(admin, idOf(run), finance.email)).status,
    (await reassign(purchasing, idOf(run), finance.email)).status,
  ]).toEqual([404, 409]);
  await world.api.ok('DELETE', `/members/${leaver.id}`);

  expect((await world.api.rested(run)).pending).toMatchObject([{ tooFewDeciders: true }]);
  const seen = [await itemIn(admin, run), await admin.ok('GET', `/inbox/${idOf(run)}`)];
  expect(seen).toMatchObject([
    { withheld: true, title: 'Pay' },
    { mayDecide: false, mayReassign: true },
  ]);
  expect(JSON.stringify([seen, await logOf(`subject=${run.id}`)])).not.toMatch(/secret|"amount"/);
  expect(await stellwerk(admin, 'inbox')).toMatch(
    new RegExp(`Too few people[^]*reassign ${idOf(run)} EMAIL`),
  );
  expect((await approve(admin, idOf(run))).status).toBe(403);
  for (const to of [admin.email, purchasing.email, leaver.email])
    expect((await reassign(admin, idOf(run), to)).status).toBe(422);
  await new Stellwerk({ url: admin.url, key: admin.key }).reassign(idOf(run), finance.email);
  expect(await itemIn(admin, run)).toBeUndefined();
  await approve(finance, idOf(run));
  await world.api.until(run, 'completed');
});

test('an approval of format 2 whose approver had left goes to the admins after the upgrade', async () => {
  const [left, stays] = [
    await start({ approvers: [finance.email] }),
    await start({ approvers: [finance.email] }),
  ];
  await inDatabase(world.instance, async (db) => {
    // Format 2 has no seats, and only names the deciders.
    for (const [run, deciders] of [
      [left, ['mem_left']],
      [stays, [finance.id]],
    ] as const) {
      const update = (key: string) => ({ $set: { [key]: deciders }, $unset: { seating: '' } });
      await db
        .collection<{ _id: string }>('runs')
        .updateOne({ _id: run.id }, { ...update('waiting.deciders'), $inc: { revision: 1 } });
      await db.collection<{ _id: string }>('waits').updateOne({ _id: idOf(run) }, update('deciders'));
    }
    await db.collection('runs').updateMany({}, { $unset: { announce: '' } });
    await reviewWaitsOfNamedApprovers(db);
  });
  expect(await eventually('it to reach the admin', () => itemIn(world.api, left))).toMatchObject({
    withheld: true,
  });
  expect(await itemIn(world.api, stays)).toBeUndefined();
  await reassign(world.api, idOf(left), finance.email);
  for (const run of [left, stays]) {
    await finance.ok('POST', `/approvals/${idOf(run)}`, { decision: 'approve' });
    await world.api.until(run, 'completed');
  }
  expect(paid()).toHaveLength(2);
});

test('an approval whose only approver is disabled goes to the admins, and comes back when they are enabled', async () => {
  const person = await invited(world.api);
  const run = await start({ approvers: [person.email] });
  const accounts = (flag: string) =>
    new ProductProcess(['accounts', person.email, flag], world.instance.environment).exited;
  await accounts('--disable');
  await eventually('it to reach the admin', () => itemIn(world.api, run));
  await accounts('--enable');
  expect(await itemIn(world.api, run)).toBeUndefined();
});

test("a deputy's inbox is read from the index, in order", async () => {
  const plan = await inDatabase(world.instance, (db) =>
    db
      .collection<{ _id: string }>('runs')
      .find({ 'waiting.deciders': { $in: [purchasing.id, finance.id] }, _id: { $gt: '' } })
      .sort({ _id: 1 })
      .hint({ 'waiting.deciders': 1, _id: 1 })
      .explain('queryPlanner'),
  );
  expect(JSON.stringify(plan.queryPlanner.winningPlan)).toContain('"SORT_MERGE"');
});

describe('the example of an invoice approval', () => {
  const practice = spawn(process.execPath, ['test/support/practice-erp.mjs', String(practicePort)]);
  const listening = once(practice.stdout, 'data');
  afterAll(() => void practice.kill());

  test('needs the owner of the cost centre, Finance for a large amount, and never the submitter', async () => {
    await listening;
    const source = (name: string) => readFileSync(`examples/${name}.yaml`, 'utf8');
    await world.api.ok('PUT', '/integrations/erp', source('erp').replace('4790', String(practicePort)));
    const key = await world.api.deploy(source('invoice-approval'), 'invoice-approval');
    const submit = (who: Client, number: string, amount: number) =>
      who.run(key, { supplier: 'S-100', number, amount, cost_centre: '4100' });

    const small = await submit(world.api, 'RE-16', 800);
    expect((await approve(finance, idOf(small))).status).toBe(404);
    await approve(purchasing, idOf(small));
    expect((await world.api.rested(small)).output).toBe(
      `Booked €800.00 as B-1, approved by ${purchasing.email}.`,
    );

    await away(purchasing, marketing);
    const large = await submit(world.api, 'RE-17', 12_400);
    expect(await stellwerk(marketing, 'approve', idOf(large))).toContain('1 more person has to approve.');
    await approve(finance, idOf(large));
    expect((await world.api.rested(large)).output).toContain(
      `approved by ${marketing.email} and ${finance.email}.`,
    );
    await purchasing.ok('DELETE', '/me/absence');

    const raised = await submit(world.api, 'RE-18', 9000);
    const { replacedBy } = (await approve(purchasing, idOf(raised), { amount: 90_000 })).body;
    await finance.ok('POST', `/approvals/${replacedBy}`, {
      decision: 'reject',
      comment: 'The invoice says 9,000.',
    });
    expect((await world.api.rested(raised)).status).toBe('rejected');

    await purchasing.ok('PUT', `/workflows/${key}/installation`, {});
    const own = await submit(purchasing, 'RE-19', 800);
    expect([own.pending, (await approve(purchasing, idOf(own))).status]).toMatchObject([
      [{ tooFewDeciders: true }],
      403,
    ]);
  });
});
