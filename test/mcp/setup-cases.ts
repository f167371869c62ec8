import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { cleanEnvironment, cliPath } from '../support/instance.ts';
import { Service } from '../support/service.ts';
import { SdkServer } from './servers.ts';
import { action, actsOn, answerOf, stopped, unapproved, type Stage } from './stage.ts';

export function setupCases(stage: Stage): void {
  const { world } = stage;
  const { put, serving, deploy, call, resume } = actsOn(stage);

  describe('saving a server', () => {
    test('what is no usable server is refused with the cause, and replaces nothing', async () => {
      const server = await serving('kept', { find: {} });
      const unlisted = await Service.start();
      stage.service.on('/page', () => ({ headers: { 'content-type': 'text/html' }, text: '<p>Welcome' }));
      stage.service.on('/moved', () => ({ status: 307, headers: { location: server.url } }));
      stage.service.on('/locked', () => ({ status: 401 }));
      stage.service.on('/silent', () => 'hold');
      const many = new SdkServer(stage.service, 'many', { big: { description: 'x'.repeat(5_000_000) } });
      const cases = {
        [unlisted.url]: 'is a private address',
        [`${stage.service.url}/page`]: 'not one of an MCP server',
        [`${stage.service.url}/moved`]: `redirects to ${server.url}`,
        [`${stage.service.url}/locked`]: 'answered 401',
        [`${stage.service.url}/silent`]: 'no complete answer',
        [`http://${stage.everything.host}/sse`]: 'HTTP+SSE',
        [many.url]: 'beyond the limit',
        [`${server.url}?api_key=1`]: 'credentials belong in',
        'npx some-server': 'must be an address',
      };
      const replies = await Promise.all(
        Object.keys(cases).map((url) =>
          put('kept', { url, ...(url.endsWith('silent') && { timeoutSeconds: 0.5 }) }),
        ),
      );
      await unlisted.stop();
      expect(replies.map(({ body }) => body.problems)).toMatchObject(
        Object.values(cases).map((message) => [{ message: expect.stringContaining(message) }]),
      );
      expect(unlisted.requests).toEqual([]);
      expect((await world.api.ok('GET', '/mcp-servers/kept')).url).toBe(server.url);

      for (const key of ['erp', 'records'])
        expect((await put(key, { url: server.url })).text).toContain('Choose another key');
      expect(
        (await world.api.request('PUT', '/integrations/kept', { baseUrl: stage.service.url, tools: {} }))
          .status,
      ).toBe(422);
    });

    test('an integration with the key of a built-in service takes its place', async () => {
      stage.service.on('/outbox', ({ json }) => ({ body: json }));
      const tools = { send: { method: 'POST', path: '/outbox' } };
      await world.api.ok('PUT', '/integrations/mail', { baseUrl: stage.service.url, tools });
      expect(answerOf(await call('mail.send', { ...unapproved, input: { who: 'Jo' } }))).toEqual({
        who: 'Jo',
      });
      await expect(deploy('mail.folders')).rejects.toThrow('unknown tool');
    });

    test('a workspace that allows only the EU calls a server only once it has that label', async () => {
      const server = await serving('abroad', { add: {} });
      const key = await deploy('abroad.add', unapproved);
      await world.api.ok('PUT', '/workspace', { euOnly: true });
      try {
        const before = server.requests.length;
        const run = await world.api.run(key);
        expect(run).toMatchObject(stopped('permission', 'not hosted in the EU'));
        expect(server.requests).toHaveLength(before);
        await put('abroad', { url: server.url, hosting: 'eu' });
        expect((await resume(run)).status).toBe('completed');
      } finally {
        await world.api.ok('PUT', '/workspace', { euOnly: false });
      }
    });
  });

  test('the command line checks, applies, shows, reviews and exports a server', async () => {
    const server = new SdkServer(stage.service, 'notes', {
      find: { description: 'Finds.\u200b', annotations: { readOnlyHint: true } },
    });
    const file = join(world.instance.environment.STELLWERK_DATA, '..', 'notes.yaml');
    const workflow = { key: 'finder', trigger: { type: 'manual' }, steps: [action('notes.find')] };
    writeFileSync(
      file,
      `${JSON.stringify(workflow)}\n---\nkey: notes\nurl: ${server.url}\nauth: { type: bearer, token: '\${NOTES_TOKEN}' }\n`,
    );
    const env = {
      ...cleanEnvironment(),
      STELLWERK_URL: world.api.url,
      STELLWERK_KEY: world.api.key,
      NOTES_TOKEN: 'notes-secret',
    };
    const cli = (...args: string[]) =>
      new Promise<string>((resolve, reject) =>
        execFile(process.execPath, [cliPath, ...args], { env }, (error, out, err) =>
          error ? reject(new Error(out + err)) : resolve(out),
        ),
      );

    expect(await cli('check', file)).toContain('checked only at publishing');
    expect(await cli('apply', file)).toContain('1 tool, 0 marked read-only');
    expect(server.requests.at(-1)?.headers.authorization).toBe('Bearer notes-secret');
    const shown = await cli('mcp', 'notes.find');
    expect(shown).toContain('"Finds.\\u200b"');
    await cli(...(/npx stellwerk (review .*)/.exec(shown)?.[1]?.split(' ') ?? []));
    const exported = await cli('export', 'notes', 'finder');
    expect(exported).toMatch(/token: \$\{NOTES_TOKEN\}[^]*readOnly: true/);
    writeFileSync(file, exported);
    expect(await cli('apply', file)).toMatch(/notes unchanged[^]*1 marked read-only[^]*version 2/);
    expect((await world.api.run('finder')).status).toBe('completed');
  });
}
