import { afterAll, describe, expect, test } from '@jest/globals';
import Papa from 'papaparse';
import type { AuditEntry } from '../../schemas/workspaces/audit.ts';
import { notePublishedNames } from '../../store/format-3/published-names.ts';
import { inOrder, write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { cancelOpenRuns, useBareWorld, useErpTools } from '../support/world.ts';
import { inDatabase, invited, newEmail, password, signUp, tokenOf, type Person } from './people.ts';

const world = useBareWorld(
  // An empty value leaves the default.
  { STELLWERK_OPEN_SIGN_UP: 'true', STELLWERK_MAX_MEMBERS: '' },
);

describe('members', () => {
  afterAll(() => cancelOpenRuns(world.api));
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
    const [link, provider, balance, refusal, notices, preferences] = await Promise.all([
      cli('invite new@example.com --role admin'),
      cli('provider eu --preset melious --key-from MODEL_KEY --model small=0,15/0.60'),
      cli('credit --set 1.250,50€'),
      cli('credit --top-up 1.250', 2),
      cli('notices --webhook-from HOOK --test'),
      cli('preferences --timezone Europe/Berlin'),
      cli(`members ${admin.email} --limit 20`),
    ]);
    expect(link).toContain(`${admin.url}/join/`);
    expect(provider).toMatch(/eu\/small +fully sovereign +0\.15 € in, 0\.60 € out +default/);
    expect(balance).toContain('1250.50 €');
    expect(refusal).toContain('two readings');
    expect(notices).toContain('A test notice was delivered.');
    expect(preferences).toContain('Language   en\nTime zone  Europe/Berlin');

    const [members, changed, audit] = await Promise.all([
      cli('members'),
      cli('provider eu --model small --model large'),
      cli('audit --export csv'),
    ]);
    expect(members).toMatch(/admin +20\.00 €\n\(invited\) +new@example\.com +admin/);
    expect(changed).toMatch(/with an API key[^]*eu\/large .*no price[^]*eu\/small .*0\.15 €/);
    expect(audit).toContain('credit.set');

    const [leaver, key] = [
      await invited(admin),
      await admin.deploy({ access: 'workspace', steps: [write('order')] }),
    ];
    const [moved, viewers, credit] = await Promise.all([
      cli('provider eu --base-url https://models.example.com/v1 --key-from MODEL_KEY'),
      cli(`installation ${key} --viewers ${leaver.email} --operators ${leaver.email}`),
      cli('audit --action credit.*'),
    ]);
    expect(moved).toMatch(/eu\/small +outside the EU/);
    expect(viewers).toContain(`Viewers: ${leaver.email}\n  Operators: ${leaver.email}`);
    expect(credit).toMatch(/^WHEN.*\n.*credit\.set.*\n$/);
    await leaver.ok('PUT', `/workflows/${key}/installation`);
    expect(await cli(`members ${leaver.email} --remove`)).toContain(`members ${leaver.email} --hand-to`);
    expect(await cli(`members ${leaver.email} --hand-to ${admin.email}`)).toContain(`Installations: ${key}`);
    expect(await cli('handovers --accept')).toMatch(new RegExp(`${key} +0 +accepted`));
  });
});

