import { expect, test } from '@jest/globals';
import { Client } from '../support/client.ts';
import { connectByKey } from '../support/connections.ts';
import { calls, finishes } from '../support/model.ts';
import { clientSecret } from './issuer.ts';
import { apiToken, otherToken, type Stage } from './stage.ts';

export function secretCases(stage: Stage): void {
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
}
