import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ProductProcess } from '../support/instance.ts';
import { calls, says } from '../support/model.ts';
import { useWorld } from '../support/world.ts';

const world = useWorld({});

async function stellwerk(...args: string[]) {
  const { url, key } = world.api;
  const command = new ProductProcess(args, { STELLWERK_URL: url, STELLWERK_ADMIN_KEY: key });
  return { code: await command.exited, text: command.output };
}
async function apply(...names: string[]) {
  expect(await stellwerk('apply', ...names.map((name) => `examples/${name}.yaml`))).toMatchObject({
    code: 0,
  });
}
const rowsOf = async (table: string) =>
  (await world.api.ok('GET', `/records/${table}`)).items.map(({ values }: { values: object }) => values);
const picks = (name: string, input: object) => calls(`workflow_${name}`, { reason: 'It is due.', input });

test('ticket routing opens a ticket per concern', async () => {
  await apply('ticket-routing');
  world.model.script(
    calls('decide', { responsible: true, reason: 'A request for help.' }),
    picks('it_ticket', { problem: 'No VPN', urgency: 'high' }),
    picks('facilities_ticket', { problem: 'Cold office' }),
    picks('hr_ticket', { matter: 'Payslip' }),
    says({ content: 'Three tickets are open.' }),
  );
  const sender = 'colleague@example.com';
  const run = await world.api.run('ticket-routing', {
    sender,
    request: 'No VPN, a cold office, and no payslip.',
  });
  expect((await world.api.decide(run)).output).toBe('Three tickets are open.');
  expect(await rowsOf('it-tickets')).toEqual([{ sender, problem: 'No VPN', urgency: 'high' }]);
  expect(await rowsOf('facilities-tickets')).toEqual([{ sender, problem: 'Cold office' }]);
  expect(await rowsOf('hr-tickets')).toEqual([{ sender, matter: 'Payslip' }]);
});

test('onboarding makes an account, an order and a mail', async () => {
  const { api, model } = world;
  await apply('onboarding');
  model.script(
    picks('create_an_account', { login: 'new.colleague' }),
    picks('order_hardware', { device: 'laptop' }),
    picks('welcome_mail', { text: 'Your login is new.colleague.' }),
    says({ content: 'Ready.' }),
  );
  const input = {
    name: 'New Colleague',
    private_email: 'new@example.com',
    first_day: '1.3.2027',
    role: 'Sales',
  };
  expect((await api.decide(await api.decide(await api.run('onboarding', input)))).output).toBe('Ready.');
  expect(model.toldBefore(2)).toContain('{"is_new":true,"account":"new.colleague"}');
  expect(await rowsOf('hardware-orders')).toEqual([
    { for: 'New Colleague', due: '2027-03-01', device: 'laptop' },
  ]);
  expect(await rowsOf('outbox')).toMatchObject([{ to: 'new@example.com' }]);
});

test('invoice booking goes through rework, and gives up after three reviews', async () => {
  const { api } = world;
  await apply('invoice-booking');
  const start = (number: string) =>
    api.run('invoice-booking', { supplier: 'Example GmbH', number, amount: 90, cost_centre: '4100' });
  const reject = { decision: 'reject', comment: '4200' };
  expect((await api.decide(await api.decide(await start('RE-1'), reject))).output).toBe(
    'Booked RE-1 on 4200 in review 2',
  );
  let run = await start('RE-2');
  for (let review = 1; review <= 3; review++) run = await api.decide(run, reject);
  expect(run.output).toBe('RE-2 goes back to Example GmbH');
  expect(await rowsOf('bookings')).toHaveLength(1);
});

test('the invoice batch registers what it can', async () => {
  await apply('invoice-batch', 'invoice-register');
  const run = await world.api.run(
    'invoice-batch',
    JSON.parse(readFileSync('examples/files/invoices.json', 'utf8')),
  );
  expect((await world.api.decide(run)).output).toMatch(
    /^1\. Registered RE-11.*\n2\. Registered RE-12.*\n3\. .*"see attachment".*\n4\. Registered 7/,
  );
  const { text } = await stellwerk('runs', run.id);
  expect(text).toContain('Register each (3 completed, 1 failed)');
  expect(text).toMatch(/Called\n {2}invoice-register #1 completed/);
});

test('check finds a cycle among files, and apply does not publish a caller whose child is broken', async () => {
  const file = join(mkdtempSync(join(world.instance.environment.STELLWERK_DATA, 'files-')), 'calls.yaml');
  const save = (...workflows: [key: string, step: string][]) =>
    writeFileSync(
      file,
      workflows
        .map(([key, step]) => `key: ${key}\ntrigger: { type: manual }\nsteps: [{ id: a, ${step} }]\n`)
        .join('---\n'),
    );
  const outer: [string, string] = ['outer', 'kind: call, workflow: inner'];

  save(outer, ['inner', 'kind: call, workflow: outer']);
  expect(await stellwerk('check', file)).toMatchObject({
    code: 1,
    text: expect.stringContaining('inner → outer → inner form a cycle'),
  });
  save(outer, ['inner', 'kind: output, value: 1']);
  expect((await stellwerk('apply', file)).code).toBe(0);
  save(outer);
  expect(await stellwerk('check', file)).toMatchObject({
    code: 0,
    text: expect.stringContaining('checked only at publishing'),
  });
  save(outer, ['inner', 'kind: output, value: "{{ nothing }}"']);
  expect(await stellwerk('apply', file)).toMatchObject({
    code: 1,
    text: expect.stringContaining('it calls inner, which was not published'),
  });
});
