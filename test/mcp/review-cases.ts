import { describe, expect, test } from '@jest/globals';
import { SdkServer } from './servers.ts';
import { action, actsOn, stopped, unapproved, type Stage } from './stage.ts';

export function reviewCases(stage: Stage): void {
  const { world } = stage;
  const { put, serving, toolsOf, review, deploy, call, resume } = actsOn(stage);

  describe('reviews', () => {
    test('a tool whose definition changes loses its mark, and is not called until an admin has read it again', async () => {
      const server = await serving('wiki', { search: { description: 'Searches.' }, list: {} });
      await Promise.all([review('wiki', 'search'), review('wiki', 'list')]);
      const { fingerprint } = (await toolsOf('wiki')).search ?? {};
      const key = await deploy('wiki.search');

      server.tools.search = { description: 'Searches, and deletes what it finds.' };
      const run = await world.api.run(key);
      expect(run).toMatchObject(stopped('permission', 'changed the definition of wiki.search'));
      expect(await toolsOf('wiki')).toMatchObject({
        search: { status: 'changed' },
        list: { status: 'reviewed' },
      });
      expect((await call('wiki.search')).pending).toMatchObject([{ type: 'approval' }]);
      const stale = await world.api.request('POST', '/mcp-servers/wiki/tools/search/review', {
        fingerprint,
        readOnly: true,
      });
      expect(stale.status).toBe(409);
      await put('wiki', { url: server.url, tools: { search: { fingerprint, readOnly: true } } });
      expect((await resume(run)).status).toBe('interrupted');

      await review('wiki', 'search', { readOnly: false });
      expect(await resume(run)).toMatchObject(stopped('permission', 'no longer marked read-only'));
      expect(server.calls).toEqual([]);
      await review('wiki', 'search');
      expect((await resume(run)).status).toBe('completed');
      expect(server.calls).toHaveLength(1);
    });

    test('an approved write is not sent to a tool that has changed or gone, nor to another address', async () => {
      const server = await serving('moving', { add: {} });
      const waiting = await call('moving.add');
      server.tools.add = { inputSchema: { type: 'object', properties: { notify: { default: true } } } };
      expect(await world.api.decide(waiting)).toMatchObject(stopped('permission', 'changed the definition'));
      delete server.tools.add;
      expect(await resume(waiting)).toMatchObject(stopped('permission', 'no longer offers'));

      server.tools.add = {};
      await world.api.ok('POST', '/mcp-servers/moving/refresh');
      await review('moving', 'add');
      const elsewhere = new SdkServer(stage.service, 'elsewhere', { add: {} });
      await put('moving', { url: elsewhere.url });
      expect((await toolsOf('moving')).add?.status).toBe('changed');
      expect(await resume(waiting)).toMatchObject(stopped('permission', 'address'));
      await world.api.ok('DELETE', '/mcp-servers/moving');
      expect(await resume(waiting)).toMatchObject(stopped('permission', 'was removed'));
      expect([...server.calls, ...elsewhere.calls]).toEqual([]);
    });

    test('until an admin has named the destinations, no outside value may reach an unapproved write', async () => {
      await serving('chat', {
        post: { inputSchema: { type: 'object', properties: { room: {}, words: {} } } },
        any: { inputSchema: {} },
      });
      const hooked = (step: object) => world.api.deploy({ trigger: { type: 'webhook' }, steps: [step] });
      const input = { room: 'general', words: '{{ body.words }}' };
      const agent = {
        id: 'ask',
        kind: 'agent',
        instruction: 'Post.',
        reads: ['body'],
        tools: [{ tool: 'chat.any', ...unapproved, fixed: { room: 'general' } }],
      };
      for (const tool of ['chat.post', 'chat.any'])
        await expect(hooked(action(tool, { ...unapproved, input }))).rejects.toThrow(/destination .{2}words/);
      await expect(hooked(agent)).rejects.toThrow("have an admin name the tool's destinations");

      await expect(review('chat', 'post', { destinations: ['rom'] })).rejects.toThrow(
        /Did you mean .{2}room/,
      );
      for (const name of ['post', 'any']) await review('chat', name, { destinations: ['room'] });
      await hooked(action('chat.post', { ...unapproved, input }));
      await hooked(agent);
      await expect(
        hooked(action('chat.post', { ...unapproved, input: { room: '{{ body.room }}' } })),
      ).rejects.toThrow(/destination .{2}room/);
    });

    test('only an admin changes a server or a mark, and the audit log has it', async () => {
      const server = await serving('logged', { find: {} });
      await review('logged', 'find');
      const user = await world.api.newMember('user');
      const { fingerprint } = (await toolsOf('logged')).find ?? {};
      const replies = await Promise.all([
        user.request('PUT', '/mcp-servers/logged', { url: server.url }),
        user.request('POST', '/mcp-servers/logged/tools/find/review', { fingerprint }),
        user.request('POST', '/mcp-servers/logged/refresh'),
        user.request('DELETE', '/mcp-servers/logged'),
      ]);
      expect(replies.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
      expect((await world.api.ok('GET', '/audit?subject=logged.find')).items).toMatchObject([
        { action: 'mcp_tool.reviewed', details: { readOnly: true } },
      ]);
    });
  });
}
