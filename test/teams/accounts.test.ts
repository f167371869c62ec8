import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Browser } from '../support/browser.ts';
import { Instance, ProductProcess } from '../support/instance.ts';
import { MailSink } from '../support/mail-sink.ts';
import { OpenIdProvider } from './openid-provider.ts';
import { allStoredText, inDatabase, invitedByMail, newEmail, password, signUp, tokenOf } from './people.ts';

const requestsPerMinute = 300;
let instance: Instance;
let provider: OpenIdProvider;
let mails: MailSink;
let addresses = 0;

beforeAll(async () => {
  mails = await MailSink.start();
  instance = await Instance.create({
    ...mails.environment,
    STELLWERK_PROXIES: '1',
    STELLWERK_REQUESTS_PER_MINUTE: String(requestsPerMinute),
  });
  provider = await OpenIdProvider.start(`${instance.api.url}/auth/callback`);
  Object.assign(instance.environment, provider.environment);
  await instance.boot();
});
afterAll(() => Promise.all([instance.stop(), provider.stop(), mails.stop()]));

/** Each stands behind the proxy with an address of its own. */
const newBrowser = () => new Browser(instance.api.url, { 'x-forwarded-for': `192.0.2.${++addresses}` });
const signIn = (email: string, given = password, browser = newBrowser()) =>
  browser.call('POST', '/session', { email, password: given });
const invited = () => invitedByMail(instance.api, mails);
async function invite(email = newEmail()) {
  await instance.api.ok('POST', '/invitations', { email });
  return { email, url: (await mails.take(email)).link };
}
const emailOf = async (browser: Browser) => (await browser.call('GET', '/account')).body.email;

