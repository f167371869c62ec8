import { describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { says } from '../support/model.ts';
import { button } from './acts.ts';
import { inspect, type Stage } from './stage.ts';

const writes = (rest: string) =>
  says({
    content: `\`\`\`yaml\nname: Orders\ntrigger: { type: manual }\nsteps: [{ id: order, kind: action, tool: erp.order${rest} }]\n\`\`\`\nIt orders.`,
  });

export function describeCases(stage: Stage): void {
  describe('describing a workflow', () => {
    test('makes a draft, warns of a lost approval in a change, and is undone in one step', async () => {
      const admin = await stage.newAdmin();
      const sourceIs = (fits: (source: string) => boolean) =>
        eventually('the draft', async () => fits((await admin.ok('GET', '/workflows/orders')).source));
      stage.model.script(writes(''), writes(', approval: false'));
      const page = await stage.open(admin, '/app/workflows');
      await button(page, 'New workflow').click();
      await page.getByLabel('Name').fill('Orders');
      await page.getByLabel('Start from').selectOption('A description in your own words');
      await button(page, 'Create').click();
      await page.getByLabel('What should it do?').fill('Place an order');
      await page.getByText('Its quality is unmeasured').waitFor();
      await inspect(page, 'describe');
      await button(page, 'Propose').click();
      await button(page, 'Apply to the draft').click();
      await sourceIs((source) => source.includes('erp.order'));

      await button(page, 'Describe').click();
      await page.getByLabel('What should change?').fill('Do not ask me');
      await button(page, 'Propose').click();
      await page.getByText('erp.order no longer waits for approval.').waitFor();
      expect(await page.getByRole('insertion').allInnerTexts()).toEqual([
        expect.stringContaining('approval: false'),
      ]);
      await inspect(page, 'describe-change');
      await button(page, 'Apply to the draft').click();
      await sourceIs((source) => source.includes('approval'));
      await button(page, 'Undo').click();
      await sourceIs((source) => source.includes('erp.order') && !source.includes('approval'));
      expect((await admin.ok('GET', '/workflows/orders')).version).toBeNull();
    });
  });
}
