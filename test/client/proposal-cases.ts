import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from '@jest/globals';
import { Proposal } from '../../schemas/definitions/proposals.ts';
import { limits } from '../../schemas/limits.ts';
import type { Client } from '../support/client.ts';
import { cleanEnvironment, cliPath } from '../support/instance.ts';
import { says, type ModelRequest } from '../support/model.ts';
import type { World } from '../support/world.ts';
import { signUp } from '../teams/people.ts';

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

export function proposalCases(world: World): void {
  const path = (key: string) => `/workflows/${key}/proposals`;
  const propose = async (key: string, body: object = {}, api: Client = world.api) =>
    Proposal.parse(await api.ok('POST', path(key), { description: 'Place an order', ...body }));
  const system = () => String(world.model.requests[0]?.messages[0]?.content);

  describe('a draft from a description', () => {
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
      expect(
        (await world.api.request('POST', path('guarded'), { description: 'Go on', source })).status,
      ).toBe(422);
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
}
