import { describe, expect, test } from '@jest/globals';
import { connect, connections } from '../../cli/connections/connections.ts';
import { installation } from '../../cli/definitions/installation.ts';
import { Client } from '../support/client.ts';
import { codeShownAt, connectByKey } from '../support/connections.ts';
import { eventually } from '../support/eventually.ts';
import { calls, finishes } from '../support/model.ts';
import { clientSecret } from './issuer.ts';
import { apiToken, otherToken, Stage } from './stage.ts';
import { terminalOf } from './support.ts';

// The last test changes the secret of the instance.
const stage = new Stage();

const german = { 'accept-language': 'de' };

test('services, their forms and their tools are described in the language that is asked for', async () => {
  const { api } = stage.instance;
  const listed = async (path: string, headers = {}) =>
    (await api.request('GET', `${path}?limit=200`, undefined, headers)).body.items;
  expect(await listed('/services', german)).toContainEqual(
    expect.objectContaining({
      name: 'E-Mail (IMAP und SMTP)',
      fields: expect.objectContaining({
        properties: expect.objectContaining({ password: expect.objectContaining({ title: 'Passwort' }) }),
      }),
      events: [expect.objectContaining({ description: 'Eine E-Mail ist in einem Ordner eingegangen.' })],
    }),
  );
  const sending = (description: string) => expect.objectContaining({ name: 'mail.send', description });
  expect(await listed('/tools', german)).toContainEqual(sending('Sendet eine E-Mail.'));
  expect(await listed('/tools')).toContainEqual(sending('Sends a mail.'));
});

