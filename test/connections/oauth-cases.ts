import { expect, test } from '@jest/globals';
import { connect } from '../../cli/connections.ts';
import { Client } from '../support/client.ts';
import { codeShownAt } from '../support/connections.ts';
import { eventually } from '../support/eventually.ts';
import type { Stage } from './stage.ts';
import { terminalOf } from './support.ts';

export function oauthCases(stage: Stage): void {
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
    const denied = await fetch(`${member.url}/oauth/callback?error=<b>denied&state=${state}`);
    expect([denied.status, await denied.text()]).toEqual([409, expect.stringContaining('&lt;b&gt;denied')]);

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
}
