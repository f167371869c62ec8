import { describe, expect, test } from '@jest/globals';
import type { Locator, Page } from 'playwright-core';
import { invited, type Person } from '../teams/people.ts';
import { inspect, type Stage } from './stage.ts';

type Area = Page | Locator;

const input = (area: Area, label: string) => area.getByLabel(label, { exact: true });
const press = (area: Area, name: string | RegExp) => area.getByRole('button', { name, exact: true }).click();
const group = (area: Area, name: string) => area.getByRole('group', { name, exact: true });
const select = (page: Page, name: RegExp) =>
  group(page, 'Steps').getByRole('button', { name }).press('Enter');

const trigger = { type: 'form', fields: { item: { type: 'text' }, amount: { type: 'number' } } };
const check = {
  id: 'check',
  kind: 'condition',
  rules: [{ field: 'amount', op: 'gt', value: 0, next: 'order' }],
  otherwise: 'done',
};
const done = {
  id: 'done',
  kind: 'output',
  value: { zip: '01067', count: 3, isLate: false, note: null, tags: ['7', 7] },
};

export function formsCases(stage: Stage): void {
  async function edit(admin: Person, definition: object) {
    await admin.ok('PUT', '/workflows/ordering', definition);
    const page = await stage.open(admin, '/app/workflows/ordering/edit');
    const saved = async () => {
      await page.getByText('Saved', { exact: true }).waitFor();
      return admin.ok('GET', '/workflows/ordering');
    };
    return { page, panel: page.getByRole('complementary', { name: 'Details' }), saved };
  }

  describe('the forms of the builder', () => {
    test('make an action with its approval, and change nothing else', async () => {
      const admin = await stage.newAdmin();
      const steps = [check, { id: 'order', kind: 'action', next: 'done', colour: 'red' }, done];
      const { page, panel, saved } = await edit(admin, { trigger, steps });
      await input(panel, 'Budget per run, in euros').pressSequentially('1,50');

      await select(page, /^order/);
      await panel.getByRole('alert').filter({ hasText: 'colour' }).getByRole('button').click();
      await press(panel, 'Choose a tool');
      await input(page, 'Search tools').fill('erp');
      await inspect(page, 'tool-picker');
      await press(page, /^erp.order Writes EU/);
      await input(panel, 'item').fill('One {{ itme }}');
      await input(panel, 'item').and(page.locator('[aria-invalid=true]')).waitFor();
      await panel.getByText('Did you mean "item"?').waitFor();
      await input(panel, 'item').fill('One ');
      await press(panel, 'Insert a field into item');
      await inspect(page, 'action-form');
      await press(panel, 'item EXTERNAL');
      await input(panel, 'amount').pressSequentially('12.05');

      await panel.getByText('Who approves, and when').click();
      await input(panel, 'Approvers').selectOption(admin.email);
      await input(panel, 'Expires after').fill('2');
      await input(panel, 'If rejected or expired').selectOption('done');
      await press(panel, 'Ask only if…');
      await input(panel, 'Field').fill('input.amount');
      await input(panel, 'Comparison').selectOption('gte');
      await input(panel, 'Value').pressSequentially('500');

      await select(page, /^done/);
      await input(panel, 'Value of zip').fill('01069');
      await input(panel, 'Value of count').fill('4');
      await input(panel, 'Id').fill('check');
      await panel.getByText('Already in use').waitFor();
      await input(panel, 'Id').fill('end');
      await input(panel, 'Id').press('Enter');

      const { definition, problems } = await saved();
      const when = { field: 'input.amount', op: 'gte', value: 500 };
      expect(problems).toEqual([]);
      expect(definition).toEqual({
        key: 'ordering',
        budgetEur: 1.5,
        trigger,
        steps: [
          { ...check, otherwise: 'end' },
          {
            ...{ id: 'order', kind: 'action', next: 'end', tool: 'erp.order' },
            input: { item: 'One {{ item }}', amount: 12.05 },
            approval: { approvers: [admin.email], timeoutSeconds: 7200, onReject: 'end', when },
          },
          { ...done, id: 'end', value: { ...done.value, zip: '01069', count: 4 } },
        ],
      });
    });

    test('make a schedule and an agent with a fixed value', async () => {
      const agent = { id: 'buy', kind: 'agent' };
      const { page, panel, saved } = await edit(await stage.newAdmin(), { trigger, steps: [agent] });
      await select(page, /^Trigger/);
      await input(panel, 'Starts by').selectOption('schedule');
      await input(panel, 'Runs').selectOption('week');
      await input(panel, 'Weekday').selectOption('Friday');
      const times = await input(panel, 'Next times').getByRole('listitem').allTextContents();
      expect(times).toEqual(Array(5).fill(expect.stringMatching(/^Fri.*08:00 UTC$/)));
      await inspect(page, 'schedule-form');
      await input(panel, 'Time zone').selectOption('Europe/Berlin');
      await press(page, 'Settings and sharing');
      const zone = input(panel, 'Time zone').locator('option:checked');
      await zone.getByText('As the schedule (Europe/Berlin)').waitFor({ state: 'attached' });
      await inspect(page, 'settings-form');

      await select(page, /^buy/);
      await input(panel, 'Instruction').fill('Order paper.');
      await input(panel, 'Reads').selectOption('scheduled_at');
      await press(panel, 'Add a field');
      await input(panel, 'Field name').fill('size');
      await input(panel, 'Type').selectOption('choice');
      await input(panel, 'Options').pressSequentially('A4\n A3 \n');
      await press(panel, 'Add a tool');
      await press(page, /^erp.order /);
      await input(panel, 'Add a value').selectOption('item');
      await input(panel, 'item').fill('Paper');
      await input(panel, 'Wait for approval').uncheck();
      await inspect(page, 'agent-form');

      const { definition, problems } = await saved();
      expect([problems, definition.trigger]).toEqual([
        [],
        { type: 'schedule', cron: '0 8 * * 5', timezone: 'Europe/Berlin' },
      ]);
      expect(definition.steps).toEqual([
        {
          ...agent,
          instruction: 'Order paper.',
          reads: ['scheduled_at'],
          fills: { size: { type: 'choice', options: ['A4', 'A3'] } },
          tools: [{ tool: 'erp.order', fixed: { item: 'Paper' }, approval: false }],
        },
      ]);
    });

    test('install a webhook, with its connection, secret and viewers, and remove it', async () => {
      const admin = await stage.newAdmin();
      const viewer = await invited(admin);
      const steps = [{ id: 'search', kind: 'action', tool: 'tavily.search', input: { query: 'Paper' } }];
      await admin.ok('PUT', '/workflows/hook', { trigger: { type: 'webhook', signature: 'github' }, steps });
      await admin.ok('POST', '/workflows/hook/publish');
      const page = await stage.open(admin, '/app/workflows/hook');
      const panel = page.getByRole('region', { name: 'Your installation' });
      const installation = () => admin.request('GET', '/workflows/hook/installation');
      await press(panel, 'Install version 1');
      await panel.getByText('Missing connections: Tavily').waitFor();
      await inspect(page, 'installation');
      const first = (await installation()).body.webhookUrl;

      await press(panel, 'Connect Tavily');
      await page.getByRole('dialog').locator('[type=password]').fill('tvly-key');
      await press(page.getByRole('dialog'), 'Connect');
      await input(panel, 'Connection to Tavily').waitFor();
      await input(panel, 'Viewers').selectOption(viewer.id);
      await input(panel, 'Paused').click();
      await panel.getByRole('heading', { level: 2 }).locator('..').getByText('Paused').waitFor();
      await input(panel, 'Signing secret').fill('a secret');
      await press(panel, 'Save the secret');
      await panel.getByText('One is saved').waitFor();
      await press(panel, 'Replace the address');
      await press(page.getByRole('dialog'), 'Replace the address');
      await panel.getByText(first).waitFor({ state: 'detached' });
      const { body } = await installation();
      await panel.getByText(body.webhookUrl).waitFor();
      expect(body).toMatchObject({
        paused: true,
        viewers: [viewer.id],
        hasSigningSecret: true,
        missingConnections: [],
      });

      await press(panel, 'Uninstall');
      await press(page.getByRole('dialog'), 'Uninstall');
      await panel.getByRole('button', { name: 'Install version 1' }).waitFor();
      expect((await installation()).status).toBe(404);
    });
  });
}