describe('a key', () => {
  const { pipedrive } = stage;
  const lastToken = () => pipedrive.requests.at(-1)?.headers['x-api-token'];

  test('a run parks until its owner connects, and the installation says what is missing', async () => {
    const member = await stage.newMember();
    const installed = () => member.ok('GET', '/workflows/read/installation');
    expect((await installed()).missingConnections).toEqual(['pipedrive']);
    const run = await member.run('read');
    expect(run.interruption).toMatchObject({
      reason: 'reconnect',
      message: expect.stringContaining('stellwerk connect pipedrive'),
    });

    const connection = await connectByKey(member, 'pipedrive', { apiToken: ` ${apiToken}\n` });
    expect(connection).toMatchObject({ status: 'connected', account: 'sales@example.com in company 7' });
    expect(connection.fields).toEqual({});
    expect(await installed()).toMatchObject({
      connections: { pipedrive: 'pipedrive' },
      missingConnections: [],
    });
    expect((await member.ok('POST', `/runs/${run.id}/resume?wait=60`)).status).toBe('completed');
  });

  test("nobody else sees or uses a member's connection, not even an admin", async () => {
    await connectByKey(await stage.newMember(), 'pipedrive', { apiToken });
    const { api } = stage.instance;
    expect((await api.ok('GET', '/connections')).items).toEqual([]);
    for (const method of ['GET', 'DELETE'])
      expect((await api.request(method, '/connections/pipedrive')).status).toBe(404);
    expect((await api.run('read')).interruption?.reason).toBe('reconnect');
  });

  test('what the service does not take is refused with the cause, and replaces nothing', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken });
    for (const [key, body, cause] of [
      ['pipedrive', { fields: { apiToken: 'mistyped-token' } }, 'unauthorized: [secret]'],
      ['pipedrive', { fields: { apitoken: apiToken } }, 'apiToken'],
      ['pipedriv', { fields: { apiToken } }, 'Did you mean \\"pipedrive\\"?'],
    ] as const) {
      const { status, text } = await member.request('PUT', `/connections/${key}`, body);
      expect([status, text, text.includes(apiToken)]).toEqual([422, expect.stringContaining(cause), false]);
    }
    expect((await member.run('read')).status).toBe('completed');
  });

  test('between several connections the installation decides, and nothing is guessed', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken }, 'first');
    await member.ok('PUT', '/workflows/write/installation', {});
    await connectByKey(member, 'pipedrive', { apiToken: otherToken }, 'other');
    expect([(await member.run('write')).status, lastToken()]).toEqual(['completed', apiToken]);
    expect((await member.run('read')).interruption?.message).toContain('several connections');

    const typo = await member.request('PUT', '/workflows/read/installation', {
      connections: { pipedrive: 'othr' },
    });
    expect(typo.body.problems).toEqual([
      { path: 'connections.pipedrive', message: expect.stringContaining('"other"?') },
    ]);
    const terminal = terminalOf(member);
    await installation(terminal.context, 'read', { connection: ['pipedrive=other'] });
    expect([(await member.run('read')).status, lastToken()]).toEqual(['completed', otherToken]);

    await connect(terminal.context, 'other', [], { remove: true });
    expect((await member.run('read')).interruption?.message).toContain('"other" is missing');
    await installation(terminal.context, 'read', {});
    await terminal.sees(/lacks a working connection to pipedrive: .*connect other --service pipedrive/);
  });

  test('a write in doubt is not looked up at another account', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken });
    const people = pipedrive.rows.persons.length;
    pipedrive.mishap = ({ method }) => method === 'POST' && 'held';
    const run = await member.start('write');
    await eventually('the write to arrive', () => pipedrive.rows.persons.length > people);
    await connectByKey(member, 'pipedrive', { apiToken: otherToken });
    pipedrive.mishap = () => undefined;
    pipedrive.dropConnections();
    expect((await member.rested(run)).interruption).toMatchObject({
      reason: 'outcome_unknown',
      message: expect.stringContaining('not the account that it was sent to'),
    });
  });

  test('the credentials of a member who is removed are deleted', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken });
    expect(await stage.storedFor(member)).not.toBeNull();
    await stage.instance.api.ok('DELETE', `/members/${member.id}`);
    expect(await stage.storedFor(member)).toBeNull();
  });

  test('the command line asks for a secret without showing it, and takes none as an argument', async () => {
    const terminal = terminalOf(await stage.newMember());
    await expect(connect(terminal.context, 'pipedrive', [`apiToken=${apiToken}`], {})).rejects.toThrow(
      'is a secret',
    );
    await expect(
      connect({ ...terminal.context, prompter: undefined }, 'pipedrive', [], { key: true }),
    ).rejects.toThrow('--secret apiToken=VARIABLE');
    const connecting = connect(terminal.context, 'sales', [], {
      service: 'pipedrive',
      key: true,
      hosting: 'eu',
    });
    await terminal.sees(/apiToken: /);
    terminal.types(apiToken);
    expect(await connecting).toBe(0);
    await connections(terminal.context);
    await terminal.sees(/sales +pipedrive +sales@example.com in company 7 +eu +connected/);
    expect(terminal.shown).not.toContain(apiToken);
  });
});

