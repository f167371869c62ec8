import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import mongoose from 'mongoose';
import { Stellwerk } from '../../client/index.ts';
import { newEvent } from '../../engine/sent-events/sending.ts';
import type { SentEvent } from '../../engine/sent-events/store.ts';
import { limits } from '../../schemas/limits.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { form, inOrder, output } from '../children/support.ts';
import type { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { freePort, Instance, ProductProcess } from '../support/instance.ts';

let instance: Instance;
let api: Client;
let erp: ProductProcess;
let erpHost: string;

const paid = { id: 'paid', kind: 'wait', event: 'payment', key: '{{ ref }}', into: 'payment', seconds: 3600 };
const waiter = {
  access: 'workspace',
  trigger: form({ ref: { type: 'text' } }),
  steps: inOrder(paid, output('{{ payment }}')),
};

beforeAll(async () => {
  const port = String(await freePort());
  erpHost = `127.0.0.1:${port}`;
  erp = new ProductProcess([port], {}, 'test/support/practice-erp.mjs');
  instance = await Instance.start({ STELLWERK_ALLOW_HOSTS: erpHost });
  api = instance.api;
  await api.deploy(waiter, 'waiter');
});
afterAll(() => Promise.all([erp.end(), instance.stop()]));

function whenWaiting({ id }: Run, as = api): Promise<Run> {
  return eventually('the wait for an event', async () => {
    const run: Run = await as.ok('GET', `/runs/${id}`);
    return run.steps.at(-1)?.event && run;
  });
}

const startWaiting = async (ref: string, as = api) => whenWaiting(await as.start('waiter', { ref }), as);

async function stellwerk(...args: string[]) {
  const command = new ProductProcess(args, { STELLWERK_URL: api.url, STELLWERK_ADMIN_KEY: api.key });
  return { code: await command.exited, text: command.output };
}

test.each([
  [{ key: 1 }, 'name', 'is required'],
  [{ name: 'x'.repeat(201), key: 1 }, 'name', 'at most 200'],
  [{ name: 'payment' }, 'key', 'is required'],
  [{ name: 'payment', key: '  ' }, 'key', 'must not be empty'],
  [{ name: 'payment', key: { $ne: null } }, 'key', 'must be text, or a number'],
  [{ name: 'payment', key: 1, data: 'ä'.repeat(limits.eventDataBytes / 2) }, 'data', 'limit of 256 KiB'],
  [{ name: 'payment', key: 1, date: {} }, 'date', 'Did you mean "data"?'],
])('an event that does not fit is refused, and names the field (%#)', async (event, path, message) => {
  expect(await api.request('POST', '/events', event)).toMatchObject({
    status: 422,
    body: { problems: [{ path, message: expect.stringContaining(message) }] },
  });
});

test("an event reaches its sender's runs once, is audited, and stays out of Temporal", async () => {
  const twice = await api.deploy({
    ...waiter,
    steps: inOrder(paid, { ...paid, id: 'again', into: 'second' }, output(['{{ payment }}', '{{ second }}'])),
  });
  const ref = '12345678901234567890';
  const run = await whenWaiting(await api.start(twice, { ref }));
  expect(run).toMatchObject({ status: 'running', steps: [{ event: { name: 'payment', key: ref } }] });
  const colleague = await api.newMember('admin');
  await colleague.ok('POST', '/events', { name: 'payment', key: ref, data: 'foreign' });

  const text = `{ "name": "Payment", "key": ${ref}, "data": { "$set": "first-secret" } }`;
  const post = () => api.request('POST', '/events', text, { 'Idempotency-Key': 'once' });
  const replies = [...(await Promise.all([post(), post(), post()])), await post()];
  const { id } = replies[0]!.body;
  expect(replies.map(({ status, body }) => [status, body])).toEqual(Array(4).fill([202, { id }]));
  await new Stellwerk(api).sendEvent({ name: 'payment', key: BigInt(ref), data: [2] });

  expect(await api.until(run, 'completed')).toMatchObject({
    output: [{ $set: 'first-secret' }, [2]],
    fields: { payment: { external: true, origins: ['event:payment'] } },
  });
  expect((await api.ok('GET', `/runs/${run.id}/journal`)).items).toMatchObject([
    { type: 'event', content: { id, name: 'payment', key: ref } },
    { type: 'event', content: { data: [2] } },
  ]);
  const audit = await api.ok('GET', `/audit?action=event.sent&member=${run.owner}`);
  expect(audit.items.map(({ details }: { details: object }) => details)).toEqual([
    { name: 'payment' },
    { name: 'Payment' },
  ]);
  expect(await instance.plainHistory(run)).not.toMatch(new RegExp(`${ref}|first-secret`));
});

test('the terminal says what a run waits for, and sends it', async () => {
  const run = await startWaiting("-O'Neil 7");
  const { text } = await stellwerk('runs', run.id);
  expect(text).toMatch(/It waits for the event "payment" for "-O'Neil 7", until 2\d{3}-/);
  expect(text).toContain(`send-event payment ' -O'\\''Neil 7'`);
  const sent = await stellwerk('send-event', 'payment', " -O'Neil 7", 'by=bank', '--data', '{"amount": 5}');
  expect(sent.code).toBe(0);
  expect((await api.until(run, 'completed')).output).toEqual({ amount: 5, by: 'bank' });
});

test('`events.send` waits for approval, and gives way to an integration of that key', async () => {
  const run = await startWaiting('R-2');
  const input = { name: 'payment', key: 'r-2', data: 'proposed' };
  const sender = await api.deploy({ steps: [{ id: 'send', kind: 'action', tool: 'events.send', input }] });
  await api.decide(await api.run(sender), { decision: 'approve', input: { data: 'edited' } });
  expect((await api.until(run, 'completed')).output).toBe('edited');

  const tools = { list: { method: 'GET', path: '/events', readOnly: true } };
  await api.ok('PUT', '/integrations/events', { baseUrl: `http://${erpHost}`, tools });
  const { items } = await api.ok('GET', '/tools?limit=200');
  const names = items.map(({ name }: { name: string }) => name);
  expect(names.filter((name: string) => name.startsWith('events.'))).toEqual(['events.list']);
  await api.ok('DELETE', '/integrations/events');
});

test('`events.send` keeps a key as it is given, whether that is a text of digits or a number', async () => {
  const refs = ['04711', '4711', '12345678901234567890'];
  const runs = await Promise.all(refs.map((ref) => startWaiting(ref)));
  const input = { name: 'payment', key: '{{ ref }}', data: '{{ place }}' };
  const sender = await api.deploy({
    trigger: form({ ref: { type: 'json' }, place: { type: 'number' } }),
    steps: [{ id: 'send', kind: 'action', tool: 'events.send', input, approval: false }],
  });
  for (const [place, ref] of ['"04711"', '4711', '12345678901234567890'].entries())
    await api.ok('POST', `/workflows/${sender}/runs`, `{ "input": { "ref": ${ref}, "place": ${place} } }`);
  const ended = await Promise.all(runs.map((run) => api.until(run, 'completed')));
  expect(ended.map((run) => run.output)).toEqual([0, 1, 2]);
});

test('dunning reminds all 80 customers at once, and a payment webhook ends the wait of one', async () => {
  const example = (name: string) => readFileSync(`examples/${name}.yaml`, 'utf8');
  await api.ok('PUT', '/integrations/erp', example('erp').replace('127.0.0.1:4790', erpHost));
  const [dunning = '', customer = ''] = example('dunning').split('---\n');
  await api.deploy(customer, 'dunning-customer');
  await api.deploy(dunning, 'dunning');
  await api.deploy(example('payment-webhook'), 'payment-webhook');
  const reminded = () => erp.output.match(/(?<=^Reminded .*)C-\d+/gm) ?? [];

  const run = await api.start('dunning');
  await eventually('80 reminders', () => reminded().length >= 80);
  const { webhookUrl } = await api.ok('GET', '/workflows/payment-webhook/installation');
  const body = JSON.stringify({ id: 'P-1', customer: 'c-1002', amount: 120 });
  await fetch(webhookUrl, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  const ended = await eventually('the end of one wait', async () => {
    const { items } = await api.ok('GET', `/runs?parent=${run.id}&status=completed`);
    return items.length > 0 && items;
  });
  expect(ended).toMatchObject([{ output: 'C-1002 has paid €120.00' }]);
  expect([reminded().length, new Set(reminded()).size]).toEqual([80, 80]);
});

test('after a kill, a stored event is delivered, an old one goes, and a full quota refuses new ones', async () => {
  const hoarder = await api.newMember();
  await hoarder.ok('PUT', '/workflows/waiter/installation', {});
  const [run, holding] = [await startWaiting('R-3'), await startWaiting('R-4', hoarder)];
  await instance.process.end('SIGKILL');

  const database = await mongoose.createConnection(instance.mongoUri).asPromise();
  const events = database.collection<SentEvent>('sentEvents');
  const { workspace } = (await events.findOne())!;
  const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);
  const eventOf = (id: string, owner: string, key: string, createdAt: Date) => ({
    ...newEvent({ name: 'payment', key, data: id }, { workspace, owner, origins: [] }, id),
    createdAt,
    deliverAt: createdAt,
  });
  await events.insertMany([
    // As a sender leaves it that dies before it has woken anybody.
    eventOf('undelivered', run.owner, 'R-3', new Date()),
    eventOf('old', run.owner, 'R-3', daysAgo(2)),
    { ...eventOf('needed', hoarder.id, 'other', daysAgo(2)), bytes: limits.eventsPerMember.bytes },
  ]);
  await database
    .collection<{ _id: string }>('runs')
    .updateOne({ _id: holding.id }, { $set: { createdAt: daysAgo(3) } });
  await instance.boot();

  try {
    expect((await api.until(run, 'completed')).output).toBe('undelivered');
    await eventually('the old event to go', async () => !(await events.findOne({ _id: 'old' })));
    const refused = await hoarder.request('POST', '/events', { name: 'payment', key: 'R-4' });
    expect([refused.status, refused.body.detail]).toEqual([429, expect.stringContaining(holding.id)]);
    await api.ok('POST', '/events', { name: 'payment', key: 'R-4' });
  } finally {
    await database.close();
  }
});