describe('keys', () => {
  afterAll(() => cancelOpenRuns(world.api));
  useErpTools(world, { order: { method: 'POST', path: '/orders' } });

  async function keyFrom(maker: Client, request: object = {}) {
    const { id, key, expiresAt } = await maker.ok('POST', '/keys', { name: 'Made', ...request });
    return Object.assign(new Client(maker.url, key), { id: id as string, expiresAt });
  }
  const statusesOf = (...clients: Client[]) =>
    Promise.all(clients.map(async (client) => (await client.request('GET', '/inbox')).status));
  const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();

  describe('a key that only decides', () => {
    test('is refused at every route but those of the inbox', async () => {
      const decider = await keyFrom(world.api, { scope: 'decide' });
      const { paths } = await world.api.ok('GET', '/openapi.json');
      const open = [];
      for (const [path, operations] of Object.entries<Record<string, { security?: object }>>(paths)) {
        // Routes with a security of their own are for visitors, and look at no key.
        for (const [method] of Object.entries(operations).filter(([, { security }]) => !security)) {
          const { status } = await decider.request(method.toUpperCase(), path.replace(/\{\w+\}/g, 'none'));
          if (status !== 403) open.push(`${method} ${path}`);
        }
      }
      expect(open.sort()).toEqual([
        'get /inbox',
        'get /inbox/{id}',
        'post /approvals/bulk',
        'post /approvals/{id}',
        'post /questions/{id}',
      ]);
      const headers = { authorization: `Bearer ${decider.key}` };
      expect((await fetch(`${decider.url}/mcp`, { method: 'POST', headers })).status).toBe(403);
    });

    test('reads the files that an open approval shows, and approves from the command line', async () => {
      const { api } = world;
      async function cli(key: string, ...args: string[]): Promise<string> {
        const command = new ProductProcess(args, { STELLWERK_URL: api.url, STELLWERK_KEY: key });
        expect([await command.exited, command.output]).toEqual([0, command.output]);
        return command.output;
      }
      const made = JSON.parse(await cli(api.key, 'keys', '--new', 'Chat', '--decide', '--json'));
      const [shown, hidden] = [await api.upload('LICENSE'), await api.upload('README.md')];
      const workflow = await api.deploy({
        trigger: { type: 'form', fields: { shown: { type: 'file' }, hidden: { type: 'file' } } },
        steps: [write('order', { approval: { show: ['shown'] } })],
      });
      const run = await api.run(workflow, { shown: shown.id, hidden: hidden.id });
      const download = async ({ id }: { id: string }) =>
        (await new Client(api.url, made.key).request('GET', `/files/${id}`)).status;
      expect([await download(shown), await download(hidden)]).toEqual([200, 403]);
      expect(await cli(made.key, 'approve', String(run.pending[0]?.id))).toBe('Approved.\n');
      await api.until(run, 'completed');
      expect(await download(shown)).toBe(403);
    });
  });

  describe('no key outlasts its maker:', () => {
    test("it expires no later, and neither does a service account's", async () => {
      const admin = await signUp(world.api.url);
      const brief = await keyFrom(admin, { expiresAt: inDays(2) });
      const later = await brief.request('POST', '/keys', { name: 'Later', expiresAt: inDays(3) });
      expect([later.status, later.body.detail]).toEqual([422, expect.stringContaining(brief.expiresAt)]);
      const sooner = inDays(1);
      expect((await keyFrom(brief, { expiresAt: sooner })).expiresAt).toBe(sooner);
      const program = await brief.newMember('admin');
      await Promise.all([keyFrom(brief), keyFrom(program), keyFrom(brief, { member: program.id })]);
      const { items } = await admin.ok('GET', '/keys');
      expect(items.map(({ expiresAt }: { expiresAt: string }) => expiresAt)).toEqual([
        null,
        brief.expiresAt,
        sooner,
        ...Array(4).fill(brief.expiresAt),
      ]);
    });

    test('revoking a key ends all that were made with it, and no other', async () => {
      const admin = await signUp(world.api.url);
      const [leaked, sibling] = [await keyFrom(admin), await keyFrom(admin)];
      const program = await leaked.newMember('admin');
      const made = [await keyFrom(await keyFrom(leaked)), program, await program.newMember()];
      expect(await statusesOf(...made)).toEqual([200, 200, 200]);
      await admin.ok('DELETE', `/keys/${leaked.id}`);
      expect(await statusesOf(...made, sibling)).toEqual([401, 401, 401, 200]);
      expect((await admin.ok('GET', '/keys')).items).toHaveLength(2);
    });

    test('a key that its revocation missed is refused too', async () => {
      const admin = await signUp(world.api.url);
      const maker = await keyFrom(admin);
      const made = await keyFrom(maker);
      await admin.ok('DELETE', `/keys/${maker.id}`);
      await inDatabase(world.instance, (db) =>
        db.collection<{ _id: string }>('keys').updateOne({ _id: made.id }, { $unset: { revoked: '' } }),
      );
      expect(await statusesOf(made)).toEqual([401]);
    });

    test('one that expires invites nobody, and an invitation ends with the key that made it', async () => {
      const admin = await signUp(world.api.url);
      const brief = await keyFrom(admin, { expiresAt: inDays(30) });
      expect((await brief.request('POST', '/invitations', { email: newEmail() })).status).toBe(403);

      const leaked = await keyFrom(admin);
      const { url } = await (await keyFrom(leaked)).ok('POST', '/invitations', { email: newEmail() });
      expect((await fetch(url)).status).toBe(200);
      await admin.ok('DELETE', `/keys/${leaked.id}`);
      expect((await fetch(url)).status).toBe(404);
      expect((await admin.ok('GET', '/invitations')).items).toEqual([]);
    });

    test("a run's events end with the key that asked for them", async () => {
      const { api } = world;
      const run = await api.run(await api.deploy({ steps: [write('order', { approval: true })] }));
      const follower = await keyFrom(api);
      const events = await follower.fetch(`/runs/${run.id}/events`);
      await api.ok('DELETE', `/keys/${follower.id}`);
      const rest = events.text().catch(() => 'cut off');
      expect((await api.decide(run)).status).toBe('completed');
      expect(await rest).toBe('cut off');
    });
  });
});

