import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { Client as McpClient, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { RunReport } from '../../schemas/runs/mcp-serving.ts';
import { Client } from '../support/client.ts';
import type { World } from '../support/world.ts';

const form = (fields: object) => ({ type: 'form', fields });
const text = { type: 'text' };
const says = (value: string) => [{ id: 'done', kind: 'output', value }];
const sends = (rest: object = {}) => ({
  description: 'Sends a greeting.',
  trigger: form({
    to: { type: 'email', label: 'Recipient' },
    tone: { type: 'choice', options: ['warm', 'dry'], required: false },
  }),
  steps: [
    { id: 'send', kind: 'action', tool: 'erp.send', input: { to: '{{ to }}' }, next: 'done', ...rest },
    ...says('Sent'),
  ],
});

export function mcpCases(world: World): void {
  describe('Stellwerk as an MCP server', () => {
    const open: McpClient[] = [];
    let member: Client;
    let key: string;
    beforeEach(async () => {
      member = await world.api.newMember('admin');
      ({ key } = await member.ok('POST', '/keys', { name: 'Assistant', scope: 'mcp' }));
      world.erp.on('/sent', () => ({ body: {} }));
    });
    afterEach(() => Promise.all(open.splice(0).map((client) => client.close())));

    async function connect(mode: 'auto' | 'legacy' = 'auto') {
      const client = new McpClient({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
      const requestInit = { headers: { authorization: `Bearer ${key}` } };
      await client.connect(
        new StreamableHTTPClientTransport(new URL(`${world.api.url}/mcp`), { requestInit }),
      );
      open.push(client);
      const { tools } = await client.listTools();
      const raw = (name: string, args: Record<string, unknown> = {}) =>
        client.callTool({ name, arguments: args });
      return {
        tools,
        call: async (...args: Parameters<typeof raw>) =>
          RunReport.parse((await raw(...args)).structuredContent),
        async refusal(...args: Parameters<typeof raw>) {
          const { isError, content } = await raw(...args);
          return isError && content[0]?.type === 'text' ? content[0].text : 'not refused';
        },
      };
    }

    const post = (body: string, headers: object = { authorization: `Bearer ${key}` }) =>
      fetch(`${world.api.url}/mcp`, {
        method: 'POST',
        body,
        headers: {
          'content-type': 'application/json',
          accept: 'application/json, text/event-stream',
          ...headers,
        },
      });

    test.each(['auto', 'legacy'] as const)(
      'a run waits for a person, and is followed to its end (%s)',
      async (mode) => {
        const workflow = await member.deploy(sends());
        const { tools, call } = await connect(mode);
        expect(tools.map(({ name }) => name)).toEqual(['stellwerk_get_run', workflow]);
        expect(tools[1]).toMatchObject({
          description: expect.stringContaining('Sends a greeting.'),
          inputSchema: {
            required: ['to'],
            properties: { to: { type: 'string' }, tone: { enum: ['warm', 'dry'] } },
          },
        });

        const report = await call(workflow, { to: 'a@example.com' });
        const waiting = await member.rested({ id: report.run });
        const [approval] = waiting.pending;
        expect(approval).toMatchObject({ origins: { to: ['mcp'] } });
        expect((await call('stellwerk_get_run', { run: report.run })).waitsFor).toEqual([
          { type: 'approval', about: 'erp.send', url: `${world.api.url}/inbox/${approval?.id}` },
        ]);
        const withSameKey = new Client(world.api.url, key);
        for (const path of [`/approvals/${approval?.id}`, `/runs/${report.run}/resume`, '/keys'])
          expect((await withSameKey.request('POST', path, { decision: 'approve' })).status).toBe(403);
        expect(world.erp.received('/sent')).toEqual([]);

        await member.decide(waiting);
        expect(await call('stellwerk_get_run', { run: report.run })).toMatchObject({
          status: 'completed',
          output: 'Sent',
        });
        expect(world.erp.received('/sent')).toHaveLength(1);
      },
    );

    test('a repeated request id starts one run, also with a file, and is refused with other values', async () => {
      const workflow = await member.deploy({
        trigger: form({ paper: { type: 'file' }, note: text }),
        steps: [
          {
            id: 'read',
            kind: 'action',
            tool: 'files.read',
            input: { file: '{{ paper }}' },
            fills: { got: '{{ result.text }}' },
            next: 'done',
          },
          ...says('{{ got }}'),
        ],
      });
      const { call, refusal } = await connect();
      const args = { paper: { name: 'a.txt', base64: btoa('Hello') }, note: 'x', _request_id: 'request-1' };
      const reports = await Promise.all([call(workflow, args), call(workflow, args)]);
      expect(reports.map(({ repeated }) => repeated).sort()).toEqual([true, undefined]);
      expect((await member.rested({ id: reports[1].run })).output).toBe('Hello');
      expect(await refusal(workflow, { ...args, note: 'y' })).toContain(
        `has started ${reports[0].run}, with other values`,
      );
      expect(await refusal(workflow, { ...args, paper: { name: 'a.txt', text: 'Hallo' } })).toContain(
        'with other values',
      );
      expect(await refusal(workflow, { paper: '/tmp/a.txt', note: 'x' })).toContain('paper: takes a file as');
      expect(await refusal(workflow, { paper: { name: 'a.txt', text: 'Hi' } })).toContain(
        'note: is required',
      );
      expect((await member.ok('GET', '/runs')).items).toHaveLength(1);
    });

    test("withholds what takes its input for a person's own", async () => {
      const direct = await member.deploy(sends({ approval: false }));
      const caller = await member.deploy({
        trigger: form({ who: text }),
        steps: [{ id: 'call', kind: 'call', workflow: direct, input: { to: '{{ who }}' } }],
      });
      const consent = await member.deploy({
        trigger: form({ agreed: { type: 'boolean', mustBeTrue: true } }),
        steps: says('Yes'),
      });
      const signed = await member.deploy({
        trigger: { type: 'webhook', signature: 'stripe' },
        steps: says('Paid'),
      });
      const accepted = await member.deploy(sends({ approval: false, allowExternal: true }));
      const { tools, refusal } = await connect();
      expect(tools.map(({ name }) => name)).toEqual(['stellwerk_get_run', accepted]);
      expect(await refusal(direct, { to: 'a@example.com' })).toContain(
        'can reach the destination "to" of erp.send',
      );
      const { items } = await member.ok('GET', '/mcp-tools');
      expect(
        Object.fromEntries(items.map((item: Record<string, string>) => [item.workflow, item.withheld])),
      ).toEqual({
        [direct]: expect.stringContaining('allowExternal'),
        [caller]: expect.stringContaining(`in "${direct}"`),
        [consent]: expect.stringContaining('Only a person'),
        [signed]: expect.stringContaining('signed'),
        [accepted]: null,
      });
      expect((await member.ok('GET', '/runs')).items).toEqual([]);
    });

    test("shows neither another's run nor a workflow that is no longer shared", async () => {
      const workflow = await world.api.deploy({ access: 'workspace', steps: says('Mine') });
      await member.ok('PUT', `/workflows/${workflow}/installation`, {});
      await world.api.deploy({ steps: says('Mine') }, workflow);
      const { tools, refusal } = await connect();
      expect(tools).toHaveLength(1);
      expect(await refusal(workflow)).toContain('There is no workflow');
      expect(await refusal('stellwerk_get_run', { run: (await world.api.start(workflow)).id })).toContain(
        'There is no run',
      );
    });

    test('answers a call without a handshake, keeps long integers, and refuses what is no single call with a key', async () => {
      const name = await member.deploy({
        trigger: form({ id: { type: 'number' } }),
        steps: says('{{ id }}'),
      });
      const message = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":{"id":12345678901234567891}}}`;
      expect(await (await post(message)).text()).toContain('"output":"12345678901234567891"');
      const elsewhere = { authorization: `Bearer ${key}`, origin: 'https://other.example' };
      const answers = await Promise.all([
        post(message, {}),
        post(message, elsewhere),
        post(`[${message}]`),
        post('{'),
      ]);
      expect(answers.map(({ status }) => status)).toEqual([401, 403, 400, 400]);
    });
  });
}
