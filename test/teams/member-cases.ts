import { describe, expect, test } from '@jest/globals';
import Papa from 'papaparse';
import type { AuditEntry } from '../../schemas/workspaces/audit.ts';
import { inOrder, write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { useErpTools, type World } from '../support/world.ts';
import { invited, newEmail, password, signUp, tokenOf, type Person } from './people.ts';

export function memberCases(world: World): void {
  const tools = {
    order: { method: 'POST', path: '/orders' },
    find: { method: 'GET', path: '/found', readOnly: true },
  };
  useErpTools(world, tools);

  async function newWorkspace(): Promise<Person> {
    const admin = await signUp(world.api.url);
    await admin.ok('PUT', '/integrations/erp', {
      baseUrl: world.erp.url,
      auth: { type: 'bearer', token: 'erp-token' },
      tools,
    });
    return admin;
  }

  const statusOf = async (client: Client, path = '/me') => (await client.request('GET', path)).status;

  describe('members', () => {
    test('of many who join at once, only as many get in as there are seats', async () => {
      const admin = await newWorkspace();
      for (let count = 1; count < 23; count++) await admin.newMember();
      const links = await Promise.all(
        [1, 2, 3, 4].map(() => admin.ok('POST', '/invitations', { email: newEmail() })),
      );
      const replies = await Promise.all([
        ...links.map(({ email, url }) =>
          new Browser(admin.url).call('POST', '/account', {
            name: 'New',
            email,
            password,
            invitation: tokenOf(url),
          }),
        ),
      ]);
      expect(replies.map(({ status }) => status).sort()).toEqual([201, 201, 409, 409]);
      expect((await admin.ok('GET', '/members')).items).toHaveLength(25);
      expect((await admin.request('POST', '/invitations', { email: newEmail() })).body.detail).toMatch(
        /25 members/,
      );
    });

    test('the last admin stays, even if two leave at once or a program is an admin too', async () => {
      const first = await newWorkspace();
      await first.newMember('admin');
      expect((await first.request('DELETE', `/members/${first.id}`)).status).toBe(409);
      expect((await first.request('PUT', `/members/${first.id}`, { role: 'user' })).status).toBe(409);
      const second = await invited(first, 'admin');
      const replies = await Promise.all(
        [first, second].map((each) => each.request('DELETE', `/members/${each.id}`)),
      );
      expect(replies.map(({ status }) => status).sort()).toEqual([204, 409]);
    });

    test('removing a member stops their key, session, webhook, and the write of a run under way', async () => {
      const admin = await newWorkspace();
      const user = await invited(admin);
      const steps = inOrder({ id: 'find', kind: 'action', tool: 'erp.find' }, write('order'));
      const key = await admin.deploy({ access: 'workspace', trigger: { type: 'webhook' }, steps });
      const { webhookUrl } = await user.ok('PUT', `/workflows/${key}/installation`, {
        viewers: [admin.email],
      });
      const deliver = () =>
        fetch(webhookUrl, { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' });
      world.erp.on('/found', async () => {
        await admin.ok('DELETE', `/members/${user.email}`);
        return {};
      });
      await deliver();
      const [run] = (await admin.ok('GET', '/runs')).items;
      expect((await admin.until(run, 'interrupted')).interruption?.reason).toBe('permission');
      expect(world.erp.received('/orders')).toEqual([]);
      expect([await statusOf(user), (await deliver()).status]).toEqual([401, 404]);
      expect(
        (await user.browser.call('GET', '/me', undefined, { 'stellwerk-workspace': admin.workspace })).status,
      ).toBe(404);

      await admin.ok('DELETE', `/members/${user.id}?cancelRuns=true`);
      expect((await admin.rested(run)).status).toBe('cancelled');
    });

    test('an approval does not let a removed member write, and joining again revives no key', async () => {
      const admin = await newWorkspace();
      const user = await invited(admin);
      const key = await admin.deploy({
        access: 'workspace',
        steps: [write('order', { approval: { approvers: [admin.email] } })],
      });
      await user.ok('PUT', `/workflows/${key}/installation`, { viewers: [admin.email] });
      const run = await user.run(key);
      await admin.ok('DELETE', `/members/${user.id}`);
      expect((await admin.decide(run)).interruption?.reason).toBe('permission');
      expect(world.erp.received('/orders')).toEqual([]);

      await user.browser.submit((await admin.ok('POST', '/invitations', { email: user.email })).url, {});
      expect(await statusOf(user)).toBe(401);
      expect((await user.browser.call('GET', '/installations')).body.items).toEqual([]);
      expect((await user.browser.call('GET', `/runs/${run.id}`)).status).toBe(200);
    });

    test("a service account's process outlives the person who built it", async () => {
      const admin = await newWorkspace();
      const builder = await invited(admin, 'admin');
      const program = await builder.newMember();
      const key = await builder.deploy({ access: 'workspace', steps: [write('order')] });
      await program.ok('PUT', `/workflows/${key}/installation`);
      const { url } = await builder.ok('POST', '/invitations', { email: newEmail(), role: 'admin' });
      await admin.ok('DELETE', `/members/${builder.id}`);
      expect((await program.run(key)).status).toBe('completed');
      expect((await new Browser(url).open(url)).status).toBe(404);
    });

    test('a workflow that is no longer shared starts neither by hand nor by its webhook', async () => {
      const admin = await newWorkspace();
      const user = await admin.newMember();
      const definition = { trigger: { type: 'webhook' }, steps: [write('order')] };
      const key = await admin.deploy({ ...definition, sharedWith: [user.id] });
      const { webhookUrl } = await user.ok('PUT', `/workflows/${key}/installation`);
      await admin.deploy(definition, key);
      expect((await user.request('POST', `/workflows/${key}/runs`)).status).toBe(404);
      expect((await fetch(webhookUrl, { method: 'POST', body: '{}' })).status).toBe(404);
      expect((await user.ok('GET', '/runs')).items).toEqual([]);

      await user.ok('DELETE', `/workflows/${key}/installation`);
      expect((await user.ok('GET', '/installations')).items).toEqual([]);
      expect((await user.request('DELETE', `/workflows/${key}/installation`)).status).toBe(404);
    });

    test('a key stops when it is revoked or has expired', async () => {
      const admin = await newWorkspace();
      const made = await admin.ok('POST', '/keys', { name: 'Laptop' });
      const laptop = new Client(admin.url, made.key);
      expect(await statusOf(laptop)).toBe(200);
      await admin.ok('DELETE', `/keys/${made.id}`);
      expect(await statusOf(laptop)).toBe(401);

      const expiresAt = new Date(Date.now() + 3000).toISOString();
      const brief = new Client(
        admin.url,
        (await admin.ok('POST', '/keys', { name: 'Brief', expiresAt })).key,
      );
      await eventually('the key to expire', async () =>
        (await brief.request('GET', '/me')).text.includes('expired'),
      );
      expect(new Date().toISOString() >= expiresAt).toBe(true);
    });
  });

  describe('the audit log', () => {
    test('tells who published, installed, approved what, changed a member and touched a connection', async () => {
      const admin = await newWorkspace();
      const user = await invited(admin);
      const step = write('order', {
        input: { amount: 100, to: 'Acme' },
        approval: { approvers: [user.email] },
      });
      const key = await admin.deploy({ steps: [step] });
      const run = await admin.run(key);
      await user.ok('POST', `/approvals/${run.pending[0]?.id}`, {
        decision: 'approve',
        input: { amount: 90 },
        comment: 'Less',
      });
      await admin.rested(run);
      await admin.ok('DELETE', `/runs/${run.id}`);
      await user.ok('PUT', '/connections/search', { service: 'tavily', fields: { apiKey: 'tvly-secret' } });
      await user.ok('DELETE', '/connections/search');
      await admin.ok('PUT', `/members/${user.id}`, { monthlyLimitEur: 5 });
      await admin.request('DELETE', `/members/${admin.id}`);

      const log = await admin.request('GET', '/audit');
      const entries: AuditEntry[] = log.body.items
        .reverse()
        .filter(({ action }: AuditEntry) => action !== 'key.created');
      expect(entries.map(({ actor, action, subject }) => [actor, action, subject])).toEqual([
        [admin.email, 'integration.saved', 'erp'],
        [admin.email, 'invitation.created', user.email],
        [user.email, 'member.joined', user.email],
        [admin.email, 'workflow.published', key],
        [admin.email, 'installation.saved', key],
        [user.email, 'approval.approved', run.id],
        [admin.email, 'run.deleted', run.id],
        [user.email, 'connection.saved', 'search'],
        [user.email, 'connection.deleted', 'search'],
        [admin.email, 'member.changed', user.email],
      ]);
      expect(entries[5]).toMatchObject({
        confirmed: true,
        details: {
          tool: 'erp.order',
          input: world.erp.received('/orders')[0]?.json,
          edited: ['amount'],
          comment: 'Less',
        },
      });
      expect(log.text).not.toMatch(/tvly-secret|erp-token|sw_/);
      const filtered = await admin.ok('GET', `/audit?member=${user.email}&action=connection.deleted`);
      expect(filtered.items).toEqual([entries[8]]);
    });

    test('its export holds every entry, and no formula', async () => {
      const admin = await newWorkspace();
      const { key } = await admin.ok('POST', '/service-accounts', {
        name: '=HYPERLINK("x"), Köln',
        role: 'admin',
      });
      await new Client(admin.url, key).ok('PUT', '/workspace', { name: 'Two "words"' });
      const entries: AuditEntry[] = (await admin.ok('GET', '/audit')).items.reverse();
      const textOf = async (format: string) => (await admin.fetch(`/audit/export?format=${format}`)).text();

      expect(
        (await textOf('ndjson'))
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line)),
      ).toEqual(entries);
      const rows = Papa.parse<Record<string, string>>((await textOf('csv')).trim(), { header: true }).data;
      expect(rows.map(({ id }) => id)).toEqual(entries.map(({ id }) => id));
      expect(rows.at(-1)).toMatchObject({
        actor: `'=HYPERLINK("x"), Köln`,
        details: JSON.stringify({ name: 'Two "words"' }),
      });
    });
  });

  test('an admin manages the workspace from the command line', async () => {
    const admin = await newWorkspace();
    async function cli(line: string, exitCode = 0): Promise<string> {
      const environment = {
        STELLWERK_URL: admin.url,
        STELLWERK_KEY: admin.key,
        MODEL_KEY: 'sk-secret',
        HOOK: `${world.erp.url}/hook`,
      };
      const command = new ProductProcess(line.split(' '), environment);
      expect([await command.exited, command.output]).toEqual([exitCode, command.output]);
      return command.output;
    }
    const [link, provider, balance, refusal, notices] = await Promise.all([
      cli('invite new@example.com --role admin'),
      cli('provider eu --preset melious --key-from MODEL_KEY --model small=0,15/0.60'),
      cli('credit --set 1.250,50€'),
      cli('credit --top-up 1.250', 2),
      cli('notices --webhook-from HOOK --test'),
      cli(`members ${admin.email} --limit 20`),
    ]);
    expect(link).toContain(`${admin.url}/join/`);
    expect(provider).toMatch(/eu\/small +fully sovereign +0\.15 € in, 0\.60 € out +default/);
    expect(balance).toContain('1250.50 €');
    expect(refusal).toContain('two readings');
    expect(notices).toContain('A test notice was delivered.');

    const [members, changed, audit] = await Promise.all([
      cli('members'),
      cli('provider eu --model small --model large'),
      cli('audit --export csv'),
    ]);
    expect(members).toMatch(/admin +20\.00 €\n\(invited\) +new@example\.com +admin/);
    expect(changed).toMatch(/with an API key[^]*eu\/large .*no price[^]*eu\/small .*0\.15 €/);
    expect(audit).toContain('credit.set');

    const [leaver, key] = [await invited(admin), await admin.deploy({ steps: [write('order')] })];
    const [moved, viewers, credit] = await Promise.all([
      cli('provider eu --base-url https://models.example.com/v1 --key-from MODEL_KEY'),
      cli(`installation ${key} --viewers ${leaver.email}`),
      cli('audit --action credit.*'),
    ]);
    expect(moved).toMatch(/eu\/small +outside the EU/);
    expect(viewers).toContain(`Viewers: ${leaver.email}`);
    expect(credit).toMatch(/^WHEN.*\n.*credit\.set.*\n$/);
    expect(await cli(`members ${leaver.email} --remove`)).toContain(`members ${leaver.id} --cancel-runs`);
  });
}
