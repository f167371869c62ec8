import { describe, expect, test } from '@jest/globals';
import type { Page } from 'playwright-core';
import { SdkServer } from '../mcp/servers.ts';
import { capableModel } from '../models/capable-model.ts';
import { eventually } from '../support/eventually.ts';
import { calls, finishes, streams } from '../support/model.ts';
import { invited, password } from '../teams/people.ts';
import { button, field, follow, press, see } from './acts.ts';
import { inspect, phone, useStage } from './stage.ts';

const stage = useStage();

describe('the journey', () => {
  async function createAccount(page: Page, name: string): Promise<void> {
    await field(page, 'Your name').fill(name);
    await field(page, 'Password').fill(password);
    await press(page, 'Create account');
    await page.waitForURL('/app/inbox');
  }

  async function buildOrdering(page: Page): Promise<void> {
    const panel = page.getByRole('complementary', { name: 'Details' });
    await follow(page, 'Workflows');
    await press(page, 'New workflow');
    await field(page, 'Name').fill('Order supplies');
    await press(page, 'Create');
    await press(page, /^Trigger/);
    await field(panel, 'Starts by').selectOption('form');
    await press(panel, 'Add a field');
    await field(panel, 'Field name').fill('item');

    await press(page, /^Add a step after/);
    await press(page.getByRole('dialog'), /^Action/);
    await press(panel, 'Choose a tool');
    await press(page, /^erp.order /);
    await field(panel, 'item').fill('{{ item }}');
    await see(page, /^Saved$/);
  }

  test('from the first sign-in to a workflow that is built, started in a chat and approved on a phone', async () => {
    const ordered = () => stage.erp.received('/orders').map(({ json }) => json?.item);
    const page = await stage.open(null, /First admin\s+(\S+)/.exec(stage.instance.process.output)?.[1] ?? '');
    await field(page, 'Email').fill('head@example.com');
    await createAccount(page, 'Head of purchasing');

    await follow(page, 'Workspace');
    await press(page, 'Invite a person');
    await field(page, 'Email').fill('approver@example.com');
    await press(page, 'Make a link');
    const clerk = await stage.open(null, await page.getByText(/\/join\//).innerText(), phone);
    await press(page, 'Close');
    await createAccount(clerk, 'Approver');

    await buildOrdering(page);
    await press(page, 'Test');
    await field(page.getByRole('dialog'), 'item').fill('A test');
    await press(page, 'Start the test');
    await press(page, /^Approve/);
    await button(page, /^action .*Completed/).waitFor();

    await page.goto('/app/workflows/order-supplies/edit');
    await press(page, /^action/);
    await page.getByText('Who approves, and when').click();
    await field(page, 'Approvers').selectOption('approver@example.com');
    await see(page, /^Saved$/);
    await press(page, 'Publish');
    await press(page, 'Publish version 1');
    await follow(page, 'Go to the installation');
    await press(page, 'Install version 1');
    await button(page, 'Uninstall').waitFor();

    stage.model.script(calls('workflow_order_supplies', { item: 'Toner' }), streams('The toner is ordered.'));
    await follow(page, 'Chat');
    await field(page, 'Message').pressSequentially('Toner, please. @');
    await page.getByRole('option', { name: /Order supplies/ }).waitFor();
    for (const key of ['Enter', 'Enter']) await page.keyboard.press(key);
    await press(page, 'Start');
    await see(page, 'will run “Order” in ERP');
    await page.reload();
    await see(page, 'will run “Order” in ERP', 'journey-waiting');
    expect([ordered(), await page.getByRole('button', { name: /^Approve/ }).count()]).toEqual([
      ['A test'],
      0,
    ]);

    await clerk.reload();
    await clerk.getByRole('link', { name: /Approval/ }).click();
    await see(clerk, 'Toner', 'journey-phone');
    await press(clerk, /^Approve/);
    await see(page, 'The toner is ordered.', 'journey-done');
    expect(ordered()).toEqual(['A test', 'Toner']);
  }, 180_000);
});

describe('the shell', () => {
  test('leads through the sign-in to the page that was asked for, with under 300 KB of script', async () => {
    const { email } = await stage.newAdmin();
    const page = await stage.open(null, '/sign-in?next=/app/runs', { locale: 'de-DE' });
    await page.getByLabel('E-Mail').fill(email);
    await page.getByLabel('Passwort').fill(password);
    await inspect(page, 'sign-in');
    await page.getByRole('button', { name: 'Anmelden' }).click();
    await page.waitForURL('/app/runs');
    await page.getByRole('heading', { level: 1 }).waitFor();
    const sizes = await page.evaluate<number[]>(
      `performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js')).map((script) => script.encodedBodySize)`,
    );
    const bytes = sizes.reduce((sum, size) => sum + size, 0);
    expect([bytes > 0, bytes < 300_000]).toEqual([true, true]);

    await page.context().clearCookies();
    await page.reload();
    await page.waitForURL('/sign-in?next=%2Fapp%2Fruns');
  });

  test('shows each role its menu, in German, in the dark and on a phone, and switches the workspace', async () => {
    const user = await invited(await stage.newAdmin());
    const page = await stage.open(user, '/', { ...phone, locale: 'de-DE', colorScheme: 'dark' });
    const openMenu = () => page.getByRole('button', { name: 'Menü' }).click();
    await openMenu();
    const entries = page.getByRole('navigation', { name: 'Hauptmenü' }).getByRole('link');
    expect(await entries.allTextContents()).toEqual([
      'Eingang',
      'Chat',
      'Workflows',
      'Läufe',
      'Agenten',
      'Tabellen',
      'Werkzeuge',
      'Arbeitsbereich',
      'Konto',
    ]);
    await inspect(page, 'menu-phone-dark');

    await Promise.all([
      page.waitForEvent('load'),
      page.getByLabel('Arbeitsbereich wechseln').selectOption({ index: 1 }),
    ]);
    await openMenu();
    expect(await entries.allTextContents()).toContain('Wissen');
  });

  test("tells the server the browser's language and time zone, and what is chosen holds on other devices", async () => {
    const admin = await stage.newAdmin();
    const page = await stage.open(admin, '/app/account', { locale: 'de-DE', timezoneId: 'Europe/Vienna' });
    await page.getByLabel('Zeitzone').waitFor();
    expect(await admin.ok('GET', '/me')).toMatchObject({ language: 'de', timezone: 'Europe/Vienna' });
    await inspect(page, 'account-german');
    await page.getByLabel('Sprache').selectOption('en');
    await page.getByLabel('Time zone').selectOption('Asia/Tokyo');
    await eventually('the zone', async () => (await admin.ok('GET', '/me')).timezone === 'Asia/Tokyo');

    const expiresAt = `${new Date().getFullYear() + 2}-01-15T20:30:00Z`;
    await admin.ok('POST', '/keys', { name: 'Reports', expiresAt });
    await page.evaluate(() => localStorage.clear());
    await page.goto(`${admin.url}/app/workspace/keys`);
    await page.getByText(/^Jan 16, \d+, 5:30\sAM GMT\+9$/).waitFor();
  });
});

describe('the settings', () => {
  test('an admin adds a member, a model and credit, and finds the usage and the log', async () => {
    const admin = await stage.newAdmin();
    const page = await stage.open(admin, '/app/workspace');
    await press(page, 'Invite a person');
    await field(page, 'Email').fill('clerk@example.com');
    await press(page, 'Make a link');
    await see(page, /\/join\//);
    await press(page, 'Close');
    await see(page, 'clerk@example.com', 'members');

    await follow(page, 'Models');
    await press(page, 'Add a provider');
    await page.getByLabel('Provider', { exact: true }).selectOption('local');
    await field(page, 'Address').fill(`${stage.erp.url}/v1`);
    await press(page, 'Prices and more settings');
    for (const [label, text] of Object.entries({
      'Name of the model': 'small',
      'Price in': '0,15',
      'Price out': '100',
    }))
      await field(page, label).fill(text);
    await inspect(page, 'provider');
    stage.erp.on('/v1/chat/completions', ({ json, text }) =>
      text.includes('image_url')
        ? { status: 400, body: { message: 'Images are not supported.' } }
        : capableModel(json),
    );
    await press(page, 'Save and check');
    await see(page, 'Agents can use this model.');
    await see(page, /It takes no pictures/, 'provider-check');
    await press(page, 'Done');
    await see(page, '€0.15 / €100.00', 'models');

    stage.erp.on('/v1/chat/completions', () => finishes({}));
    await admin.run(
      await admin.deploy({ steps: [{ id: 'think', kind: 'agent', instruction: 'Think.' }] }, 'thinker'),
    );
    await follow(page, 'Credit');
    await press(page, 'Set the balance');
    await field(page, 'Amount in euros').fill('1.250');
    await press(page, 'Save');
    await see(page, 'has two readings');
    await field(page, 'Amount in euros').fill('1.250,50');
    await press(page, 'Save');
    await see(page, '€1,250.50');
    await see(page, 'thinker', 'credit');

    await follow(page, 'Settings');
    await page.getByRole('switch', { name: 'EU only' }).check();
    await press(page, 'Save');
    await see(page, 'Saved.', 'settings');
    expect((await admin.ok('GET', '/workspace')).euOnly).toBe(true);
    await follow(page, 'API keys');
    await see(page, 'Last used', 'keys');
    await press(page, 'New key');
    await field(page, 'Name').fill('Shop');
    await button(page, 'Make key').dblclick();
    await see(page, 'Copy it now.');
    await press(page, 'Close');
    expect(
      (await admin.ok('GET', '/keys')).items.filter(({ name }: { name: string }) => name === 'Shop'),
    ).toHaveLength(1);
    await page.setViewportSize({ width: 390, height: 780 });
    for (const control of [button(page, 'Revoke: Shop'), page.getByRole('link', { name: 'Audit log' })]) {
      const { x = Infinity, width = 0 } = (await control.boundingBox()) ?? {};
      expect(x + width).toBeLessThan(390);
    }
    await inspect(page, 'keys-phone');
    await page.setViewportSize({ width: 1360, height: 850 });
    await follow(page, 'Audit log');
    await see(page, 'Set the balance', 'audit');
    await page.getByRole('row').filter({ hasText: 'Made an API key' }).getByText('Shop').waitFor();
    await follow(page, 'Account');
    await see(page, 'By mail', 'account');
  });

  test("an edit keeps a provider's lowered tier", async () => {
    const admin = await stage.newAdmin();
    const place = { preset: 'local', baseUrl: `${stage.erp.url}/v1`, tier: 'worldwide' };
    await admin.ok('PUT', '/providers/proxy', { ...place, models: [{ name: 'small' }] });
    const page = await stage.open(admin, '/app/workspace/models');
    await press(page, 'Edit proxy');
    await field(page, 'Name of the model').fill('large');
    await press(page, 'Save');
    await button(page, 'Check proxy/large').waitFor();
    expect((await admin.ok('GET', '/providers/proxy')).tier).toBe('worldwide');
  });

  test('an integration is saved without its password, which is asked for again at a new address', async () => {
    const admin = await stage.newAdmin();
    const auth = { type: 'basic', username: 'clerk', password: 'secret' };
    const tools = { list: { method: 'GET', path: '/items', readOnly: true } };
    await admin.ok('PUT', '/integrations/shop', { baseUrl: stage.erp.url, auth, tools });
    const page = await stage.open(admin, '/app/tools/integrations/shop');
    await field(page, 'Address').fill(`${stage.erp.url}/moved`);
    await see(page, 'not sent to a new address');
    await field(page, 'Address').fill(stage.erp.url);
    await see(page, 'Empty keeps the saved one.', 'integration-saved');
    await press(page, 'Save');
    await page.waitForURL('/app/tools/integrations');
    await admin.run(await admin.deploy({ steps: [{ id: 'list', kind: 'action', tool: 'shop.list' }] }));
    expect(stage.erp.received('/items')[0]?.headers.authorization).toBe(`Basic ${btoa('clerk:secret')}`);
  });

  test('an admin gives an integration client credentials, and lets a tool read all pages', async () => {
    const admin = await stage.newAdmin();
    const tools = { list: { method: 'GET', path: '/items', readOnly: true } };
    await admin.ok('PUT', '/integrations/shop', { baseUrl: stage.erp.url, tools });
    const page = await stage.open(admin, '/app/tools/integrations/shop');
    await page.getByLabel('Credentials').selectOption('oauth2');
    await field(page, 'Address for tokens').fill(`${stage.erp.url}/token`);
    await field(page, 'Client id').fill('stellwerk');
    await field(page, 'Client secret').fill('secret');
    await inspect(page, 'integration-oauth');
    await press(page, 'Edit list');
    await page.getByLabel('Read all pages').selectOption('cursor');
    await page.getByRole('textbox', { name: /^Parameter/ }).fill('after');
    await inspect(page, 'integration-pages');
    await press(page, 'Apply');
    await press(page, 'Save');
    await page.waitForURL('/app/tools/integrations');
    const saved = await admin.ok('GET', '/integrations/shop');
    expect([saved.auth, saved.tools.list.pages]).toEqual([
      { type: 'oauth2', tokenUrl: `${stage.erp.url}/token`, clientId: 'stellwerk' },
      { items: '{{ result.items }}', next: { after: '{{ result.next }}' } },
    ]);
  });

  test('an admin describes a database, and changes a statement without giving its URL again', async () => {
    const admin = await stage.newAdmin();
    const page = await stage.open(admin, '/app/tools/integrations');
    await follow(page, 'New database');
    await field(page, 'Key').fill('warehouse');
    await field(page, 'Database URL').fill('mysql://clerk:secret@db.invalid/erp');
    await press(page, 'Add a statement');
    await field(page, 'Name').fill('reserve');
    await field(page, 'SQL').fill('insert into reservations (sku, note) values (:sku, :note); commit');
    await press(page, 'Apply');
    await see(page, 'must be one statement');
    await field(page, 'SQL').fill('insert into reservations (sku, note) values (:sku, :note)');
    await page.getByRole('switch', { name: /only reads/ }).uncheck();
    await field(page, 'Required').uncheck();
    await inspect(page, 'database-statement');
    await press(page, 'Apply');
    await press(page, 'Save');
    await page.waitForURL('/app/tools/integrations');

    await follow(page, 'warehouse');
    await see(page, 'for mysql://db.invalid:3306/erp', 'database');
    await press(page, 'Edit reserve');
    await field(page, 'SQL').fill('insert into reservations values (:sku, :qty, :note)');
    await press(page, 'Apply');
    await press(page, 'Save');
    await page.waitForURL('/app/tools/integrations');
    expect(await admin.ok('GET', '/integrations/warehouse')).toMatchObject({
      database: { address: 'mysql://db.invalid:3306/erp' },
      tools: { reserve: { readOnly: false, input: { required: ['sku', 'qty'] } } },
    });
  });

  test("a member connects a shared mailbox with an app's credentials, in German on a phone", async () => {
    stage.erp.on('/example.com/oauth2/v2.0/token', () => ({ body: { access_token: 'token-of-the-app' } }));
    const page = await stage.open(await stage.newAdmin(), '/app/tools', { ...phone, locale: 'de-DE' });
    await press(page, 'Outlook verbinden');
    await field(page, 'Mandant').fill('example.com');
    await field(page, 'Client-ID').fill('stellwerk');
    await field(page, 'Geheimer Clientschlüssel').fill('secret-of-the-app');
    await field(page, 'Postfach').fill('Invoices@example.com');
    await see(page, 'Die Adresse des einen Postfachs', 'connect-outlook');
    await press(page, 'Verbinden');
    await see(page, 'invoices@example.com', 'connections-phone');

    await press(page, /IMAP.* verbinden|^Mail.* verbinden/);
    const certificate = '-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----';
    await field(page, 'Zertifikat').fill(certificate);
    expect(await field(page, 'Zertifikat').inputValue()).toBe(certificate);
  });

  test('an admin connects a service, imports an integration and reviews an MCP tool', async () => {
    const admin = await stage.newAdmin();
    const page = await stage.open(admin, '/app/tools');
    await press(page, 'Connect Tavily');
    await field(page, 'Api key').fill('tvly-secret');
    await press(page, 'Connect');
    await see(page, 'Connected', 'connections');

    await follow(page, 'Integrations');
    await follow(page, 'New integration');
    await field(page, 'Key').fill('shop');
    await press(page, 'Import OpenAPI');
    const paths = {
      '/items': { get: { operationId: 'items', responses: {} } },
      '/other': { get: { responses: {} } },
      '/send': {
        post: {
          operationId: 'send',
          parameters: ['to', 'text'].map((name) => ({ name, in: 'query', schema: { type: 'string' } })),
          responses: {},
        },
      },
    };
    const specification = {
      openapi: '3.1.0',
      info: { title: 'Shop', version: '1' },
      servers: [{ url: '/v1' }],
      paths,
    };
    await page.getByLabel(/OpenAPI 3\.0/).setInputFiles({
      name: 'shop.json',
      mimeType: 'application/json',
      buffer: Buffer.from(JSON.stringify(specification)),
    });
    await page.getByLabel('GET /items').check();
    await page.getByLabel('POST /send').check();
    await field(page, 'Address of the service').fill(`${stage.erp.url}/v1`);
    await inspect(page, 'integration-import');
    await press(page, 'Import 2');
    await see(page, 'Imported, with remarks');
    await press(page, 'Close');
    await press(page, 'Edit send');
    await page.getByRole('checkbox', { name: 'Says where it goes', checked: true }).last().click();
    await press(page, 'Apply');
    // The question is answered with "no", so the work stays.
    for (const leave of [() => follow(page, 'Integrations'), () => page.evaluate('history.back()')])
      await Promise.all([page.waitForEvent('dialog').then((question) => question.dismiss()), leave()]);
    await page.waitForURL(/new-integration/);
    await press(page, 'Add a tool');
    await field(page, 'Name').fill('ship');
    await field(page, 'Title').fill('Ship an order');
    await page.getByLabel('Method').selectOption('POST');
    await press(page, 'Add a parameter');
    await field(page, 'Name of the parameter').fill('to');
    await page.getByLabel('Says where it goes').check();
    await inspect(page, 'integration-tool');
    await press(page, 'Apply');
    await see(page, 'POST /', 'integration');
    for (const name of ['note', 'open']) {
      await press(page, 'Add a tool');
      await field(page, 'Name').fill(name);
      await page.getByLabel('Method').selectOption('POST');
      if (name === 'note') await page.getByLabel('No input chooses a recipient').check();
      await press(page, 'Apply');
    }
    await press(page, 'Save');
    await page.waitForURL('/app/tools/integrations');
    const { tools } = await admin.ok('GET', '/integrations/shop');
    expect([tools.note.destinations, tools.open.destinations]).toEqual([[], undefined]);
    expect(tools).toMatchObject({
      items: { readOnly: true },
      send: { destinations: ['to'] },
      ship: { title: 'Ship an order', readOnly: false, destinations: ['to'] },
    });

    await follow(page, 'MCP servers');
    await press(page, 'New MCP server');
    await field(page, 'Key').fill('wiki');
    await field(page, 'Address').fill(
      new SdkServer(stage.erp, 'mcp', { search: { description: 'Finds pages' } }).url,
    );
    await press(page, 'Save');
    await press(page, 'Review search');
    await page.getByRole('switch', { name: /only reads/ }).check();
    await press(page, 'Save the review');
    await see(page, /^Reads$/, 'mcp-server');

    const add = {
      id: 'add',
      kind: 'action',
      tool: 'records.add',
      approval: false,
      input: { table: 'notes', values: { text: '<img src=x>' } },
    };
    await admin.run(await admin.deploy({ steps: [add] }));
    await page.goto('/app/tables/notes');
    await see(page, '<img src=x>', 'records');
  });
});
