import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, describe, expect, test } from '@jest/globals';
import { inOrder, write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { MailSink } from '../support/mail-sink.ts';
import { useWorld } from '../support/world.ts';
import {
  allStoredText,
  inDatabase,
  invitedByMail,
  newEmail,
  password,
  signUp,
  tokenOf,
  type Person,
} from './people.ts';

const mails = await MailSink.start();
const world = useWorld(
  { order: { method: 'POST', path: '/orders' } },
  { ...mails.environment, STELLWERK_OPEN_SIGN_UP: 'true' },
);
afterAll(() => mails.stop());

describe('emails', () => {
  const stranger = () => new Browser(world.api.url);
  const statusOf = async (client: Client) => (await client.request('GET', '/me')).status;
  const reset = async (link: string, newPassword = 'the password of the owner') =>
    (await stranger().submit(link, { newPassword })).status;

  async function unverified() {
    const person = await signUp(world.api.url);
    return Object.assign(person, { link: (await mails.take(person.email)).link });
  }

  async function resetLinkFor(email: string): Promise<string> {
    await stranger().submit('/reset', { email });
    return (await mails.take(email)).link;
  }

  test("an invitation's link goes to the mailbox alone, and verifies the email", async () => {
    const admin = await unverified();
    const { email, url } = await admin.ok('POST', '/invitations', { email: newEmail() });
    expect(url).toBeUndefined();
    const { link } = await mails.take(email);

    // A second invitation that cannot be mailed says so, and leaves the first.
    mails.refusing.add(email);
    const failed = await admin.request('POST', '/invitations', { email });
    expect([failed.status, failed.body.detail]).toEqual([
      409,
      expect.stringContaining('did not take the mail'),
    ]);
    expect((await admin.ok('GET', '/invitations')).items).toHaveLength(1);

    await signUp(admin.url, email, tokenOf(link));
    expect((await admin.ok('GET', `/members/${email}`)).unverified).toBeUndefined();
    expect((await admin.ok('GET', '/me')).unverified).toBe(true);
  });

  test('a link that its maker has seen makes no account, and is mailed anew', async () => {
    const { email } = await (await unverified()).ok('POST', '/invitations', { email: newEmail() });
    const invitation = tokenOf((await mails.take(email)).link);
    // As if it had been made before there was a mail server.
    await inDatabase(world.instance, (db) =>
      db.collection('invitations').updateOne({ email }, { $unset: { mailed: 1 } }),
    );
    const refused = await stranger().call('POST', '/account', { name: 'Maker', email, password, invitation });
    expect([refused.status, refused.body.code]).toEqual([403, 'link_mailed']);
    const person = await signUp(world.api.url, email, tokenOf((await mails.take(email)).link));
    expect(await person.ok('GET', '/me')).toMatchObject({ email, role: 'user' });
  });

  test('an unverified decider is marked, until they open the mailed link while signed in', async () => {
    const [person, other] = [await unverified(), await unverified()];
    await person.ok('PUT', '/integrations/erp', {
      baseUrl: world.erp.url,
      tools: { order: { method: 'POST', path: '/orders' } },
    });
    const key = await person.deploy({ steps: [write('order', { approval: true })] });
    await person.ok('PUT', '/notifications', { mail: false });
    const run = await person.run(key);
    const id = run.pending[0]?.id;
    const marked = `${person.email} (unverified email)`;
    expect((await person.decide(run, { decision: 'reject' })).reason).toBe(`Rejected by ${marked}.`);
    expect((await person.ok('GET', `/inbox/${id}`)).outcome).toMatchObject({
      by: person.email,
      unverified: true,
    });
    const audit = new ProductProcess(['audit', '--action', 'approval.rejected'], {
      STELLWERK_URL: person.url,
      STELLWERK_KEY: person.key,
    });
    await audit.exited;
    expect(audit.output).toContain(marked);

    expect((await stranger().submit(person.link, {})).url.pathname).toBe('/sign-in');
    expect((await other.browser.submit(person.link, {})).status).toBe(404);
    await person.browser.open(person.link);
    expect((await person.ok('GET', '/me')).unverified).toBe(true);

    await person.browser.call('POST', '/account/verification-mail');
    await person.browser.submit((await mails.take(person.email)).link, {});
    const later = await person.decide(await person.run(key), { decision: 'reject' });
    expect(later.reason).toBe(`Rejected by ${person.email}.`);
    expect(
      (await person.ok('GET', '/audit?action=approval.rejected')).items.map(
        (entry: object) => 'unverified' in entry,
      ),
    ).toEqual([false, true]);
  });

  test("the mailbox's owner takes an unverified account over, and all that its holder left ends", async () => {
    const holder = await unverified();
    const program = await holder.newMember('admin');
    const friend = await invitedByMail(holder, mails, 'admin');
    const { email: guest } = await holder.ok('POST', '/invitations', { email: newEmail() });
    const key = await holder.deploy({
      trigger: { type: 'webhook' },
      steps: [{ id: 'done', kind: 'output', value: 'ok' }],
    });
    const { webhookUrl } = await holder.ok('GET', `/workflows/${key}/installation`);
    await holder.ok('PUT', '/notifications', { webhookUrl: `${world.erp.url}/hook` });

    await holder.ok('PUT', '/notifications', { mail: false });
    await holder.ok('PUT', '/integrations/erp', {
      baseUrl: world.erp.url,
      tools: { order: { method: 'POST', path: '/orders' } },
    });
    const open = await holder.start(await holder.deploy({ steps: [write('order', { approval: true })] }));
    await holder.until(open, 'waiting');

    const link = await resetLinkFor(holder.email);
    expect((await stranger().open(link)).html).toContain('someone else may have made it');
    // The holder keeps signing in while the reset is under way.
    const late = [stranger(), stranger(), stranger()];
    const signIns = late.map((each) => each.call('POST', '/session', { email: holder.email, password }));
    expect(await reset(link)).toBe(200);
    await Promise.all(signIns);

    for (const browser of [holder.browser, ...late])
      expect((await browser.call('GET', '/me')).status).toBe(401);
    expect([await statusOf(holder), await statusOf(program)]).toEqual([401, 401]);
    expect((await friend.ok('GET', '/me')).role).toBe('user');
    expect((await stranger().open((await mails.take(guest)).link)).status).toBe(404);
    expect((await fetch(webhookUrl, { method: 'POST', body: '{}' })).status).toBe(404);
    const owner = stranger();
    await owner.call('POST', '/session', { email: holder.email, password: 'the password of the owner' });
    expect((await owner.call('GET', '/notifications')).body.webhookHost).toBeNull();
    expect((await owner.call('GET', `/workflows/${key}`)).status).toBe(200);

    // The email is verified by now, so a further reset costs no key.
    const kept = new Client(holder.url, (await owner.call('POST', '/keys', { name: 'Kept' })).body.key);
    const operator = new ProductProcess(['reset-link', holder.email, '--json'], world.instance.environment);
    await operator.exited;
    expect([await reset(JSON.parse(operator.output).url), await statusOf(kept)]).toEqual([200, 200]);

    expect((await kept.until(open, 'failed')).error?.message).toContain('taken over');
    await kept.ok('POST', `/runs/${open.id}/retry`);
    expect((await kept.decide(await kept.until(open, 'waiting'))).status).toBe('completed');
  });

  test('who made their own unverified account and forgot the password keeps their keys, and is verified', async () => {
    const person = await unverified();
    const link = await resetLinkFor(person.email);
    expect((await stranger().open(link)).html).toContain('Who made this account?');
    expect(
      (await stranger().submit(link, { newPassword: 'a remembered password', madeBy: 'me' })).status,
    ).toBe(200);
    expect((await person.ok('GET', '/me')).unverified).toBeUndefined();
    expect((await person.browser.call('GET', '/me')).status).toBe(401);
  });

  test("the operator's link replaces only the password of an unverified account, unless it is to take it over", async () => {
    const person = await unverified();
    async function resetByOperator(...flags: string[]) {
      const operator = new ProductProcess(
        ['reset-link', person.email, '--json', ...flags],
        world.instance.environment,
      );
      await operator.exited;
      expect(await reset(JSON.parse(operator.output).url)).toBe(200);
    }
    await resetByOperator();
    expect((await person.browser.call('GET', '/me')).status).toBe(401);
    expect((await person.ok('GET', '/me')).unverified).toBe(true);

    await resetByOperator('--take-over');
    expect(await statusOf(person)).toBe(401);
  });

  test('a new password ends all reset links, whether it was changed or reset', async () => {
    const { email, browser } = await unverified();
    const beforeChange = await resetLinkFor(email);
    await browser.call('POST', '/account/password', {
      currentPassword: password,
      newPassword: 'a changed password',
    });
    expect(await reset(beforeChange)).toBe(404);
    const [first, second] = [await resetLinkFor(email), await resetLinkFor(email)];
    expect([await reset(second), await reset(first)]).toEqual([200, 404]);
  });

  test('of reset links that are used at once, one counts', async () => {
    const { email } = await unverified();
    const links = [await resetLinkFor(email), await resetLinkFor(email)];
    const statuses = await Promise.all(links.map((link, index) => reset(link, `password number ${index}`)));
    expect([...statuses].sort()).toEqual([200, 404]);
    const winner = { email, password: `password number ${statuses.indexOf(200)}` };
    expect((await stranger().call('POST', '/session', winner)).status).toBe(200);
  });
});

describe('the operator', () => {
  const tools = {
    order: { method: 'POST', path: '/orders' },
    find: { method: 'GET', path: '/found', readOnly: true },
  };
  const statusOf = async (client: Client) => (await client.request('GET', '/me')).status;
  const signIn = ({ email, url }: Person) => new Browser(url).call('POST', '/session', { email, password });

  async function accounts(...args: string[]) {
    const command = new ProductProcess(['accounts', ...args], world.instance.environment);
    return { code: await command.exited, output: command.output };
  }

  async function newWorkspace(): Promise<Person> {
    const admin = await signUp(world.api.url);
    await mails.take(admin.email);
    await admin.ok('PUT', '/integrations/erp', { baseUrl: world.erp.url, tools });
    return admin;
  }

  test('disabling stops every way in and all that runs in their name, and enabling brings it back', async () => {
    const admin = await newWorkspace();
    const person = await invitedByMail(admin, mails, 'admin');
    await person.ok('PUT', '/notifications', { mail: false });
    const [given, others] = [await person.newMember(), await admin.newMember()];
    const personal = {
      'stellwerk-workspace': (await person.browser.call('GET', '/account')).body.workspaces[1].id,
    };
    const own = (
      await person.browser.call('POST', '/service-accounts', { name: 'Own', role: 'admin' }, personal)
    ).body;
    const withKey = async (path: string, key: string) =>
      (await fetch(admin.url + path, { headers: { authorization: `Bearer ${key}` } })).status;
    await new Browser(admin.url).submit('/reset', { email: person.email });
    const { link } = await mails.take(person.email);
    const steps = inOrder({ id: 'find', kind: 'action', tool: 'erp.find' }, write('order'));
    const key = await person.deploy({ trigger: { type: 'webhook' }, steps });
    const { webhookUrl } = await person.ok('PUT', `/workflows/${key}/installation`, {
      viewers: [admin.email],
    });
    const deliver = async () =>
      (
        await fetch(webhookUrl, {
          method: 'POST',
          body: '{}',
          headers: { 'content-type': 'application/json' },
        })
      ).status;

    const heldBack = request(`${admin.url}/api/v1/workspace`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${person.key}` },
    });
    heldBack.write('{ "name": ');
    const lateAnswer = once(heldBack, 'response');

    let said = '';
    world.erp.on('/found', async () => {
      said ||= (await accounts(` ${person.email.toUpperCase()}`, '--disable')).output;
      return {};
    });
    await deliver();
    const [run] = (await admin.ok('GET', '/runs')).items;
    expect((await admin.until(run, 'interrupted')).interruption?.reason).toBe('permission');
    expect(world.erp.received('/orders')).toEqual([]);
    heldBack.end('"Late" }');
    expect({
      requestUnderWay: (await lateAnswer)[0].resume().statusCode,
      key: await statusOf(person),
      mcp: await withKey('/mcp', person.key),
      ownServiceAccount: await withKey('/api/v1/me', own.key),
      keyThatTheyGave: await statusOf(given),
      othersServiceAccount: await statusOf(others),
      session: (await person.browser.call('GET', '/me')).status,
      signIn: (await signIn(person)).body.code,
      reset: (await new Browser(admin.url).submit(link, { newPassword: password })).status,
      webhook: await deliver(),
    }).toEqual({
      requestUnderWay: 401,
      key: 401,
      mcp: 401,
      ownServiceAccount: 401,
      keyThatTheyGave: 200,
      othersServiceAccount: 200,
      session: 401,
      signIn: 'account_disabled',
      reset: 404,
      webhook: 404,
    });
    expect(said.match(/may have a copy|First key/g)).toEqual(['may have a copy', 'First key']);
    expect((await admin.ok('GET', `/members/${person.email}`)).disabled).toBe(true);
    expect((await admin.request('DELETE', `/members/${admin.id}`)).status).toBe(409);
    expect((await accounts()).output).toMatch(new RegExp(`${person.email} +disabled`));

    expect((await accounts(person.email, '--enable')).code).toBe(0);
    expect([(await person.browser.call('GET', '/me')).status, (await signIn(person)).status]).toEqual([
      401, 200,
    ]);
    await person.ok('POST', `/runs/${run.id}/resume`, {});
    await person.until(run, 'completed');
    expect(world.erp.received('/orders')).toHaveLength(1);
    expect((await admin.ok('GET', '/audit?member=operator')).items).toMatchObject([
      { action: 'member.enabled' },
      { action: 'member.disabled' },
    ]);
  });

  test('deleting names all that stands in its way, and then keeps what others need', async () => {
    const admin = await newWorkspace();
    const user = await invitedByMail(admin, mails);
    const plain = await admin.deploy({ access: 'workspace', steps: [write('order')] });
    const asking = await admin.deploy({
      access: 'workspace',
      steps: [write('order', { approval: { approvers: [admin.email] } })],
    });
    await admin.ok('PUT', `/workflows/${plain}/installation`, { viewers: [user.email] });
    for (const key of [plain, asking]) await user.ok('PUT', `/workflows/${key}/installation`);
    world.erp.on('/orders', () => ({ status: 500 }));
    const [inDoubt, waiting] = [await admin.run(plain), await user.run(asking)];

    const refused = await accounts(admin.email, '--delete');
    expect(refused.code).toBe(1);
    for (const obstacle of [
      'last admin',
      `in doubt: erp.order in ${plain} #1`,
      `${waiting.id}) waits for them alone`,
      'Open runs: 1',
    ])
      expect(refused.output).toContain(obstacle);
    expect(await statusOf(admin)).toBe(200);

    await admin.ok('POST', `/runs/${inDoubt.id}/resume`, { outcome: 'done' });
    await admin.until(inDoubt, 'completed');
    await user.ok('POST', `/runs/${waiting.id}/cancel`);
    await accounts(user.email, '--admin-of', admin.workspace);
    expect(await accounts(admin.email, '--delete')).toEqual({
      code: 0,
      output: `${admin.email} is deleted.\n`,
    });
    expect([await statusOf(admin), (await signIn(admin)).status]).toEqual([401, 401]);
    world.erp.reset();
    expect((await user.run(plain)).status).toBe('completed');
    expect((await user.ok('GET', `/runs/${inDoubt.id}`)).status).toBe('completed');
    expect((await user.ok('GET', '/members')).items).toMatchObject([{ id: user.id, role: 'admin' }]);
  });

  test('a workspace that nobody else is in goes with the account, and the email is free again', async () => {
    const person = await newWorkspace();
    const program = await person.newMember();
    const secret = 'only-this-person-knows';
    const run = await person.run(
      await person.deploy({ steps: [write('order', { approval: true, input: { secret } })] }),
    );
    expect(await allStoredText(world.instance)).toContain(secret);
    const eventData = 'only-their-bank-knows';
    await person.ok('POST', '/events', { name: 'payment', key: 'R-1', data: eventData });
    expect(await allStoredText(world.instance)).toContain(eventData);

    expect((await accounts(person.email, '--delete', '--cancel-runs')).code).toBe(0);
    expect(await statusOf(program)).toBe(401);
    await world.instance.executionEnded(run);
    await eventually(
      'the run to be erased',
      async () => !(await allStoredText(world.instance)).includes(secret),
    );
    expect(await allStoredText(world.instance)).not.toContain(person.email);
    expect(await allStoredText(world.instance)).not.toContain(eventData);
    const again = await signUp(person.url, person.email);
    expect((await again.ok('GET', '/workflows')).items).toEqual([]);
  });
});