describe('with a password', () => {
  test('the first start prints a link that makes one admin, and nobody else can sign up', async () => {
    const link = /First admin\s+(\S+)/.exec(instance.process.output)?.[1] ?? '';
    const form = { name: 'Head of finance', email: ' Head@Example.com ', password };
    expect((await newBrowser().call('POST', '/account', form)).status).toBe(403);
    expect((await newBrowser().submit('/sign-up', form)).status).toBe(403);

    const browser = newBrowser();
    expect((await browser.open(link)).html).toContain('first admin');
    const tooShort = await browser.submit(link, { ...form, password: 'short' });
    expect(tooShort.html).toMatch(/must have at least 10 characters[^]*value="Head of finance"/);
    expect((await browser.submit(link, form)).url.pathname).toBe('/app');
    const me = await instance.api.ok('GET', '/me');
    expect(me).toMatchObject({ email: 'head@example.com', role: 'admin' });
    expect(me.unverified).toBeUndefined();
    expect((await browser.call('GET', '/account')).body.workspaces).toMatchObject([
      { member: me.id, isPersonal: true },
    ]);
    expect((await newBrowser().submit(link, { ...form, email: newEmail() })).status).toBe(404);
  });

  test('an invitation works once, for its email, and brings a personal workspace too', async () => {
    const { url, email } = await invite();
    const invitation = tokenOf(url);
    const other = await newBrowser().call('POST', '/account', {
      name: 'Other',
      email: newEmail(),
      password,
      invitation,
    });
    expect(other.status).toBe(403);
    const person = await signUp(instance.api.url, email, invitation);
    const { workspaces } = (await person.browser.call('GET', '/account')).body;
    expect(workspaces).toMatchObject([
      { role: 'user', isPersonal: false },
      { role: 'admin', isPersonal: true },
    ]);
    expect((await person.browser.open(url)).status).toBe(404);
  });

  test('an account joins a second workspace only by pressing the button', async () => {
    const [host, guest] = [await invited(), await invited()];
    const personal = {
      'stellwerk-workspace': (await host.browser.call('GET', '/account')).body.workspaces[1].id,
    };
    await host.browser.call('POST', '/invitations', { email: guest.email }, personal);
    const { link: url } = await mails.take(guest.email);
    await guest.browser.open(url);
    expect((await guest.browser.call('GET', '/me', undefined, personal)).status).toBe(404);
    await guest.browser.submit(url, {});
    expect((await guest.browser.call('GET', '/me', undefined, personal)).body.role).toBe('user');
  });

  test('a person who has left can let no new person in', async () => {
    const host = await invited();
    const personal = {
      'stellwerk-workspace': (await host.browser.call('GET', '/account')).body.workspaces[1].id,
    };
    async function guestSignsUp() {
      const { email } = (await host.browser.call('POST', '/invitations', { email: newEmail() }, personal))
        .body;
      return (
        await newBrowser().call('POST', '/account', {
          name: 'Guest',
          email,
          password,
          invitation: tokenOf((await mails.take(email)).link),
        })
      ).status;
    }
    expect(await guestSignsUp()).toBe(201);
    await instance.api.ok('DELETE', `/members/${host.id}`);
    expect(await guestSignsUp()).toBe(403);
  });

  test('a session ends on signing out, and all others on a new password', async () => {
    const { email, browser } = await invited();
    const [second, third] = [newBrowser(), newBrowser()];
    const { headers } = await signIn(email, password, second);
    expect(headers.get('set-cookie')).toMatch(/HttpOnly.*SameSite=Lax/);
    await signIn(email, password, third);
    const copy = new Browser(instance.api.url, { cookie: third.cookie });
    expect(await emailOf(copy)).toBe(email);
    await third.submit('/sign-out', {});
    expect(await emailOf(copy)).toBeUndefined();

    const change = { currentPassword: password, newPassword: 'ein längeres Paßwort' };
    expect((await browser.call('POST', '/account/password', change)).status).toBe(204);
    expect([await emailOf(browser), await emailOf(second)]).toEqual([email, undefined]);
    expect((await signIn(email)).status).toBe(401);
    // Some keyboards send an umlaut as two characters.
    expect((await signIn(email.toUpperCase(), change.newPassword.normalize('NFD'))).status).toBe(200);
  });

  test("a lost password is replaced by a mailed link or the operator's, each once", async () => {
    const { email, browser } = await invited();
    const answers = await Promise.all(
      [email, newEmail()].map((each) => newBrowser().submit('/reset', { email: each })),
    );
    expect(answers[0]?.html).toBe(answers[1]?.html);
    const { link } = await mails.next(email);
    expect((await newBrowser().submit(link, { newPassword: 'the second password' })).status).toBe(200);
    expect((await newBrowser().submit(link, { newPassword: 'not this password' })).status).toBe(404);
    expect(await emailOf(browser)).toBeUndefined();
    expect((await signIn(email, 'the second password')).status).toBe(200);

    const command = new ProductProcess(['reset-link', email, '--json'], instance.environment);
    expect(await command.exited).toBe(0);
    await newBrowser().submit(JSON.parse(command.output).url, { newPassword: 'the third password' });
    expect((await signIn(email, 'the third password')).status).toBe(200);

    const forNobody = new ProductProcess(['reset-link', 'admin@localhost'], instance.environment);
    expect([await forNobody.exited, forNobody.output.trim()]).toEqual([
      1,
      'Error: There is no account with the email admin@localhost.',
    ]);
  });

  test('guesses are limited, also in parallel, and do not lock the owner out', async () => {
    const { email } = await invited();
    const guesser = newBrowser();
    const guesses = await Promise.all(
      Array.from({ length: 14 }, (_, n) => signIn(email, `guess ${n}`, guesser)),
    );
    expect(guesses.map(({ status }) => status).sort()).toEqual([
      ...Array(10).fill(401),
      ...Array(4).fill(429),
    ]);
    const refused = await signIn(email, password, guesser);
    expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
    expect((await signIn(email)).status).toBe(200);
  });

  test("another site's form cannot use the session, and a link cannot lead to another site", async () => {
    const { browser, email } = await invited();
    const origins: Record<string, string>[] = [
      { origin: 'https://other.example' },
      { origin: 'null' },
      { 'sec-fetch-site': 'same-site' },
    ];
    for (const headers of origins) {
      expect((await browser.call('POST', '/keys', { name: 'Stolen' }, headers)).status).toBe(403);
      expect((await browser.submit('/sign-out', {}, headers)).status).toBe(403);
    }
    const body = new URLSearchParams({ email, password, next: '//other.example/inbox' });
    expect((await newBrowser().fetch('/sign-in', { method: 'POST', body })).headers.get('location')).toBe(
      '/app',
    );
  });

  test('no password, key or link is stored or logged as it was given', async () => {
    const [person, { url }] = [await invited(), await invite()];
    await newBrowser().submit('/reset', { email: person.email });
    const secrets = [password, person.key, tokenOf(url), tokenOf((await mails.next(person.email)).link)];
    const everything = (await allStoredText(instance)) + instance.process.output;
    expect(everything).toContain(person.email);
    expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
  });

  test('none of this asks the OpenID provider, so one that hangs locks nobody out', async () => {
    expect((await signIn((await invited()).email)).status).toBe(200);
    expect(provider.requestCount).toBe(0);
  });
});

