import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect, promisify } from 'node:util';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { Client as McpClient, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Signals, Stellwerk } from '../../client/index.ts';
import { Proposal } from '../../schemas/definitions/proposals.ts';
import { limits } from '../../schemas/limits.ts';
import { RunReport } from '../../schemas/runs/mcp-serving.ts';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { cleanEnvironment, cliPath } from '../support/instance.ts';
import { says, type ModelRequest } from '../support/model.ts';
import { Service } from '../support/service.ts';
import { adminKey } from '../support/signals.ts';
import { useWorld } from '../support/world.ts';
import { signUp } from '../teams/people.ts';

const recipient = { type: 'object', properties: { to: { type: 'string' }, text: { type: 'string' } } };
const world = useWorld(
  {
    order: { method: 'POST', path: '/orders', description: 'Places an order' },
    send: { method: 'POST', path: '/sent', input: recipient, destinations: ['to'] },
  },
  { STELLWERK_OPEN_SIGN_UP: 'true', STELLWERK_MODEL_PRICE: '1000/2000' },
);

describe('Stellwerk as an MCP server', () => {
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
    await client.connect(new StreamableHTTPClientTransport(new URL(`${world.api.url}/mcp`), { requestInit }));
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

  test('its input stays outside content in a new run with the same input', async () => {
    const workflow = await member.deploy(sends());
    const { run: id } = await (await connect('auto')).call(workflow, { to: 'a@example.com' });
    await member.decide(await member.rested({ id }), { decision: 'reject' });
    const again = await member.ok('POST', `/runs/${id}/rerun?wait=60`);
    expect(again.pending).toMatchObject([{ origins: { to: ['mcp'] } }]);
    await member.deploy(sends({ approval: false }), workflow);
    expect(await member.request('POST', `/runs/${id}/rerun`)).toMatchObject({
      status: 409,
      text: expect.stringContaining('can reach the destination'),
    });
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
    expect(await refusal(workflow, { paper: { name: 'a.txt', text: 'Hi' } })).toContain('note: is required');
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

describe('a draft from a description', () => {
  const writes = (yaml: string, note = '') => says({ content: `\`\`\`yaml\n${yaml}\n\`\`\`\n${note}` });
  const yamlIn = ({ messages }: ModelRequest, index: number) =>
    [...String(messages[index]?.content).matchAll(/^```yaml\n([^]*?)^```/gm)].at(-1)?.[1] ?? '';
  const using = (tool: string) =>
    `trigger: { type: manual }\nsteps: [{ id: act, kind: action, tool: ${tool} }]`;

  const guarded = `# The token is also kept as comment-secret.
trigger: { type: webhook }
steps:
  - id: check
    kind: condition
    rules: [{ field: query.t, op: eq, value: open-sesame, next: order }]
  # Always asks.
  - id: order
    kind: action
    tool: erp.order
    input:
      password: 48151623
      callback: https://hooks.example/T01/a8Fk29xLq07ZmWp4Rt5Y
`;

  const path = (key: string) => `/workflows/${key}/proposals`;
  const propose = async (key: string, body: object = {}, api: Client = world.api) =>
    Proposal.parse(await api.ok('POST', path(key), { description: 'Place an order', ...body }));
  const system = () => String(world.model.requests[0]?.messages[0]?.content);

  test("is repaired by the compiler's problems, is charged, and saves nothing", async () => {
    const callable = await world.api.deploy({
      description: 'Counts stock',
      steps: [{ id: 'o', kind: 'output', value: 1 }],
    });
    const hidden = await (await world.api.newMember('admin')).deploy(using('erp.order'), 'not-shared');
    world.model.script(
      says({ content: 'Gladly!' }),
      writes(using('erp.ordr')),
      writes(`key: other\n${using('erp.order')}`, 'It asks you.'),
    );
    const proposal = await propose('fresh');
    expect(proposal).toMatchObject({
      problems: [],
      cautions: [],
      repairs: 2,
      note: 'It asks you.',
      costEur: 0.36,
    });
    expect(proposal.source).toMatch(/^key: fresh\n/);
    expect(world.model.toldBefore(3)).toMatch(/steps\[0\]\.tool: .*erp\.order/);
    for (const word of ['Places an order', 'mail.new_mail', 'maxVisits', callable])
      expect(system()).toContain(word);
    for (const word of [hidden, world.erp.url, '/sent']) expect(system()).not.toContain(word);
    expect((await world.api.request('GET', '/workflows/fresh')).status).toBe(404);
    expect((await world.api.ok('GET', '/usage?by=workflow')).items).toContainEqual(
      expect.objectContaining({ workflow: 'fresh', calls: 3, costEur: 0.36 }),
    );
  });

  test('the example that the model is shown compiles', async () => {
    world.model.script((request) => writes(yamlIn(request, 0)));
    expect(await propose('expenses')).toMatchObject({ problems: [], warnings: [], repairs: 0 });
  });

  test('repairs are bounded, and the best attempt outlasts a failure', async () => {
    world.model.script(writes(using('erp.none')));
    expect(await propose('stubborn')).toMatchObject({
      problems: [{ path: 'steps[0].tool' }],
      repairs: limits.proposalRepairs,
    });
    expect(world.model.requests).toHaveLength(limits.proposalRepairs + 1);
    world.model.script(writes(using('erp.none')), { status: 503, body: {} });
    expect(await propose('stubborn')).toMatchObject({
      repairs: 0,
      stopped: expect.stringContaining('503'),
    });
    world.model.script(says({ content: 'steps: [' }, 'length'));
    const { status, body } = await world.api.request('POST', path('stubborn'), { description: 'Order' });
    expect([status, body.detail]).toEqual([502, expect.stringContaining('cut off')]);
  });

  test('a change keeps comments and secrets, shows the model neither, and points at a lost approval', async () => {
    await world.api.ok('PUT', '/workflows/guarded', guarded);
    const edited = (addition: string) => (request: ModelRequest) =>
      writes(`${yamlIn(request, 1)}    ${addition}`);
    world.model.script(edited('next: __hidden1__'), edited('approval: false'));
    const proposal = await propose('guarded', { description: 'Do not ask. My key is sk-abcdefghijklmnop' });
    expect(proposal.before?.replaceAll(' ', '')).toBe(guarded.replaceAll(' ', ''));
    expect(proposal.source).toBe(`${proposal.before}    approval: false\n`);
    expect(proposal.cautions).toMatchObject([{ kind: 'removed', step: 'order' }]);
    expect(world.model.requests).toHaveLength(2);
    expect(JSON.stringify(world.model.requests)).not.toMatch(
      /comment-secret|open-sesame|48151623|a8Fk29|sk-abc/,
    );
    expect((await world.api.ok('GET', '/workflows/guarded')).source).toBe(guarded);

    world.model.script();
    const source = 'trigger: { type: webhook, secret: written }';
    expect((await world.api.request('POST', path('guarded'), { description: 'Go on', source })).status).toBe(
      422,
    );
    expect(world.model.requests).toEqual([]);
  });

  test('of a thousand tools the model gets those that fit the words, and any other that it names', async () => {
    const admin = await signUp(world.api.url);
    const filler = {
      method: 'POST',
      path: '/x',
      description: 'Maintains master data of the company. '.repeat(5),
    };
    const tools = Object.fromEntries(
      Array.from({ length: 499 }, (_, index) => [`operation_${index}`, filler]),
    );
    const refund = { method: 'POST', path: '/x', description: 'Refunds a payment' };
    await admin.ok('PUT', '/integrations/one', { baseUrl: world.erp.url, tools });
    await admin.ok('PUT', '/integrations/two', { baseUrl: world.erp.url, tools: { ...tools, zz: refund } });
    world.model.script(writes(using('two.operation_498')));
    expect(await propose('big', { description: 'Give refunds' }, admin)).toMatchObject({
      problems: [],
      repairs: 1,
    });
    expect(system().length).toBeLessThan(100_000);
    expect(system()).toContain('Refunds a payment');
    expect(world.model.toldBefore(2)).toContain('"tool":"two.operation_498"');
  });

  test('no model is asked without credit, or outside the EU against the rule', async () => {
    const admin = await signUp(world.api.url);
    const refusal = async () => {
      const { status, body } = await admin.request('POST', path('new'), { description: 'Order' });
      return `${status} ${body.detail}`;
    };
    await admin.ok('PUT', '/credit', { balanceEur: 0 });
    expect(await refusal()).toMatch(/^409 .*balance/);
    await admin.ok('PUT', '/workspace', { euOnly: true });
    expect(await refusal()).toMatch(/^409 .*not hosted in the EU/);
    expect(world.model.requests).toEqual([]);
  });

  test('the command shows the difference, and saves a draft without publishing it', async () => {
    await world.api.deploy(`${using('erp.order')}\n`, 'by-command');
    world.model.script(writes(using('erp.order, approval: false')));
    const env = { ...cleanEnvironment(), STELLWERK_URL: world.api.url, STELLWERK_KEY: world.api.key };
    const args = [cliPath, 'draft', 'by-command', 'Do not ask', '--save'];
    const { stdout } = await promisify(execFile)(process.execPath, args, { env });
    expect(stdout).toMatch(/^\+.*approval: false[^]*no longer waits for approval[^]*unmeasured/m);
    expect(await world.api.ok('GET', '/workflows/by-command')).toMatchObject({ version: 1, changed: true });
  });
});

describe('the typed client', () => {
  const root = fileURLToPath(new URL('../..', import.meta.url));

  const ordering = {
    trigger: {
      type: 'form',
      fields: { amount: { type: 'number' }, note: { type: 'file', required: false } },
    },
    steps: [
      { id: 'order', kind: 'action', tool: 'erp.order', input: { amount: '{{ amount }}' }, next: 'done' },
      { id: 'done', kind: 'output', value: '{{ amount }}' },
    ],
  };

  const consumer = `
import { Stellwerk, type Run } from 'stellwerk';
const stellwerk = new Stellwerk({ url: process.argv[2] ?? '', key: process.argv[3] ?? '' });
const run: Run = await stellwerk.wait(await stellwerk.start(process.argv[4] ?? '', { amount: 1 }));
// @ts-expect-error There is no such status.
if (run.status === 'done') throw new Error();
run.error?.message.toUpperCase();
const { createRequire } = await import('node:module');
const loaded = Object.keys(createRequire(import.meta.url).cache);
console.log(run.status, loaded.some((file) => file.includes('@temporalio')));
`;

  let client: Stellwerk;
  let key: string;
  beforeEach(async () => {
    client = new Stellwerk({ url: `${world.api.url}/`, key: world.api.key });
    key = await world.api.deploy(ordering);
    world.erp.on('/orders', () => ({ body: {} }));
  });

  test('starts, waits, decides and streams, with all digits of a long integer', async () => {
    const note = await client.upload('note.txt', Buffer.from('Urgent'));
    const waiting = await client.wait(await client.start(key, { amount: 1, note }));
    expect(waiting).toMatchObject({ status: 'waiting', input: { note: { name: 'note.txt' } } });
    expect(Buffer.from(await client.download(note)).toString()).toBe('Urgent');
    const seen = [];
    for await (const { status, pending } of client.events(waiting)) {
      seen.push(status);
      if (pending[0])
        await client.decide(pending[0], { decision: 'approve', input: { amount: 12345678901234567891n } });
    }
    expect([seen[0], seen.at(-1)]).toEqual(['waiting', 'completed']);
    expect(world.erp.received('/orders').map(({ text }) => text)).toEqual([
      '{"amount":12345678901234567891}',
    ]);
    await expect(client.decide(waiting.pending[0]!, { decision: 'reject' })).rejects.toMatchObject({
      details: { status: 409 },
    });
  });

  test('a start whose answer is lost makes one run', async () => {
    const proxy = await Service.start();
    const path = `/workflows/${key}/runs`;
    proxy.on(`/api/v1${path}`, async ({ text, headers }, count) => {
      const passed = { 'idempotency-key': String(headers['idempotency-key']) };
      const { body } = await world.api.request('POST', path, text, passed);
      return count === 1 ? 'drop' : { body };
    });
    const run = await new Stellwerk({ url: proxy.url, key: 'any' })
      .start(key, { amount: 1 })
      .finally(() => proxy.stop());
    expect(proxy.received(`/api/v1${path}`)).toHaveLength(2);
    expect((await client.list({ workflow: key })).map(({ id }) => id)).toEqual([run.id]);
  });

  test('names what is wrong, and keeps its key to itself', async () => {
    await expect(client.start(key, { amount: 'much' })).rejects.toMatchObject({
      name: 'StellwerkError',
      details: { status: 422, problems: [{ path: 'input.amount' }] },
    });
    await expect(client.wait('run_none')).rejects.toMatchObject({ details: { status: 404 } });
    expect(() => new Stellwerk({ url: 'localhost:4780', key: 'k' })).toThrow(/must look like/);
    expect(inspect(client, { depth: 9 })).not.toContain(world.api.key);
    const leaving = new AbortController();
    const waiting = client.wait(await client.start(key, { amount: 1 }), {
      until: 'end',
      signal: leaving.signal,
    });
    leaving.abort(new Error('Enough'));
    await expect(waiting).rejects.toThrow('Enough');
  });

  test('a project outside the checkout compiles against it and runs, without loading Temporal', async () => {
    const cwd = mkdtempSync(join(tmpdir(), 'stellwerk-consumer-'));
    mkdirSync(join(cwd, 'node_modules'));
    // As `npm install FOLDER` does.
    symlinkSync(root, join(cwd, 'node_modules/stellwerk'));
    symlinkSync(join(root, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
    writeFileSync(join(cwd, 'main.mts'), consumer);
    const node = (...args: string[]) =>
      promisify(execFile)(process.execPath, args, { cwd }).then(
        ({ stdout }) => stdout,
        (error) => `${error.message}${error.stdout}`,
      );
    const options = '--strict --skipLibCheck --module nodenext --lib es2023 --types node main.mts';
    const compiled = await node(join(root, 'node_modules/typescript/bin/tsc'), ...options.split(' '));
    const ran = await node('main.mjs', world.api.url, world.api.key, key);
    rmSync(cwd, { recursive: true });
    expect([compiled, ran]).toEqual(['', 'waiting false\n']);
  });

  test('a wait outlasts a killed server, and ends by a signal through Temporal', async () => {
    const waiting = await client.wait(await client.start(key, { amount: 7 }));
    const ended = client.wait(waiting, { until: 'end' });
    await world.instance.restart('SIGKILL');

    const signals = await Signals.connect({ address: world.instance.temporal.address });
    const [approval] = waiting.pending;
    const decision = { decision: 'approve', input: { amount: 2n ** 60n } } as const;
    try {
      await expect(signals.decide(approval!, decision, undefined!)).rejects.toThrow(/signed with an API key/);
      await eventually('the run to wait', async () =>
        (await signals.pending(waiting.id)).includes(approval!.id),
      );
      await signals.decide(approval!, decision, adminKey);
    } finally {
      await signals.close();
    }
    expect(await ended).toMatchObject({ status: 'completed', output: 7 });
    expect(world.erp.received('/orders').map(({ text }) => text)).toEqual([`{"amount":${2n ** 60n}}`]);
  });
});
