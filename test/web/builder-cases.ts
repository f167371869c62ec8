import { describe, expect, test } from '@jest/globals';
import type { Page } from 'playwright-core';
import { Draft } from '../../schemas/definitions/publishing.ts';
import { invited, type Person } from '../teams/people.ts';
import { button } from './acts.ts';
import { inspect, type Stage } from './stage.ts';

const ordering = `# Agreed with purchasing.
name: Ordering
access: workspace
trigger:
  type: form
  fields:
    item: { type: text, label: Item }
steps:
  # Always asks.
  - id: order
    kind: action
    tool: erp.order
    input: { item: '{{ item }}' }
    next: done
  - { id: done, kind: output, value: 'Ordered {{ item }}' }
`;

const saved = (page: Page) => page.getByText('Saved', { exact: true }).waitFor();
const draftOf = async (person: Person) => Draft.parse(await person.ok('GET', '/workflows/ordering'));

export function builderCases(stage: Stage): void {
  async function openBuilder() {
    const admin = await stage.newAdmin();
    await admin.ok('PUT', '/workflows/ordering', ordering);
    return { admin, page: await stage.open(admin, '/app/workflows/ordering/edit') };
  }

  describe('the builder', () => {
    test('edits by keyboard, keeps comments, tests over a reload, and publishes for a user to start', async () => {
      const { admin, page } = await openBuilder();
      await button(page, /^Trigger/).press('ArrowDown');
      await button(page, 'Add a step after order').press('Enter');
      await page
        .getByRole('dialog')
        .getByRole('button', { name: /^Action/ })
        .press('Enter');
      const added = page.getByRole('group', { name: 'Steps' }).getByRole('button', { name: /Problems:/ });
      await added.waitFor();
      await inspect(page, 'builder');
      await added.press('Delete');
      await saved(page);
      expect((await draftOf(admin)).source).toBe(ordering);
      await page.keyboard.press('Control+z');
      await added.waitFor();
      await button(page, 'Redo').click();

      await button(page, 'Test').click();
      await page.getByRole('dialog').getByLabel('Item').fill('Toner');
      await button(page, 'Start the test').click();
      await page.waitForURL(/test=/);
      await page.reload();
      await button(page, /^order .*Waiting/).waitFor();
      await button(page, /^Approve/).click();
      await button(page, /^done .*Completed/).waitFor();
      await page.getByText('Ordered Toner').waitFor();

      await button(page, 'Publish').click();
      expect(await page.locator('ins').allTextContents()).toContain('+ name: Ordering');
      await inspect(page, 'publish');
      await button(page, 'Publish version 1').click();
      await page.getByRole('heading', { name: 'Version 1 is published' }).waitFor();

      const user = await invited(admin);
      await user.ok('PUT', '/workflows/ordering/installation', {});
      expect((await draftOf(user)).source).toBeUndefined();
      const other = await stage.open(user, '/app/workflows/ordering');
      await other.getByLabel('Item').fill('Paper');
      expect(await other.getByRole('link', { name: 'Edit' }).count()).toBe(0);
      await inspect(other, 'workflow');
      await button(other, 'Start').click();
      await other.waitForURL('/app/runs/*');
    });

    test('rehearses a draft in the publish dialog', async () => {
      const admin = await stage.newAdmin();
      await admin.deploy(ordering, 'ordering');
      await admin.decide(await admin.run('ordering', { item: 'Toner' }));
      await admin.ok(
        'PUT',
        '/workflows/ordering',
        ordering.replace("item: '{{ item }}'", "item: '{{ item | upcase }}'"),
      );
      const page = await stage.open(admin, '/app/workflows/ordering/edit');
      await button(page, 'Publish').click();
      await button(page, 'Rehearse').click();
      await page.getByText('0 the same, 1 changed, 0 incomplete.', { exact: true }).waitFor();
      expect(await page.getByRole('dialog').getByRole('cell').allTextContents()).toEqual([
        'item',
        'Toner',
        'TONER',
      ]);
      await inspect(page, 'rehearsal');
    });

    test('saves no broken YAML, and nothing over another editor', async () => {
      const { admin, page } = await openBuilder();
      const { revision = '' } = await draftOf(admin);
      await button(page, 'YAML').click();
      const box = page.getByRole('textbox', { name: 'YAML' });
      await box.fill(`${ordering}\tlocale: de`);
      await button(page, /Line 16 .*tab/).waitFor();

      const theirs = `${ordering}locale: fr\n`;
      await admin.ok('PUT', '/workflows/ordering', theirs);
      await box.fill(`${ordering}locale: de\n`);
      await button(page, 'Compare').click();
      await page.getByText('- locale: fr').waitFor();
      expect((await draftOf(admin)).source).toBe(theirs);
      const stale = await Promise.all([
        admin.request('POST', `/workflows/ordering/publish?revision=${revision}`),
        admin.request('POST', '/workflows/ordering/runs', { draft: true, revision, input: { item: 'x' } }),
        admin.request('PUT', '/workflows/ordering?revision=none', ordering),
      ]);
      expect(stale.map(({ status }) => status)).toEqual([409, 409, 409]);

      await button(page, 'Overwrite with mine').click();
      await saved(page);
      expect((await draftOf(admin)).source).toBe(`${ordering}locale: de\n`);
    });

    test('starts from an example with the workflow that it calls, in the zone of the workspace, and deletes it', async () => {
      const admin = await stage.newAdmin();
      await admin.ok('PUT', '/workspace', { timezone: 'Europe/Lisbon' });
      const page = await stage.open(admin, '/app/workflows');
      await button(page, 'New workflow').click();
      await page.getByLabel('Start from').selectOption('Invoice batch');
      await page.getByLabel('Name').fill('Größere Stapel');
      await button(page, 'Create').click();
      await page.waitForURL('/app/workflows/groessere-stapel/edit');
      await button(page, /^Register each/).waitFor();
      for (const key of ['groessere-stapel', 'invoice-register'])
        expect((await admin.ok('GET', `/workflows/${key}`)).definition.timezone).toBe('Europe/Lisbon');
      await page.getByRole('link', { name: 'Overview' }).click();
      await button(page, 'Delete').click();
      await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
      const links = page.getByRole('region', { name: 'Workflows' }).getByRole('link');
      await links.getByText('Invoice register').waitFor();
      await links.getByText('Größere Stapel').waitFor({ state: 'detached' });
      expect(await links.count()).toBe(1);
      await inspect(page, 'workflows');
    });
  });
}
