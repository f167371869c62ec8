import { beforeAll, describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { calls, finishes } from '../support/model.ts';
import { isCall, text } from './servers.ts';
import { actsOn, answerOf, unapproved, type Stage } from './stage.ts';

export function protocolCases(stage: Stage): void {
  const { world } = stage;
  const { put, serving, toolsOf, review, deploy, call } = actsOn(stage);

  describe('the older protocol, against the reference server', () => {
    beforeAll(() => world.api.ok('PUT', '/mcp-servers/ref', { url: `http://${stage.everything.host}/mcp` }));

    test('a tool that calls itself read-only waits for approval until an admin has marked it', async () => {
      expect((await toolsOf('ref'))['get-sum']).toMatchObject({
        hints: { readOnlyHint: true },
        status: 'unreviewed',
      });
      const input = { a: '2', b: 3.5 };
      const waiting = await call('ref.get-sum', { input });
      expect(waiting.pending).toMatchObject([
        { type: 'approval', tool: 'ref.get-sum', input: { a: 2, b: 3.5 } },
      ]);
      expect(answerOf(await world.api.decide(waiting))).toEqual({ text: 'The sum of 2 and 3.5 is 5.5.' });

      await review('ref', 'get-sum');
      const run = await call('ref.get-sum', { input });
      expect(run).toMatchObject({
        status: 'completed',
        fields: { answer: { external: true, origins: ['ref.get-sum'] } },
      });
    });

    test('data, pictures and progress come through, and every session is ended', async () => {
      const [data, picture, slow, echo] = await Promise.all([
        call('ref.get-structured-content', { ...unapproved, input: { location: 'Chicago' } }),
        call('ref.get-tiny-image', unapproved),
        call('ref.trigger-long-running-operation', { ...unapproved, input: { duration: 0.2, steps: 2 } }),
        call('ref.echo', { ...unapproved, input: { message: 'Rückfrage: 5 € ✓\n\ndata: x' } }),
      ]);
      expect(answerOf(data)).toEqual({ data: expect.objectContaining({ temperature: expect.any(Number) }) });
      expect(answerOf(slow)).toEqual({ text: expect.stringContaining('completed') });
      expect(answerOf(echo)).toEqual({ text: 'Echo: Rückfrage: 5 € ✓\n\ndata: x' });
      const { files } = answerOf(picture) as { files: { id: string }[] };
      expect(files).toMatchObject([{ type: 'image/png' }]);
      expect((await world.api.request('GET', `/files/${files[0]?.id}`)).text).toMatch(/^.PNG/);

      const count = (words: string) => stage.everything.log().split(words).length - 1;
      expect(count('Session initialized')).toBeGreaterThan(4);
      await eventually(
        'the sessions to end',
        () => count('termination request') === count('Session initialized'),
      );
    });

    test('an expired session is begun anew, and a stream that breaks off is read on, with one call in all', async () => {
      let sent = 0;
      const heldBack = new Map<unknown, string>();
      // The reference server's own store of events cannot replay a stream.
      stage.service.on('/relay', async (request) => {
        const { method, text: body } = request;
        const headers = { ...request.headers } as Record<string, string>;
        const stream = { 'content-type': 'text/event-stream' };
        if (method === 'GET') return { headers: stream, text: heldBack.get(headers['last-event-id']) };
        if (isCall(request) && ++sent === 1) headers['mcp-session-id'] = 'expired';
        const answer = await fetch(`http://${stage.everything.host}/mcp`, {
          method,
          headers,
          body: body || undefined,
        });
        const all = await answer.text();
        const [first, id] = (isCall(request) && /^id: (.*)\ndata: \n\n/.exec(all)) || [all];
        if (id) heldBack.set(id, all.slice(first.length));
        return { status: answer.status, headers: Object.fromEntries(answer.headers), text: first };
      });
      await put('relayed', { url: `${stage.service.url}/relay` });
      const run = await world.api.start(
        await deploy('relayed.echo', { ...unapproved, input: { message: 'once' } }),
      );
      expect(answerOf(await world.api.until(run, 'completed'))).toEqual({ text: 'Echo: once' });
      expect(sent).toBe(2);
      expect(stage.service.received('/relay').filter(({ headers }) => headers['last-event-id'])).toHaveLength(
        1,
      );
    });

    test('a tool that runs only as a task is listed with the reason, and cannot be used', async () => {
      expect((await toolsOf('ref'))['simulate-research-query']).toMatchObject({
        usable: false,
        note: expect.stringContaining('task'),
      });
      await expect(deploy('ref.simulate-research-query')).rejects.toThrow('unknown tool');
    });
  });

  describe('the newer protocol, against the official SDK', () => {
    test('a parameter behind $ref arrives as an object, an integer or null as a number, and odd tools hide no others', async () => {
      const inputSchema = {
        type: 'object',
        properties: {
          address: { $ref: '#/$defs/Address' },
          floor: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
        },
        required: ['address'],
        $defs: { Address: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] } },
      };
      const server = await serving('odd', {
        empty: { inputSchema: {} },
        broken: { inputSchema: { type: 'object', properties: { size: { type: 'huge' } } } },
        'Größe / prüfen': {},
        'post.ship': { inputSchema },
      });
      const tools = await toolsOf('odd');
      const spaced = Object.values(tools).find(({ serverName }) => serverName === 'Größe / prüfen');
      expect(Object.keys(tools)).toHaveLength(4);
      expect(tools.broken?.note).toContain('only the server checks');

      await call('odd.post.ship', { ...unapproved, input: { address: { city: 'Köln' }, floor: '3' } });
      await call('odd.empty', unapproved);
      await call(`odd.${spaced?.name}`, unapproved);
      const asks =
        (floor: unknown, address: unknown) =>
        ({ tools }: { tools: { function: { name: string } }[] }) =>
          calls(tools.find((tool) => tool.function.name.includes('ship'))?.function.name ?? '', {
            address,
            floor,
          });
      world.model.script(asks(4, {}), asks('4', { city: 'Bonn' }), asks(null, { city: 'Ulm' }), finishes({}));
      const uses = ['odd.empty', 'odd.broken', 'odd.post.ship'].map((tool) => ({
        tool,
        ...unapproved,
        allowExternal: true,
      }));
      const agent = await world.api.deploy({
        steps: [{ id: 'ship', kind: 'agent', instruction: 'Ship it.', tools: uses }],
      });
      expect((await world.api.run(agent)).status).toBe('completed');

      expect(world.model.toldBefore(2)).toContain('city');
      expect(world.model.requests[0]?.tools.map((tool) => tool.function.parameters)).toEqual(
        expect.arrayContaining([inputSchema, { type: 'object', properties: {} }]),
      );
      expect(server.calls).toEqual([
        { name: 'post.ship', input: { address: { city: 'Köln' }, floor: 3 } },
        { name: 'empty', input: {} },
        { name: 'Größe / prüfen', input: {} },
        { name: 'post.ship', input: { address: { city: 'Bonn' }, floor: 4 } },
        { name: 'post.ship', input: { address: { city: 'Ulm' }, floor: null } },
      ]);
    });

    test('long integers keep their digits both ways, and a value that the schema wants in a header is put there', async () => {
      const region = { type: 'string', 'x-mcp-header': 'Region' };
      const server = await serving('digits', {
        find: {
          inputSchema: { type: 'object', properties: { id: { type: 'integer' }, region } },
          run: () => text('{"id": 9007199254740995}'),
        },
      });
      const run = await call('digits.find', {
        ...unapproved,
        input: { id: '9007199254740993', region: 'Süd' },
      });
      expect(server.requests.find(isCall)).toMatchObject({
        text: expect.stringContaining('"id":9007199254740993'),
        headers: { 'mcp-protocol-version': '2026-07-28', 'mcp-param-region': expect.any(String) },
      });
      expect((await world.api.request('GET', `/runs/${run.id}`)).text).toContain('"id":9007199254740995');
    });
  });
}