describe('drafts', () => {
  const definition = (name: string, access: string) => ({
    name,
    description: `About ${name}`,
    access,
    trigger: { type: 'form', fields: { note: { type: 'text', label: `For ${name}`, required: false } } },
    steps: [{ id: 'end', name: `End of ${name}`, kind: 'output', value: 'Done' }],
  });
  const listedBy = async (client: Client) => (await client.ok('GET', '/workflows')).items[0].name;

  test.each(['workspace', 'public'])(
    'others see nothing of the draft of a %s workflow until it is published',
    async (access) => {
      const author = await signUp(world.api.url);
      const [user, admin] = [await author.newMember(), await author.newMember('admin')];
      const key = await author.deploy(definition('Orders', access));
      await author.ok('PUT', `/workflows/${key}`, definition('Layoffs', access));

      const seen = [await user.ok('PUT', `/workflows/${key}/installation`, {})];
      const run = await user.run(key);
      const ofWorkflow = ['', '/versions', '/versions/1'].map((rest) => `/workflows/${key}${rest}`);
      for (const path of [...ofWorkflow, '/installations', '/mentions', `/runs/${run.id}/context`])
        seen.push(await user.ok('GET', path));
      expect(seen[1]).toMatchObject({ name: 'Orders', description: 'About Orders' });
      expect(JSON.stringify([run, seen])).not.toContain('Layoffs');
      expect(await Promise.all([author, user, admin].map(listedBy))).toEqual(['Layoffs', 'Orders', 'Orders']);

      await author.ok('POST', `/workflows/${key}/publish`);
      expect(await listedBy(user)).toBe('Layoffs');
    },
  );

  test('a draft that was renamed before the upgrade gets its published name back', async () => {
    const author = await signUp(world.api.url);
    const key = await author.deploy(definition('Orders', 'workspace'));
    await author.ok('PUT', `/workflows/${key}`, definition('Layoffs', 'workspace'));
    const migrated = await inDatabase(world.instance, async (db) => {
      const filter = { workspace: author.workspace };
      await db.collection('workflows').updateOne(filter, { $unset: { 'published.name': '' } });
      await notePublishedNames(db);
      return db.collection('workflows').findOne(filter);
    });
    expect(migrated).toMatchObject({ name: 'Layoffs', published: { name: 'Orders', version: 1 } });
  });
});