describe('OAuth', () => {
  const { pipedrive, issuer } = stage;
  const begin = async (member: Client) =>
    new URL((await member.ok('POST', '/connections/pipedrive/authorize', {})).url);
  const confirm = (member: Client, code: string) =>
    member.request('POST', '/connections/pipedrive/confirm', { code });

  test('the command line connects with PKCE, and takes the code as people type it', async () => {
    const member = await stage.newMember();
    const terminal = terminalOf(member);
    const connecting = connect(terminal.context, 'pipedrive', [], {});
    const url = new URL((await terminal.sees(/(http\S+)\s+The code/))[1]!);
    expect(url.searchParams.get('code_challenge_method')).toBe('S256');
    terminal.types((await codeShownAt(await issuer.consent(url))).toLowerCase().replace('-', ' '));
    expect(await connecting).toBe(0);
    expect((await member.run('read')).status).toBe('completed');
  });

  test('a state is good once, and a grant counts only when the member who began gives its code', async () => {
    const [member, other] = [await stage.newMember(), await stage.newMember()];
    const callback = await issuer.consent(await begin(member));
    expect((await fetch(callback.replace('state=', 'state=x'))).status).toBe(404);
    const code = await codeShownAt(callback);
    expect((await fetch(callback)).status).toBe(404);
    expect([(await confirm(other, code)).status, (await confirm(member, 'BBBB')).status]).toEqual([409, 422]);
    expect((await member.ok('GET', '/connections')).items).toEqual([]);
    expect((await confirm(member, code)).body).toMatchObject({ method: 'oauth', status: 'connected' });
    expect((await confirm(member, code)).status).toBe(409);
  });

  test("another flow's code, a denial and five wrong guesses each connect nothing", async () => {
    const member = await stage.newMember();
    const foreign = new URL(await issuer.consent(await begin(member)));
    foreign.searchParams.set('state', (await begin(member)).searchParams.get('state')!);
    expect(await (await fetch(foreign)).text()).toContain('invalid_grant');

    const state = (await begin(member)).searchParams.get('state');
    const denied = await fetch(`${member.url}/oauth/callback?error=<b>denied&state=${state}`, {
      headers: { 'accept-language': 'de-CH' },
    });
    expect([denied.status, await denied.text()]).toEqual([
      409,
      expect.stringMatching(/Nicht verbunden[^]*&lt;b&gt;denied/),
    ]);

    const code = await codeShownAt(await issuer.consent(await begin(member)));
    for (let guess = 0; guess < 5; guess++) await confirm(member, 'BBBB');
    expect((await confirm(member, code)).status).toBe(409);
  });

  test('a write that a stale token turns away is made once, after a refresh', async () => {
    const member = await stage.newMember();
    await stage.byOAuth(member);
    const [stale, people] = [[...issuer.issued], pipedrive.rows.persons.length];
    pipedrive.mishap = ({ method, headers }) =>
      method === 'POST' && stale.some((token) => headers.authorization?.endsWith(token)) && { status: 401 };
    expect((await member.run('write')).status).toBe('completed');
    expect(pipedrive.rows.persons).toHaveLength(people + 1);
  });

  test('a revoked grant parks runs as reconnect, is not tried again, and they go on once it is mended', async () => {
    const member = await stage.newMember();
    await stage.byOAuth(member);
    await issuer.revokeLatestGrant();
    issuer.answers.length = 0;
    const people = pipedrive.rows.persons.length;
    const runs = [await member.run('write'), await member.run('read')];
    expect(runs.map(({ interruption }) => interruption?.reason)).toEqual(['reconnect', 'reconnect']);
    expect(issuer.answers).toEqual([400]);
    expect(await member.ok('GET', '/connections/pipedrive')).toMatchObject({
      status: 'reconnect',
      problem: 'Pipedrive has withdrawn its grant',
    });
    const inGerman = await member.request('GET', '/connections/pipedrive', undefined, german);
    expect(inGerman.body.problem).toBe('Pipedrive hat die Erlaubnis zurückgezogen');
    await stage.byOAuth(member);
    for (const { id } of runs)
      expect((await member.ok('POST', `/runs/${id}/resume?wait=60`)).status).toBe('completed');
    expect(pipedrive.rows.persons).toHaveLength(people + 1);
  });

  test('ten runs on two workers share one refresh, and a 503 leaves the stored tokens whole', async () => {
    const member = await stage.newMember();
    // The token may expire before it has been tried.
    [issuer.accessSeconds, pipedrive.userOfBearer] = [1, async () => issuer.user];
    await stage.byOAuth(member);
    [issuer.accessSeconds, pipedrive.userOfBearer] = [3600, issuer.userOf];
    const [peer, stored] = [await stage.startPeer(), await stage.storedFor(member)];
    const token = pipedrive.requests.at(-1)!.headers.authorization!.replace('Bearer ', '');
    await eventually('the token to expire', async () => !(await issuer.userOf(token)));

    const sealedAtRequest: string[] = [];
    issuer.answers.length = 0;
    issuer.beforeToken = async () => {
      if (sealedAtRequest.push((await stage.storedFor(member))?.sealed) > 1) return undefined;
      await eventually(
        'all ten to run',
        async () => (await member.ok('GET', '/runs?status=running')).items.length === 10,
      );
      return 503;
    };
    const clients = [member, new Client(peer.api.url, member.key)];
    const runs = await Promise.all(
      Array.from({ length: 10 }, (_, index) => clients[index % 2]!.start('read')),
    );
    await Promise.all(runs.map((run) => member.until(run, 'completed')));
    expect(issuer.answers).toEqual([503, 200]);
    expect(sealedAtRequest).toEqual([stored?.sealed, stored?.sealed]);
    const workerOf = async (run: { id: string }) =>
      /WORKFLOW_TASK_STARTED[^]*?"identity": "(.*?)"/.exec(await stage.instance.history(run))?.[1];
    expect(new Set(await Promise.all(runs.slice(0, 2).map(workerOf))).size).toBe(2);
    issuer.beforeToken = async () => undefined;
    await peer.process.end();
  });
});

