import { describe, expect, test } from '@jest/globals';
import { connectByOAuth } from '../support/connections.ts';
import { isCall, SdkServer, text } from './servers.ts';
import { actsOn, answerOf, stopped, unapproved, type Stage } from './stage.ts';

export function credentialCases(stage: Stage): void {
  const { world } = stage;
  const { put, serving, deploy, call, resume } = actsOn(stage);

  describe('credentials', () => {
    test("a header's value is never shown, and a run waits for a new one when it is turned away", async () => {
      let valid = 'first-secret-key';
      const server = new SdkServer(stage.service, 'keyed', {
        add: { run: () => text(`Your key is ${valid}`) },
      });
      server.front = (request, serve) =>
        isCall(request) && request.headers['x-key'] !== valid
          ? { status: 401, text: `bad key ${String(request.headers['x-key'])}` }
          : serve();
      const save = () =>
        put('keyed', { url: server.url, auth: { type: 'header', name: 'X-Key', value: valid } });
      expect((await save()).body.auth).toEqual({ type: 'header', name: 'X-Key' });

      valid = 'second-secret-key';
      const run = await call('keyed.add', unapproved);
      expect(run).toMatchObject(stopped('reconnect', 'bad key [secret]'));
      await save();
      expect(answerOf(await resume(run))).toEqual({ text: 'Your key is [secret]' });
      expect(server.calls).toHaveLength(1);
      const seen = await Promise.all(
        [`/runs/${run.id}/journal`, '/audit', '/tools?limit=200', '/mcp-servers'].map((path) =>
          world.api.ok('GET', path),
        ),
      );
      expect(JSON.stringify(seen) + world.instance.process.output).not.toContain('secret-key');
    });

    test('a key for the query is sent there, by an integration too, and never shown', async () => {
      const auth = { type: 'query', name: 'api_key', value: 'query+secret/1' };
      const server: SdkServer = await serving(
        'queried',
        { add: { run: () => text(`You asked ${server.requests.at(-1)?.url}`) } },
        { auth },
      );
      stage.service.on('/items', ({ url }) => ({ body: { url } }));
      const tools = { list: { method: 'GET', path: '/items', readOnly: true } };
      const saved = await world.api.ok('PUT', '/integrations/shop', {
        baseUrl: stage.service.url,
        auth,
        tools,
      });
      expect(saved.auth).toEqual({ type: 'query', name: 'api_key' });
      expect(answerOf(await call('queried.add', unapproved))).toEqual({
        text: 'You asked /queried?api_key=[secret]',
      });
      expect(answerOf(await call('shop.list', { input: { page: 2, api_key: 'mine' } }))).toEqual({
        url: '/items?page=2&api_key=[secret]',
      });
      expect(stage.service.received('/items')[0]?.query.api_key).toBe(auth.value);
    });

    test.each([
      [
        { type: 'basic', username: 'clerk', password: 'pass word' },
        { username: 'clerk', password: '' },
      ],
      [
        { type: 'basic', username: 'clerk', password: 'pass word' },
        { username: '', password: null },
      ],
      [{ type: 'bearer', token: 'a-token' }, {}],
      [
        { type: 'header', name: 'Authorization', value: 'a-key' },
        { name: 'Authorization', value: ' ' },
      ],
    ])('a secret that is left blank is kept, and never for a new address: %j as %j', async (auth, rest) => {
      const { api } = world;
      const blank = { type: auth.type, ...rest };
      const tools = { list: { method: 'GET', path: '/items', readOnly: true } };
      const save = (baseUrl: string, given: object) =>
        api.request('PUT', '/integrations/shop', { baseUrl, auth: given, tools });
      const server = await serving('kept', { add: {} }, { auth });
      const sent = server.requests.at(-1)?.headers.authorization;
      await save(stage.service.url, auth);

      const elsewhere = `${stage.service.url}/moved-shop`;
      expect((await save(elsewhere, blank)).body.detail).toMatch(/given again when "baseUrl" changes/);
      expect((await put('kept', { url: elsewhere, auth: blank })).body.detail).toMatch(/again when "url"/);
      expect(stage.service.received('/moved-shop')).toEqual([]);

      expect((await save(stage.service.url, blank)).status).toBe(200);
      expect((await put('kept', { url: server.url, auth: blank })).status).toBe(200);
      expect((await call('shop.list', {})).status).toBe('completed');
      const last = [stage.service.received('/items').at(-1), server.requests.at(-1)];
      expect(sent).toBeDefined();
      expect(last.map((request) => request?.headers.authorization)).toEqual([sent, sent]);
    });

    test('with OAuth it finds the authority, registers, refreshes, and waits when the grant is gone', async () => {
      const { provider } = stage.authority;
      const server = new SdkServer(stage.service, 'pages', { add: {} });
      const metadata = {
        resource: server.url,
        authorization_servers: [provider.issuer],
        scopes_supported: ['pages'],
      };
      stage.service.on('/about-pages', () => ({ body: metadata }));
      const tokenOf = ({ headers }: { headers: { authorization?: string } }) =>
        provider.AccessToken.find(headers.authorization?.slice('Bearer '.length) ?? '');
      server.front = async (request, serve) =>
        (await tokenOf(request))?.aud === server.url
          ? serve()
          : {
              status: 401,
              headers: { 'www-authenticate': `Bearer resource_metadata="${stage.service.url}/about-pages"` },
            };
      const lastToken = () => tokenOf(server.requests.findLast(isCall) ?? { headers: {} });
      const definition = { url: server.url, auth: { type: 'oauth' } };
      const connect = () =>
        connectByOAuth(world.api, 'pages', { consent: (url) => stage.authority.consent(url) });

      expect((await put('pages', definition)).body).toMatchObject(definition);
      expect((await world.api.request('POST', '/mcp-servers/pages/refresh')).text).toContain(
        'stellwerk connect pages',
      );
      await connect();
      await world.api.ok('POST', '/mcp-servers/pages/refresh');
      const key = await deploy('pages.add', unapproved);
      expect((await world.api.run(key)).status).toBe('completed');

      await put('pages', definition);
      await (await lastToken())?.destroy();
      expect((await world.api.run(key)).status).toBe('completed');

      const last = await lastToken();
      await Promise.all([last?.destroy(), provider.RefreshToken.revokeByGrantId(last?.grantId ?? '')]);
      const run = await world.api.run(key);
      expect(run).toMatchObject(stopped('reconnect', 'withdrawn its grant'));
      await connect();
      expect((await resume(run)).status).toBe('completed');
      expect(server.calls).toHaveLength(3);

      const made = await fetch(`${provider.issuer}/reg`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({
          redirect_uris: [`${world.api.url}/oauth/callback`],
          grant_types: ['authorization_code', 'refresh_token'],
        }),
      });
      const { client_id: clientId, client_secret: clientSecret } = (await made.json()) as Record<
        string,
        string
      >;
      const withClient = await put('pages', {
        url: server.url,
        auth: { type: 'oauth', clientId, clientSecret },
      });
      expect(withClient.body.auth).toEqual({ type: 'oauth', clientId, hasClientSecret: true });
      const withoutSecret = await put('pages', { url: server.url, auth: { type: 'oauth', clientId } });
      expect(withoutSecret.body.auth).toEqual(withClient.body.auth);
      const moved = await world.api.run(key);
      expect(moved).toMatchObject(stopped('reconnect', 'stellwerk connect pages'));
      await connect();
      expect((await resume(moved)).status).toBe('completed');
      expect((await lastToken())?.clientId).toBe(clientId);

      metadata.resource = `${stage.service.url}/another`;
      expect((await put('pages', definition)).text).toContain('its metadata is that of');
    });
  });
}
