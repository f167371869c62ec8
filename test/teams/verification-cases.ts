import { expect, test } from '@jest/globals';
import { write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import { Client } from '../support/client.ts';
import { ProductProcess } from '../support/instance.ts';
import type { MailSink } from '../support/mail-sink.ts';
import type { World } from '../support/world.ts';
import { inDatabase, invitedByMail, newEmail, password, signUp, tokenOf } from './people.ts';

export function verificationCases(world: World, mails: MailSink): void {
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
    expect((await person.browser.open(`/inbox/${id}`)).html).toContain(marked);
    const inGerman = { headers: { 'accept-language': 'de' } };
    expect((await person.browser.open(`/inbox/${id}`, inGerman)).html).toContain('Adresse nicht bestätigt');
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
}
