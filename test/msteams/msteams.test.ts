import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { form, inOrder, output, write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { calls, piece, streamEnd, streamHeaders, streams } from '../support/model.ts';
import { Service } from '../support/service.ts';
import { useWorld } from '../support/world.ts';
import { allStoredText, inDatabase, invited, signUp, type Person } from '../teams/people.ts';
import { Account, app, codeIn, keys, Microsoft, textOf, verbsOf } from './microsoft.ts';

const microsoft = await Microsoft.start();
const input = { type: 'object', properties: { to: { type: 'string' }, text: { type: 'string' } } };
const world = useWorld(
  { order: { method: 'POST', path: '/orders' }, send: { method: 'POST', path: '/sent', input } },
  (erp) => ({
    ...microsoft.environment,
    STELLWERK_ALLOW_HOSTS: `${erp.host},${microsoft.service.host}`,
    STELLWERK_OPEN_SIGN_UP: 'true',
    STELLWERK_SECRET: 'the first secret of this instance',
  }),
);

let endpoint: string;
let person: Person;
let colleague: Person;

const putBot = (key: string, rest: object = {}) =>
  world.api.ok('PUT', `/msteams-bots/${key}`, { ...app, agent: 'clerk', ...rest });
const putClerk = (rest: object = {}) =>
  world.api.ok('PUT', '/agents/clerk', { access: 'workspace', instruction: 'Help.', ...rest });
const newAccount = (at = endpoint) => new Account(microsoft, at);
const sent = (path: string) => world.erp.received(path).map(({ json }) => json);

async function linked(to = person, account = newAccount()): Promise<Account> {
  const code = codeIn(await to.browser.submit(await account.askForLink(), {}));
  expect(await account.say(code)).toContain(`You are linked to ${to.email}`);
  return account;
}

beforeAll(async () => {
  [person, colleague] = await Promise.all([invited(world.api), invited(world.api)]);
  await putClerk();
  ({ endpoint } = await putBot('clerk'));
});
beforeEach(() => {
  microsoft.mishap = () => undefined;
});
afterAll(() => microsoft.service.stop());

describe('setting a bot up', () => {
  test('the command makes, changes and removes one; its secret is sealed, and each change audited', async () => {
    const cli = async (...args: string[]) => {
      const environment = { STELLWERK_URL: world.api.url, STELLWERK_KEY: 'test-admin-key', BOT: app.secret };
      const command = new ProductProcess(['msteams', 'desk', ...args], environment);
      await command.exited;
      return command.output;
    };
    const ids = ['--app-id', ` ${app.appId.toUpperCase()}`, '--tenant-id', app.tenantId];
    const made = await cli(...ids, '--secret-from', 'BOT');
    const bot = await world.api.ok('GET', '/msteams-bots/desk');
    expect(made).toContain(`Messaging endpoint: ${bot.endpoint}`);
    expect(await cli('--agent', 'clerk')).toContain(`desk answers as clerk, with the app ${app.appId}`);
    expect(await newAccount(bot.endpoint).say('Hello')).toContain('First link your account');

    const refusals = await Promise.all(
      [{ agent: 'nobody' }, { appId: 'my-bot' }, { appId: app.tenantId }].map((change) =>
        world.api.request('PUT', '/msteams-bots/desk', { ...app, ...change }),
      ),
    );
    expect(refusals.map(({ status }) => status)).toEqual([422, 422, 409]);
    await world.api.ok('DELETE', '/msteams-bots/desk');
    expect((await newAccount(bot.endpoint).send({ text: 'Hello' })).status).toBe(404);
    expect((await world.api.ok('GET', '/audit?subject=desk')).items).toMatchObject(
      ['deleted', 'saved', 'saved'].map((verb) => ({ action: `msteams_bot.${verb}` })),
    );
    expect((await allStoredText(world.instance)) + world.instance.process.output).not.toContain(app.secret);
  });

  test('it greets a stranger in the language of their Teams, and answers a member in their own', async () => {
    const [member, account] = [await invited(world.api), newAccount()];
    expect(await account.say('Hallo', { locale: 'de-DE' })).toContain('Verknüpfen Sie zuerst Ihr Konto');
    await linked(member, account);
    await member.ok('PUT', '/me/preferences', { language: 'de' });
    expect(await account.say('/new', { locale: 'en-US' })).toContain('eine neue Unterhaltung');
  });

  test('a wrong secret shows as its failure', async () => {
    const bot = await putBot('mistyped', { secret: 'the id of the secret' });
    expect(await newAccount(bot.endpoint).say('Hello')).toBeUndefined();
    expect((await world.api.ok('GET', '/msteams-bots/mistyped')).failure.message).toContain('invalid_client');
  });

  test('a workspace that demands the EU uses only a bot that is hosted there; strangers link nothing', async () => {
    const admin = await signUp(world.api.url);
    expect((await admin.browser.submit(await newAccount().askForLink(), {})).status).toBe(403);
    const account = newAccount((await admin.ok('PUT', '/msteams-bots/base', app)).endpoint);
    await admin.ok('PUT', '/workspace', { euOnly: true });
    expect(await account.say('Hello')).toContain('not hosted in the EU');
    expect((await admin.request('PUT', '/msteams-bots/other', app)).status).toBe(422);
    await admin.ok('PUT', '/msteams-bots/base', { ...app, hosting: 'eu' });
    expect(await account.say('Hello')).toContain('First link your account');
  });
});

describe('what comes in', () => {
  const now = Math.floor(Date.now() / 1000);
  const token = microsoft.token.bind(microsoft);
  const otherTenant = { channelData: { tenant: { id: app.appId } } };

  test.each<[string, string, object, number, string]>([
    ['no token', '', {}, 401, 'JWS'],
    ['no signature', token({}, { alg: 'none' }).replace(/[^.]+$/, ''), {}, 401, 'alg'],
    ['a shared-secret algorithm', token({}, { alg: 'HS256' }), {}, 401, 'alg'],
    ["a stranger's signature", token({}, {}, keys.unpublished.privateKey), {}, 401, 'signature'],
    ['an unknown key', token({}, { kid: 'new' }, keys.unpublished.privateKey), {}, 401, 'no applicable key'],
    [
      'a key for another channel',
      token({}, { kid: 'webchat' }, keys.webchat.privateKey),
      {},
      401,
      'endorsed',
    ],
    ['another issuer', token({ iss: `${microsoft.service.url}/other` }), {}, 401, 'iss'],
    ['another audience', token({ aud: app.tenantId }), {}, 401, 'aud'],
    ['an expired token', token({ exp: now - 400 }), {}, 401, 'exp'],
    ['a token without an end', token({ exp: undefined }), {}, 401, 'exp'],
    ['a token for later', token({ nbf: now + 3000 }), {}, 401, 'nbf'],
    ['no service URL in the token', token({ serviceurl: undefined }), {}, 401, 'service URL'],
    ['another service URL', token(), { serviceUrl: `${microsoft.service.url}/else/` }, 401, 'service URL'],
    ['another channel', token(), { channelId: 'webchat' }, 403, 'only in Teams'],
    ['another tenant', token(), otherTenant, 403, 'tenant'],
    ['no tenant', token(), { channelData: {}, conversation: { id: 'a:1' } }, 403, 'tenant'],
    ['no activity', token(), { conversation: 7 }, 422, 'conversation'],
  ])('%s is refused, and nothing is sent', async (_name, bearer, change, status, cause) => {
    const posts = () => microsoft.service.requests.filter(({ method }) => method !== 'GET').length;
    const before = posts();
    const response = await newAccount().send({ text: 'Hello', ...change }, bearer);
    expect(await response.json()).toMatchObject({ status, detail: expect.stringContaining(cause) });
    expect(posts()).toBe(before);
  });

  test("a service URL may differ from its token's in letter case and an ending slash", async () => {
    const serviceurl = microsoft.serviceUrl.toUpperCase().replace(/\/$/, '');
    expect((await newAccount().send({ text: 'Hello' }, token({ serviceurl }))).ok).toBe(true);
  });

  test('a private service URL gets nothing, even with a good token', async () => {
    const inside = await Service.start();
    await newAccount().send({ text: 'Hello', serviceUrl: inside.url }, token({ serviceurl: inside.url }));
    await inside.stop();
    expect(inside.requests).toEqual([]);
    expect((await world.api.ok('GET', '/msteams-bots/clerk')).failure.message).toContain('private address');
  });

  test('a group gets neither a link nor an answer, and a file is not passed over in silence', async () => {
    const account = await linked();
    const conversation = { id: microsoft.newChat(), conversationType: 'groupChat', tenantId: app.tenantId };
    for (const each of [account, newAccount()]) await each.say('<at>Clerk</at> Hello', { conversation });
    expect(microsoft.shown.filter(({ chat }) => chat === conversation.id).map(textOf)).toEqual(
      Array(2).fill('I answer only in a personal chat. Please write to me there.'),
    );
    const attachments = [{ contentType: 'application/vnd.microsoft.teams.file.download.info' }];
    expect(await account.say('Book this', { attachments })).toContain('cannot read files');
    expect(world.model.requests).toEqual([]);
  });
});

describe('linking', () => {
  test('it needs a session, and the code from that session in the same chat; the link works once', async () => {
    const [asker, other] = [newAccount(), newAccount()];
    const url = await asker.askForLink();
    expect((await new Browser(world.api.url).open(url)).url.search).toBe(
      `?next=${encodeURIComponent(new URL(url).pathname)}`,
    );
    expect((await person.browser.open(url)).html).toContain('A &lt;b&gt;name');
    const code = codeIn(await person.browser.submit(url, {}));
    expect((await colleague.browser.submit(url, {})).status).toBe(404);
    await other.askForLink();
    expect(await other.say(code)).toContain('not the code');
    expect(await asker.say(code.replace(' ', ''))).toContain('You are linked');
    expect((await person.browser.open(url)).status).toBe(404);
  });

  test('whoever sends their link to a member gains nothing when it is confirmed, and has five guesses', async () => {
    const sender = newAccount();
    const code = codeIn(await person.browser.submit(await sender.askForLink(), {}));
    for (let guess = 0; guess < 5; guess++)
      expect(await sender.say(`0000000${guess}`)).toContain('not the code');
    expect(await sender.say(code)).toContain('First link your account');
    expect(await sender.say('Hello')).toContain('First link your account');
  });

  test('a link ends by command, on the account page, and with the membership, and rests while the account is disabled', async () => {
    const leaver = await invited(world.api);
    const account = await linked(leaver);
    await account.say('/unlink');
    await linked(leaver, account);
    const link = /name="link" value="(\w+)"/.exec((await leaver.browser.open('/account')).html)?.[1] ?? '';
    await person.browser.submit('/account/msteams', { workspace: person.workspace, link });
    expect(await account.say('/help')).toContain('/new');
    await leaver.browser.submit('/account/msteams', { workspace: leaver.workspace, link });
    await linked(leaver, account);
    await new ProductProcess(['accounts', leaver.email, '--disable'], world.instance.environment).exited;
    expect(await account.say('/help')).toContain('First link your account');
    await new ProductProcess(['accounts', leaver.email, '--enable'], world.instance.environment).exited;
    expect(await account.say('/help')).toContain('/new');
    await world.api.ok('DELETE', `/members/${leaver.id}`);
    expect(await account.say('Hello')).toContain('First link your account');
  });
});

describe('a conversation', () => {
  test('a redelivered message is answered once, markup stays text, and /new forgets', async () => {
    const markup = `<at>All</at> ![x](${world.erp.url}/pixel) [here](${world.erp.url}) {{DATE(2027-03-01T08:00:00Z)}}`;
    const long = `${'Ein Wort 😀 '.repeat(5000)}The end.`;
    world.model.script(streams(markup), {
      headers: streamHeaders,
      text: piece({ role: 'assistant', content: long }, 'stop') + streamEnd,
    });
    const account = await linked(colleague);
    await Promise.all([1, 2, 3].map(() => account.say('First question', { id: 'same' })));
    const { card } = await account.sees(markup);
    expect(card.body.map(({ type }) => type)).toEqual(['RichTextBlock']);
    expect(JSON.stringify(card)).not.toContain('{{DATE');

    await account.say('/new');
    await account.say('First question', { id: 'same' });
    await account.say('Second question');
    await account.sees('The end.');
    expect(
      world.model.requests.map((request) =>
        JSON.stringify(request)
          .match(/\w+ question/g)
          ?.at(-1),
      ),
    ).toEqual(['First question', 'Second question']);
    expect(JSON.stringify(world.model.requests[1])).not.toContain('First question');
    expect(account.texts.slice(4).join('').replaceAll('\n', '')).toBe(long);
    expect(Math.max(...account.shown.map((each) => JSON.stringify(each.card).length))).toBeLessThanOrEqual(
      30_000,
    );
    expect((await colleague.ok('GET', '/conversations')).items).toMatchObject([
      { title: 'Second question', agent: 'clerk' },
      { title: 'First question', agent: 'clerk' },
    ]);
  });

  test('an approval is decided by who pressed, once, and its card is changed in place', async () => {
    await putClerk({ tools: [{ tool: 'erp.send' }] });
    const mail = { to: 'buyer@example.com', text: 'Please\u202e **pay**\nby Friday.' };
    world.model.script(calls('erp__send', mail), streams('It is sent.'));
    const [account, other] = [await linked(), await linked(colleague)];
    await account.say('Send it.');
    const asked = { ...(await account.sees('Approval: Send (ERP)')) };
    expect(textOf(asked)).toContain('buyer@example.com\nText\nPlease\\u202e **pay**\nby Friday.');

    expect(await newAccount().press(asked, 'approve')).toContain('not linked');
    expect(await other.press(asked, 'approve', { member: person.id })).toContain('There is no request');
    expect(sent('/sent')).toEqual([]);
    const answers = await Promise.all([1, 2].map(() => account.press(asked, 'approve', { field_to: 'x' })));
    expect(answers.sort()).toEqual([
      'Done.',
      expect.stringContaining(`approved by ${person.email} (unverified email)`),
    ]);
    await account.sees('It is sent.');
    const settled = await account.sees(`Approved by ${person.email} (unverified email)`);
    expect([sent('/sent'), settled.id, verbsOf(settled)]).toEqual([[mail], asked.id, []]);
  });

  test('a press under `count` is one vote, and its card says who is counted', async () => {
    const approval = { approvers: [person.email, colleague.email], count: 2 };
    await putClerk({ tools: [{ tool: 'erp.send', approval }] });
    const mail = { to: 'buyer@example.com', text: 'Please pay.' };
    world.model.script(calls('erp__send', mail), streams('It is sent.'));
    const account = await linked();
    await account.say('Send it.');
    const asked = { ...(await account.sees('0 of 2 approvals given')) };
    expect(await account.press(asked, 'approve')).toBe('Done.');
    expect(await account.press(asked, 'approve')).toContain('Your approval has been counted.');
    const counted = await account.sees('1 of 2 approvals given');
    expect([sent('/sent'), counted.id, verbsOf(counted)]).toEqual([[], asked.id, []]);

    await colleague.ok('POST', `/approvals/${asked.card.actions[0]?.data?.card}`, { decision: 'approve' });
    await account.sees('It is sent.');
    expect(sent('/sent')).toEqual([mail]);
  });

  test("a workflow's form is edited and confirmed, and its cards follow the run, wherever it is decided", async () => {
    const fields = {
      item: { type: 'choice', label: 'Item', options: ['Paper', 'Ink'] },
      weight: { type: 'number', description: 'In kilograms.' },
      amount: { type: 'number' },
      agreed: { type: 'boolean', label: 'The terms', mustBeTrue: true },
    };
    const values = { item: '{{ item }}', weight: '{{ weight }}', amount: '{{ amount }}' };
    const steps = inOrder(write('order', { approval: true, input: values }), output('Ordered {{ amount }}'));
    await world.api.deploy({ name: 'Order', access: 'workspace', trigger: form(fields), steps }, 'order');
    await putClerk({ workflows: ['order'] });
    world.model.script(
      calls('workflow_order', { item: 'Paper', weight: 1.428, amount: 2 }),
      streams('All done.'),
    );
    const account = await linked();
    await account.say('Order paper.');
    const asked = { ...(await account.sees('Start the workflow "Order"?')) };
    expect(await account.press(asked, 'approve')).toContain('must be agreed to');
    expect(await account.press(asked, 'approve', { field_amount: '1.200,50', field_agreed: 'true' })).toBe(
      'Done.',
    );

    const approval = await account.sees('Approval: Order (ERP)');
    expect(verbsOf(await account.sees('waits for a person'))).toEqual(['cancel']);
    await person.ok('POST', `/cards/${approval.card.actions[0]?.data?.card}`, { decision: 'approve' });
    expect((await account.sees('Ordered 1200.5')).id).toBe(asked.id);
    await account.sees('All done.');
    expect((await account.sees('Approved by')).id).toBe(approval.id);
    expect(sent('/orders')).toEqual([{ item: 'Paper', weight: 1.428, amount: 1200.5 }]);
  });

  test("a run's question is answered, what is too long cannot be approved, and the run is cancelled", async () => {
    const steps = [
      { id: 'work', kind: 'agent', instruction: 'Go.', questions: true, tools: [{ tool: 'erp.send' }] },
    ];
    await world.api.deploy(
      { access: 'workspace', trigger: form({ note: { type: 'text', required: false } }), steps },
      'ask',
    );
    await putClerk({ workflows: ['ask'] });
    world.model.script(
      calls('workflow_ask', {}),
      calls('ask_user', { question: 'Which colour?' }),
      calls('erp__send', { to: 'a', text: 'word '.repeat(8000) }),
      streams('Then not.'),
    );
    const account = await linked();
    await account.say('Go.');
    await account.press(await account.sees('Start the workflow'), 'approve');
    await account.press(await account.sees('Which colour?'), 'answer', { answer: 'Green' });
    expect(verbsOf(await account.sees('too long for Teams'))).toEqual(['reject']);
    expect(world.model.toldBefore(3)).toContain('Green');
    await account.press(await account.sees('waits for a person'), 'cancel');
    await Promise.all(
      ['was cancelled', 'Closed without a decision', 'Then not.'].map((text) => account.sees(text)),
    );
    expect([account.shown.flatMap(verbsOf), sent('/sent')]).toEqual([[], []]);
  });

  test('a form is filled in on its card, and a lone choice is a row of buttons', async () => {
    const size = { type: 'choice', options: ['small', 'large'] };
    const steps = [
      {
        id: 'count',
        kind: 'ask',
        title: 'How many, {{ run.startedBy }}?',
        fields: { card: { type: 'number' } },
        next: 'size',
      },
      { id: 'size', kind: 'ask', title: 'Which size?', fields: { size }, next: 'done' },
      { id: 'done', kind: 'output', value: '{{ card }} times {{ size }}' },
    ];
    await world.api.deploy({ access: 'workspace', trigger: form({}), steps }, 'forms');
    await putClerk({ workflows: ['forms'] });
    world.model.script(calls('workflow_forms', {}), streams('That is all.'));
    const account = await linked();
    await account.say('Go.');
    await account.press(await account.sees('Start the workflow'), 'approve');
    const counting = await account.sees('How many, ');
    expect(await account.press(counting, 'answer', { field_card: 'some' })).toContain('fields.card');
    await account.press(counting, 'answer', { field_card: '2,5' });
    await account.press(await account.sees('Which size?'), 'option_2');
    await Promise.all(['2.5 times large', 'That is all.'].map((text) => account.sees(text)));
  });

  test('a message during a reply is turned down in words, and one that Teams refuses holds up no other', async () => {
    world.model.script('hold', streams('Unwelcome.'), streams('Welcome.'));
    const account = await linked();
    await account.say('Think.');
    await eventually('the model call', () => world.model.requests.length);
    expect(await account.say('Well?')).toContain('Your message was not taken');
    await account.say('/stop');
    microsoft.mishap = ({ text }) => (text.includes('Unwelcome') ? { status: 400 } : undefined);
    await account.say('Again.');
    await account.sees('Teams refused to show a message');
    await account.say('Once more.');
    await account.sees('Welcome.');
  });

  test('a throttled answer outlasts a kill and a new STELLWERK_SECRET, and comes once', async () => {
    world.model.script(streams('The late answer.'));
    const account = await linked();
    microsoft.mishap = () => ({ status: 429, headers: { 'retry-after': '1' } });
    await account.say('A question', { id: 'before the kill' });
    const failure = async () => (await world.api.ok('GET', '/msteams-bots/clerk')).failure;
    await eventually('the refusal', async () => (await failure())?.message === 'Teams answered 429');
    const sealed = () =>
      inDatabase(world.instance, (db) =>
        db.collection('msteams_bots').distinct('sealedSecret', { key: 'clerk' }),
      );
    const before = await sealed();
    expect(world.instance.process.output).not.toContain('token-of-the-bot');
    await world.instance.process.end('SIGKILL');
    microsoft.mishap = () => undefined;
    await world.instance.restart('SIGKILL', {
      STELLWERK_PREVIOUS_SECRET: 'the first secret of this instance',
      STELLWERK_SECRET: 'the second secret of this instance',
    });
    await account.say('A question', { id: 'before the kill' });
    await account.sees('The late answer.');
    await eventually('the failure to clear', async () => (await failure()) === null);
    expect([account.texts.slice(2), world.model.requests.length]).toEqual([['The late answer.'], 1]);
    expect(await sealed()).not.toEqual(before);
  });
});
