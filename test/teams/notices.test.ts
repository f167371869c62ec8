import { createHmac } from 'node:crypto';
import { afterAll, describe, expect, test } from '@jest/globals';
import { Stellwerk } from '../../client/index.ts';
import type { Notice } from '../../schemas/notices/notices.ts';
import { write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import type { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { MailSink } from '../support/mail-sink.ts';
import { calls, finishes, says } from '../support/model.ts';
import { useWorld } from '../support/world.ts';
import { invitedByMail, newEmail, password, signUp, tokenOf, type Person } from './people.ts';

const tools = { order: { method: 'POST', path: '/orders' } };
const mails = await MailSink.start();
const world = useWorld(tools, { ...mails.environment, STELLWERK_OPEN_SIGN_UP: 'true' });
afterAll(() => mails.stop());

async function newWorkspace(settings: object = {}): Promise<Person> {
  const admin = await signUp(world.api.url);
  await admin.browser.submit((await mails.take(admin.email)).link, {});
  await admin.ok('PUT', '/workspace', settings);
  await admin.ok('PUT', '/integrations/erp', { baseUrl: world.erp.url, tools });
  return admin;
}

const runStep = async (client: Client, step: object) =>
  client.run(await client.deploy({ trigger: { type: 'form', fields: {} }, steps: [step] }));
const order = (approval: object = {}, input: object = {}) => write('order', { approval, input });
const orders = () => world.erp.received('/orders');
const hooks = () => world.erp.received('/hook');
const addHook = (client: Client) =>
  client.ok('PUT', '/notifications', { webhookUrl: `${world.erp.url}/hook?token=hook-secret` });

test('a scanner that fetches the link of an approval three times changes nothing, and the person then rejects', async () => {
  const admin = await newWorkspace();
  const approver = await invitedByMail(admin, mails);
  const run = await runStep(
    admin,
    order({ approvers: [approver.email] }, { iban: 'DE02 <b>1203</b>\u202e' }),
  );
  const mail = await mails.next(approver.email);
  expect(mail.subject).toBe(`${run.workflow} #1 waits for your approval`);
  expect(mail.text).not.toContain('DE02');

  for (const scanner of [new Browser(admin.url), approver.browser]) {
    for (const method of ['HEAD', 'GET', 'GET', 'GET'])
      await scanner.open(`${mail.link}?decision=approve`, { method });
  }
  expect((await new Browser(admin.url).submit(mail.link, { decision: 'approve' })).status).toBe(404);
  expect((await admin.ok('GET', `/runs/${run.id}`)).pending).toEqual(run.pending);

  const browser = new Browser(admin.url);
  const next = (await browser.open(mail.link)).url.searchParams.get('next') ?? '';
  const page = await browser.submit('/sign-in', { email: approver.email, password, next });
  const id = run.pending[0]?.id;
  expect(page.url.href).toBe(`${admin.url}/app/inbox/${id}?workspace=${admin.workspace}`);
  expect((await browser.open('/inbox')).url.href).toBe(`${admin.url}/app/inbox?workspace=${admin.workspace}`);
  const decide = async (body: object) => (await browser.call('POST', `/approvals/${id}`, body)).status;
  expect(await decide({ decision: 'reject', comment: 'Wrong account' })).toBe(200);
  expect(await decide({ decision: 'approve' })).toBe(409);
  expect((await admin.rested(run)).status).toBe('rejected');
  expect([orders(), mails.of(admin.email)]).toEqual([[], []]);
});

test('a question and a write in doubt are told in mails that lead to them in the app', async () => {
  const admin = await newWorkspace();
  world.model.script(
    calls('ask_user', { question: 'Which cost centre?' }),
    calls('erp__order', { centre: 4711 }),
    finishes({}),
  );
  world.erp.on('/orders', () => 'drop');
  const run = await runStep(admin, {
    id: 'ask',
    kind: 'agent',
    instruction: 'Order.',
    questions: true,
    tools: [{ tool: 'erp.order', approval: false }],
  });
  const { link } = await mails.next(admin.email);
  const question = run.pending[0]?.id;
  expect((await admin.browser.open(link)).url.pathname).toBe(`/app/inbox/${question}`);
  await admin.ok('POST', `/questions/${question}`, { answer: '4711' });

  const doubt = await mails.next(admin.email, 2);
  expect([doubt.subject, (await admin.browser.open(doubt.link)).url.href]).toEqual([
    expect.stringMatching(/is interrupted$/),
    `${admin.url}/app/runs/${run.id}?workspace=${admin.workspace}`,
  ]);
  const { interruption } = await admin.ok('GET', `/runs/${run.id}`);
  expect(interruption.write.input).toEqual({ centre: 4711 });
  const sayDone = async (id: string) =>
    (await admin.request('POST', `/runs/${run.id}/resume`, { outcome: 'done', interruption: id })).status;
  // A page that was opened for an earlier interruption must not settle this one.
  expect(await sayDone('int_earlier')).toBe(409);
  await sayDone(interruption.id);
  await admin.until(run, 'completed');
  expect(orders()).toHaveLength(1);
});

test('reminders come as often as the workspace says, by a signed webhook, and a failure is told too', async () => {
  const admin = await newWorkspace({ remindAfterSeconds: 1, reminders: 2 });
  const { signingSecret } = await addHook(admin);
  await admin.ok('PUT', '/notifications', { mail: false });
  const notices = () => hooks().map(({ json }) => json as unknown as Notice);
  const run = await runStep(admin, order());
  await eventually('the last reminder', () => notices().some(({ reminder }) => reminder === 2));
  await runStep(admin, { id: 'end', kind: 'output', value: 'A private cause', fail: true });
  await eventually('the notice of the failure', () => notices().some(({ type }) => type === 'failure'));

  expect(notices()).toMatchObject([
    ...[0, 1, 2].map((reminder) => ({ type: 'approval', run: run.id, wait: run.pending[0]?.id, reminder })),
    { type: 'failure' },
  ]);
  for (const { headers, text } of hooks()) {
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${text}`;
    const signature = createHmac('sha256', Buffer.from(signingSecret.slice(6), 'base64'))
      .update(signed)
      .digest('base64');
    expect(headers['webhook-signature']).toBe(`v1,${signature}`);
    expect(text).not.toContain('private');
  }
  expect(mails.of(admin.email)).toEqual([]);
  expect(
    (await admin.request('GET', '/notifications')).text + (await admin.request('GET', '/audit')).text,
  ).not.toMatch(/hook-secret|whsec_/);
});

test("the failure of a supervisor's child is told, although the model goes on and its run completes", async () => {
  const admin = await newWorkspace();
  await addHook(admin);
  const workflow = await admin.deploy(
    { steps: [{ id: 'end', kind: 'output', value: 'No', fail: true }] },
    'child',
  );
  world.model.script(
    calls('workflow_child', { reason: 'It fits.', input: {} }),
    says({ content: 'All done.' }),
  );
  const run = await runStep(admin, {
    id: 'route',
    kind: 'supervisor',
    goal: 'Do it.',
    workflows: [{ workflow }],
  });
  expect(run.status).toBe('completed');
  await eventually('the notice', () => hooks().length);
  expect(hooks()).toMatchObject([{ json: { type: 'failure', run: run.children[0]?.id } }]);
});

test('notices outlast a mail server that refuses and a kill, come as one mail, and leave out what is settled', async () => {
  const admin = await newWorkspace();
  mails.refusing.add(admin.email);
  await addHook(admin);
  const key = await admin.deploy({ steps: [order()] });
  const runs = await Promise.all([1, 2, 3].map(() => admin.run(key)));
  await eventually(
    'the failure to be noted',
    async () => hooks().length === 3 && (await admin.ok('GET', '/notifications')).failures.mail,
  );
  await admin.decide(runs[0]!);
  await world.instance.process.end('SIGKILL');
  mails.refusing.clear();
  await world.instance.boot();

  const { subject, text } = await mails.next(admin.email);
  expect(subject).toBe('2 runs need you');
  expect(runs.map(({ pending }) => text.includes(pending[0]!.id))).toEqual([false, true, true]);
});

test("a leaver's stopped run is told to an admin without its names, and its handover to both", async () => {
  const admin = await newWorkspace();
  const [leaver, approver] = await Promise.all([
    invitedByMail(admin, mails, 'admin'),
    invitedByMail(admin, mails),
  ]);
  await leaver.ok('PUT', '/me/preferences', { language: 'de' });
  const steps = [order({ approvers: [approver.email] })];
  const run = await leaver.run(await leaver.deploy({ name: 'Dismissals', access: 'private', steps }));
  await admin.ok('DELETE', `/members/${leaver.id}`);
  await approver.ok('POST', `/approvals/${run.pending[0]?.id}`, { decision: 'approve' });
  const { subject, text } = await mails.take(admin.email);
  expect(subject).toContain(`${run.workflow} #1 has stopped, and its owner has left`);
  expect(text).not.toContain('Dismissals');

  await admin.ok('DELETE', `/members/${leaver.id}?handTo=${admin.id}`);
  expect((await mails.next(leaver.email)).subject).toContain(`wurden an ${admin.email} übergeben`);
  expect(await mails.next(admin.email)).toMatchObject({
    subject: `The work of ${leaver.email} was handed to you, and waits for you to accept it`,
    link: `${admin.url}/app/inbox?workspace=${admin.workspace}`,
  });
});

describe('languages', () => {
  const inGerman = () => new Browser(world.api.url, { 'accept-language': 'de-DE,de;q=0.9,en;q=0.8' });

  test("one approval reaches each member in their language and time zone, or else in the workspace's", async () => {
    const admin = await newWorkspace({ timezone: 'Asia/Tokyo' });
    const clerk = await invitedByMail(admin, mails);
    const client = new Stellwerk({ url: clerk.url, key: clerk.key });
    await client.setPreferences({ language: 'de', timezone: 'Europe/Berlin' });
    await addHook(clerk);
    const approval = { approvers: [admin.email, clerk.email], timeoutSeconds: 3600 };
    const steps = [{ ...order(approval), name: 'Toner\nbestellen' }];
    const run = await admin.run(await admin.deploy({ name: 'Einkauf\r\nBcc: x@example.com', steps }));
    const { id, expiresAt = '' } = run.pending[0]!;
    const at = (locale: string, timeZone: string) =>
      new Date(expiresAt).toLocaleString(locale, {
        timeZone,
        dateStyle: locale === 'de' ? 'medium' : 'short',
        timeStyle: 'short',
      });

    expect(await mails.next(admin.email)).toMatchObject({
      subject: 'Einkauf Bcc: x@example.com #1 waits for your approval',
      to: [admin.email],
      text: expect.stringContaining(`Step: Toner bestellen\nIt expires at ${at('sv', 'Asia/Tokyo')} GMT+9.`),
    });
    expect(await mails.next(clerk.email)).toMatchObject({
      subject: '„Einkauf Bcc: x@example.com“ Nr. 1 wartet auf Ihre Freigabe',
      text: expect.stringContaining(
        `Schritt: Toner bestellen\nDie Frist endet am ${at('de', 'Europe/Berlin')} Uhr ME`,
      ),
    });
    const { json } = await eventually('the webhook', () => hooks()[0]);
    expect(json).toEqual({
      id: expect.stringMatching(/^ntc_/),
      type: 'approval',
      text: `${run.workflow} #1 wartet auf Ihre Freigabe`,
      url: `${admin.url}/inbox/${id}`,
      workspace: admin.workspace,
      workflow: run.workflow,
      run: run.id,
      number: 1,
      step: 'order',
      wait: id,
      reminder: 0,
      expiresAt,
    });
  });

  test("an invitation is in the inviter's language, and a reset in that of the browser that signed up", async () => {
    const admin = await newWorkspace();
    await admin.ok('PUT', '/me/preferences', { language: 'de' });
    const { email } = await admin.ok('POST', '/invitations', { email: newEmail() });
    const { subject, text, link } = await mails.take(email);
    expect([subject, text]).toEqual([
      'Ihre Einladung zu Stellwerk',
      expect.stringContaining('innerhalb von 7 Tagen'),
    ]);

    const browser = inGerman();
    const refused = await browser.submit(link, { name: 'Clerk', email, password: 'short' });
    expect(refused.html).toMatch(/lang="de"[^]*Das Passwort muss mindestens \d+ Zeichen[^]*Konto anlegen/);
    await browser.call('POST', '/account', { name: 'Clerk', email, password, invitation: tokenOf(link) });
    expect((await browser.call('GET', '/me')).body.language).toBe('de');
    await new Browser(admin.url).submit('/reset', { email });
    expect((await mails.take(email)).subject).toBe('Setzen Sie Ihr Passwort für Stellwerk zurück');
    // Programs have signed this one up, so only the browser that asks can tell.
    const stranger = await invitedByMail(admin, mails);
    await inGerman().submit('/reset', { email: stranger.email });
    expect((await mails.take(stranger.email)).text).toContain('ein neues Passwort');
  });

  test("what a browser detects gives way to a choice, which holds in all of the person's workspaces", async () => {
    const { browser } = await invitedByMail(await newWorkspace(), mails);
    const put = (body: object) => browser.call('PUT', '/me/preferences', body);
    const detected = { language: 'de', timezone: 'Europe/Vienna' };
    expect((await put({ ...detected, detected: true })).body).toMatchObject(detected);
    await put({ language: 'en' });
    await put({ language: 'de', timezone: 'UTC', detected: true });
    expect((await put({ timezone: 'Berlin' })).status).toBe(422);

    const [, personal] = (await browser.call('GET', '/account')).body.workspaces;
    const { body } = await browser.call('GET', '/me', undefined, { 'stellwerk-workspace': personal.id });
    expect(body).toMatchObject({ language: 'en', languageChosen: true, timezone: 'Europe/Vienna' });
    const page = await browser.open('/account', { headers: { 'accept-language': 'de' } });
    expect(page.html).toContain('<h1>Your account</h1>');
  });
});
