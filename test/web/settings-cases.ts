import { describe, expect, test } from '@jest/globals';
import { SdkServer } from '../mcp/servers.ts';
import { finishes } from '../support/model.ts';
import { field, follow, press, see } from './acts.ts';
import { inspect, type Stage } from './stage.ts';

export function settingsCases(stage: Stage): void {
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
      for (const [label, text] of Object.entries({
        'Name of the model': 'small',
        'Price in': '0,15',
        'Price out': '100',
      }))
        await field(page, label).fill(text);
      await inspect(page, 'provider');
      await press(page, 'Save');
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
      await follow(page, 'Audit log');
      await see(page, 'credit.set', 'audit');
      await follow(page, 'Account');
      await see(page, 'By mail', 'account');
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
      };
      const specification = {
        openapi: '3.1.0',
        info: { title: 'Shop', version: '1' },
        servers: [{ url: stage.erp.url }],
        paths,
      };
      await page.getByLabel(/OpenAPI 3\.0/).setInputFiles({
        name: 'shop.json',
        mimeType: 'application/json',
        buffer: Buffer.from(JSON.stringify(specification)),
      });
      await page.getByLabel('GET /items').check();
      await press(page, 'Import 1');
      await see(page, 'Imported, with remarks');
      await press(page, 'Close');
      await press(page, 'Add a tool');
      await field(page, 'Name').fill('ship');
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
        ship: { readOnly: false, destinations: ['to'] },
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
      await page.goto('/app/tools/records/notes');
      await see(page, '<img src=x>', 'records');
    });
  });
}