describe('secrets', () => {
  const { pipedrive, issuer } = stage;

  test('no secret reaches an answer, a model, a log, Temporal or the database, even if the service quotes it', async () => {
    const { api } = stage.instance;
    const seen: unknown[] = [];
    const tools = [{ tool: 'pipedrive.get_deal' }];
    const key = await api.deploy({ steps: [{ id: 'ask', kind: 'agent', instruction: 'Look.', tools }] });
    pipedrive.mishap = ({ path, headers }) => {
      const quote = headers.authorization ?? headers['x-api-token'];
      if (path.endsWith('/1')) return { status: 200, body: { data: { id: 1, title: quote } } };
      return path.endsWith('/2') && { status: 400, body: { error: quote } };
    };
    for (const connectAnew of [
      () => connectByKey(api, 'pipedrive', { apiToken }),
      () => stage.byOAuth(api),
    ]) {
      stage.model.script(
        calls('pipedrive__get_deal', { id: 1 }),
        calls('pipedrive__get_deal', { id: 2 }),
        finishes({}),
      );
      seen.push(await connectAnew());
      const run = await api.run(key);
      expect([stage.model.toldBefore(2), stage.model.toldBefore(3)]).toEqual(
        Array(2).fill(expect.stringContaining('[secret]')),
      );
      const history = await stage.instance.history(run);
      const payloads = [...history.matchAll(/"data": "(.*?)"/g)].map(([, data]) =>
        Buffer.from(data!, 'base64').toString(),
      );
      expect(payloads.join()).toContain(run.id);
      seen.push(run, stage.model.requests, history, payloads, await api.ok('GET', `/runs/${run.id}/journal`));
    }
    pipedrive.mishap = () => undefined;
    for (const path of ['/connections', '/services', '/installations']) seen.push(await api.ok('GET', path));
    for (const collection of await stage.database.db().collections())
      seen.push(await collection.find().toArray());
    seen.push([stage.instance, ...stage.peers].map(({ process }) => process.output));
    const text = JSON.stringify(seen);
    expect(
      [apiToken, otherToken, clientSecret, ...issuer.issued].filter((secret) => text.includes(secret)),
    ).toEqual([]);
  });

  test('a start with the wrong secret says so, with the remedy', async () => {
    await connectByKey(await stage.newMember(), 'pipedrive', { apiToken });
    const { process } = await stage.startPeer({ STELLWERK_SECRET: 'a mistyped secret' });
    await process.end();
    expect(process.output).toMatch(/STELLWERK_SECRET is wrong for \d+ .*connections.*Start again with/);
    expect(stage.instance.process.output).not.toContain('is wrong');
  });

  test('a new secret takes over the credentials, and the old one then opens none', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken });
    const peer = await stage.startPeer({
      STELLWERK_SECRET: 'the second secret',
      STELLWERK_PREVIOUS_SECRET: 'the first secret',
    });
    expect(peer.process.output).toMatch(
      /Moved \d+ secrets to the current STELLWERK_SECRET. 0 open with neither/,
    );
    expect((await member.ok('GET', '/connections/pipedrive')).problem).toBe(
      'it was saved under another STELLWERK_SECRET',
    );
    expect((await new Client(peer.api.url, member.key).run('read')).status).toBe('completed');
  });
});
