import { describe, expect, test } from '@jest/globals';
import { field, follow, press, see } from './acts.ts';
import { inspect, phone, type Stage } from './stage.ts';

export function doubtCases(stage: Stage): void {
  async function inDoubt() {
    stage.erp.on('/orders', () => ({ status: 500 }));
    const admin = await stage.newAdmin();
    const order = {
      id: 'order',
      kind: 'action',
      tool: 'erp.order',
      input: { item: 'Toner' },
      approval: false,
    };
    const steps = [
      { ...order, fills: { booking: '{{ result.lines[0].id }}' }, next: 'end' },
      { id: 'end', kind: 'output', value: 'Booked as {{ booking }}' },
    ];
    return { admin, run: await admin.run(await admin.deploy({ steps })) };
  }

  describe('a write in doubt, from the page that a mail links to,', () => {
    test('is sent again only through the dialog that warns', async () => {
      const { admin, run } = await inDoubt();
      const wait = String(run.interruption?.id);
      expect((await admin.browser.submit(`/runs/${run.id}`, { action: 'not_done', wait })).status).toBe(422);
      const page = await stage.open(admin, `/runs/${run.id}`, phone);
      await inspect(page, 'doubt-page');
      await follow(page, 'Not done: send it');
      await see(page, 'it will be there twice', 'doubt-warning');
      await press(page, 'Send it again');
      expect((await admin.ok('GET', `/inbox/${wait}`)).open).toBe(true);
      await page.getByLabel('I have looked').check();
      await press(page, 'Send it again');
      await see(page, 'It had not arrived, says');
      await admin.ok('POST', `/runs/${run.id}/cancel`);
    });

    test('can be declared arrived at once, and get its values later', async () => {
      const { admin, run } = await inDoubt();
      const page = await stage.open(admin, `/runs/${run.id}`, { locale: 'de-DE' });
      await follow(page, 'Ja, es ist angekommen');
      await page.getByLabel('Ich habe im anderen System').check();
      await inspect(page, 'doubt-arrived');
      await press(page, 'Ohne Senden fortfahren');
      await see(page, 'Angekommen, laut');

      await page.goto(`/app/runs/${run.id}`);
      await see(page, 'es fehlen Werte', 'result-needed');
      await press(page, 'Werte eingeben');
      await field(page, 'lines[0].id').fill(' 0017 ');
      await press(page, 'Fortfahren');
      await see(page, 'Booked as 0017');
      expect(stage.erp.received('/orders')).toHaveLength(1);
    });
  });
}