describe('through OpenID Connect', () => {
  async function throughProvider(browser: Browser, email: string, form: Record<string, string> = {}) {
    return provider.signIn(browser, await browser.submit('/auth/provider', form), email);
  }

  test('an invited person signs up, joins, and signs in again', async () => {
    const { url, email } = await invite();
    const browser = newBrowser();
    const back = await throughProvider(browser, email, { invitation: tokenOf(url) });
    expect(back.url.href).toBe(url);
    await browser.submit(url, {});
    expect((await browser.call('GET', '/me')).body).toMatchObject({
      email,
      role: 'user',
      name: `Name of ${email}`,
    });
    expect(Object.fromEntries(provider.lastRequest)).toMatchObject({
      code_challenge_method: 'S256',
      state: expect.any(String),
      nonce: expect.any(String),
    });

    const later = newBrowser();
    expect((await throughProvider(later, email, { next: '/account' })).url.pathname).toBe('/account');
    expect(await emailOf(later)).toBe(email);
  });

  test("nobody gets in without an invitation, or with another's", async () => {
    const forms: Record<string, string>[] = [{}, { invitation: tokenOf((await invite()).url) }];
    for (const form of forms) {
      const browser = newBrowser();
      expect((await throughProvider(browser, newEmail(), form)).html).toContain(
        'There is no account for you',
      );
      expect(await emailOf(browser)).toBeUndefined();
    }
  });

  test('the provider opens an account with an unverified email only after its owner has connected it', async () => {
    const { email, browser } = await invited();
    // As if it had been made without a mail server.
    await inDatabase(instance, (db) =>
      db.collection('accounts').updateOne({ email }, { $set: { emailVerified: false } }),
    );
    expect((await throughProvider(newBrowser(), email)).html).toContain('Sign in with its password');
    expect((await throughProvider(browser, email, { next: '/account' })).html).toContain('is connected');
    const later = newBrowser();
    await throughProvider(later, email);
    expect(await emailOf(later)).toBe(email);
  });

  test('a disabled account does not open through the provider until it is enabled', async () => {
    const { email } = await invited();
    const operate = (flag: string) =>
      new ProductProcess(['accounts', email, flag], instance.environment).exited;
    expect(await operate('--disable')).toBe(0);
    const [refused, admitted] = [newBrowser(), newBrowser()];
    expect((await throughProvider(refused, email)).html).toContain('This account is disabled');
    expect(await operate('--enable')).toBe(0);
    await throughProvider(admitted, email);
    expect([await emailOf(refused), await emailOf(admitted)]).toEqual([undefined, email]);
  });

  test('the way back works only in the browser that set out', async () => {
    const { url, email } = await invite();
    const atProvider = newBrowser();
    const body = new URLSearchParams({ invitation: tokenOf(url) });
    const setOut = await newBrowser().fetch('/auth/provider', { method: 'POST', body });
    const back = await provider.signIn(
      atProvider,
      await atProvider.open(setOut.headers.get('location') ?? ''),
      email,
    );
    expect(back.html).toContain('did not work');
    expect(await emailOf(atProvider)).toBeUndefined();
  });

  test('with STELLWERK_PASSWORDS=false it is the only way', async () => {
    const { email, browser } = await invited();
    await throughProvider(browser, email, { next: '/account' });
    await instance.restart('SIGTERM', { STELLWERK_PASSWORDS: 'false' });

    const invitation = await invite();
    const account = { name: 'New', email: invitation.email, password, invitation: tokenOf(invitation.url) };
    const refusal = { status: 403, body: { detail: expect.stringContaining('Passwords are switched off') } };
    expect([await signIn(email), await newBrowser().call('POST', '/account', account)]).toMatchObject([
      refusal,
      refusal,
    ]);
    const later = newBrowser();
    await throughProvider(later, email);
    expect(await emailOf(later)).toBe(email);
  });
});

test('a member who floods the API is refused, and no other', async () => {
  const flooder = await instance.api.newMember();
  let refusal;
  for (let sent = 0; !refusal && sent < 3 * requestsPerMinute; sent += 50) {
    const replies = await Promise.all(Array.from({ length: 50 }, () => flooder.request('GET', '/me')));
    refusal = replies.find(({ status }) => status !== 200);
  }
  expect([refusal?.status, Number(refusal?.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect((await instance.api.request('GET', '/me')).status).toBe(200);
});
