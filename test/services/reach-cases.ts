import { beforeAll, expect, test } from '@jest/globals';
import { Talk } from '../chat/talk.ts';
import type { Client } from '../support/client.ts';
import { calls, says } from '../support/model.ts';
import { inDatabase, signUp } from '../teams/people.ts';
import { slackToken, type Stage } from './stage.ts';

const forFirstOnly = /private address.*Only the first workspace.*STELLWERK_HOSTS_FOR/;
const ownServer = /one of Stellwerk's own servers/;

/** Every address here is that of a double, or of the instance that the stage has started. */
export function reachCases(stage: Stage): void {
  let other: Client;
  beforeAll(async () => {
    other = await signUp(stage.api.url);
  });

  async function readThroughIntegration(api: Client, baseUrl: string) {
    const tools = { get: { method: 'GET', path: '/healthz', readOnly: true } };
    await api.ok('PUT', '/integrations/inner', { baseUrl, tools });
    return api.run(await api.deploy({ steps: [{ id: 'get', kind: 'action', tool: 'inner.get' }] }));
  }

  test('a host that is allowed for integrations is closed to web.read, also in a chat and after a redirect', async () => {
    const { api, front, inner, model } = stage;
    const remedy = /private address.*STELLWERK_ALLOW_WEB_HOSTS/;
    front.on('/away', () => ({ status: 302, headers: { location: inner.url } }));
    expect(await stage.failure('web.read', { url: inner.url })).toMatch(remedy);
    expect(await stage.failure('web.read', { url: `${front.url}/away` })).toMatch(remedy);
    model.script(calls('web__read', { url: `${inner.url}/` }), says({ content: 'I cannot.' }));
    await (await Talk.begin(api)).say(`Read ${inner.url}/`);
    expect(model.toldBefore(2)).toMatch(remedy);
    expect(inner.requests).toEqual([]);
    expect((await readThroughIntegration(api, inner.url)).status).toBe('completed');
  });

  test('by default, a second workspace reaches no private host in any way', async () => {
    const { front, inner, relay } = stage;
    const refusalOf = async (path: string, body: object) => (await other.request('PUT', path, body)).text;
    const run = async (step: object) => other.run(await other.deploy({ steps: [{ id: 'a', ...step }] }));
    const mailbox = { address: 'a@example.com', password: 'x', imapHost: '127.0.0.1', imapPort: relay.port };
    await other.ok('PUT', '/notifications', { webhookUrl: inner.url });
    await other.ok('PUT', '/providers/own', { baseUrl: inner.url, models: [{ name: 'small' }] });

    const refusals = {
      integration: (await readThroughIntegration(other, inner.url)).error?.message,
      page: (await run({ kind: 'action', tool: 'web.read', input: { url: front.url } })).error?.message,
      model: (await run({ kind: 'agent', instruction: 'Think.', model: 'own/small' })).interruption?.message,
      mcp: await refusalOf('/mcp-servers/wiki', { url: inner.url }),
      mcpSignIn: await refusalOf('/mcp-servers/wiki', { url: inner.url, auth: { type: 'oauth' } }),
      mailbox: await refusalOf('/connections/mail', { fields: mailbox }),
      service: await refusalOf('/connections/slack', { fields: { token: slackToken } }),
      notice: JSON.stringify(await other.ok('POST', '/notifications/test')),
    };

    expect(refusals).toEqual(
      Object.fromEntries(Object.keys(refusals).map((way) => [way, expect.stringMatching(forFirstOnly)])),
    );
    expect([...inner.requests, ...front.requests]).toEqual([]);
  });

  test("by default, a second workspace gets neither the operator's model nor the operator's search key", async () => {
    const stranger = await signUp(stage.api.url);
    expect((await stranger.ok('GET', '/models')).items).toEqual([]);
    expect((await stage.api.ok('GET', '/models')).items).toMatchObject([{ provider: 'environment' }]);
    const embedding = { embeddingModel: 'environment/scripted' };
    expect((await stranger.request('PUT', '/workspace', embedding)).status).toBe(422);

    await stranger.ok('PUT', '/providers/own', { baseUrl: stage.inner.url, models: [{ name: 'small' }] });
    await stranger.ok('PUT', '/workspace', { defaultModel: 'own/small' });
    await (await Talk.begin(stranger)).say('Hello');
    // Its own model is out of reach here, so what it would be offered is read from the reply's plan.
    const offered = await inDatabase(stage.instance, async (db) =>
      JSON.stringify(await db.collection('plans').find({ workspace: stranger.workspace }).toArray()),
    );
    expect([offered.includes('web.read'), offered.includes('tavily.search')]).toEqual([true, false]);
    stage.model.script(says({ content: 'Hello.' }));
    await (await Talk.begin(stage.api)).say('Hello');
    expect(JSON.stringify(stage.model.requests)).toContain('tavily__search');
  });

  test("no tool reaches Stellwerk's own servers, though their host is allowed", async () => {
    const { PORT, STELLWERK_MONITOR_PORT } = stage.instance.environment;
    const { temporal, mongo } = stage.instance.servers;
    const { port, uiPort, httpPort, metricsPort } = temporal;
    for (const own of [PORT, STELLWERK_MONITOR_PORT, mongo.port, port, uiPort, httpPort, metricsPort])
      expect(await stage.failure('web.read', { url: `http://localhost:${own}/` })).toMatch(ownServer);
    const { error } = await readThroughIntegration(stage.api, `http://localhost:${uiPort}`);
    expect(error?.message).toMatch(ownServer);
    const fields = { address: 'a@example.com', password: 'x', imapHost: 'localhost', imapPort: mongo.port };
    expect((await stage.api.request('PUT', '/connections/mail', { fields })).text).toMatch(ownServer);
  });

  test("no tool reaches Stellwerk's API or metrics through a proxy", async () => {
    const { PORT, STELLWERK_MONITOR_PORT } = stage.instance.environment;
    for (const port of [PORT, STELLWERK_MONITOR_PORT]) {
      stage.inner.on('/healthz', async ({ headers }) => {
        const passedOn = { headers: headers as Record<string, string> };
        const response = await fetch(`http://127.0.0.1:${port}/healthz`, passedOn);
        return { status: response.status, text: await response.text() };
      });
      expect((await readThroughIntegration(stage.api, stage.inner.url)).error?.message).toMatch(ownServer);
    }
  });
}
