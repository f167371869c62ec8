import { expect, test } from '@jest/globals';
import { eventually } from '../../support/eventually.ts';
import { field, follow, press, see } from '../acts.ts';
import { inspect, phone, type Stage } from '../stage.ts';
import { awaitInbox, colleagueWith, deliver, order, ordered } from './colleague.ts';

export function handoverTests(stage: Stage): void {
  test("a removed colleague's webhook goes on, and what waited for them reaches the successor", async () => {
    const { admin, colleague, successor, webhookUrl } = await colleagueWith(stage, () => [order(true)]);
    const before = await deliver(webhookUrl, 'Paper');
    await colleague.until(before, 'waiting');

    const page = await stage.open(admin, '/app/workspace');
    await press(page.getByRole('row').filter({ hasText: colleague.email }), 'Remove');
    await see(page, 'Orders: its webhook');
    await see(page, 'Entries in their inbox: 1');
    await field(page, 'Successor').selectOption(successor.id);
    await see(page, 'see the open and failed runs', 'member-removal');
    await press(page, 'Hand over and remove');
    await page.getByText(colleague.email).first().waitFor({ state: 'detached' });

    expect((await deliver(webhookUrl, 'Paper')).id).toBe(before.id);
    const after = await deliver(webhookUrl, 'Ink');
    await awaitInbox(successor, 2);
    const inbox = await stage.open(successor, '/app/inbox');
    await see(inbox, `Handed over from ${colleague.email}`);
    await see(inbox, 'item: Ink', 'handover-to-accept');
    await press(inbox, 'Accept');
    await inbox.getByText('Handed over from').waitFor({ state: 'detached' });
    for (const [run, item] of [
      [before, /Paper/],
      [after, /Ink/],
    ] as const) {
      await inbox.goto('/app/inbox');
      await follow(inbox, item);
      await press(inbox, 'Approve');
      await successor.until(run, 'completed');
    }
    expect(ordered(stage)).toEqual(['Paper', 'Ink']);
  });

  test('an approval whose run cannot go on says so, and is written once after a later handover, in German', async () => {
    const steps = (email: string) => [order({ approvers: [email] })];
    const { admin, colleague, successor, webhookUrl } = await colleagueWith(stage, steps);
    const run = await deliver(webhookUrl, 'Paper');
    const [approval] = await awaitInbox(admin, 1);
    await admin.ok('PUT', '/notifications', { webhookUrl: `${stage.erp.url}/notices` });
    await admin.ok('DELETE', `/members/${colleague.id}`);
    expect((await deliver(webhookUrl, 'Ink')).status).toBe(404);

    const page = await stage.open(admin, `/app/inbox/${approval.id}`, { ...phone, locale: 'de-DE' });
    await see(page, 'Dieser Lauf kann zurzeit nicht weitergehen', 'approval-held-up');
    await press(page, 'Freigeben');
    const notice = await eventually('the admin to be told', () =>
      stage.erp.received('/notices').find(({ json }) => json?.type === 'interruption'),
    );
    // The German browser has set the admin's language, which notices follow.
    expect([notice.json?.text, ordered(stage)]).toEqual([
      expect.stringContaining('ausgeschiedenen Mitglied'),
      [],
    ]);

    await page.goto(String(notice.json?.url));
    await press(page.getByRole('region', { name: 'Ehemalige Mitglieder' }), 'Übergeben');
    await field(page, 'Nachfolge').selectOption(successor.id);
    await see(page, 'Offene Läufe: 1', 'former-member');
    await press(page, 'Übergeben');
    await page.getByText('Ehemalige Mitglieder').first().waitFor({ state: 'detached' });
    await successor.until(run, 'completed');
    expect([ordered(stage), (await deliver(webhookUrl, 'Ink')).status]).toEqual([['Paper'], 202]);
  });

  test('an owner names an operator, who settles a write in doubt and cannot delete the run', async () => {
    const {
      colleague,
      successor: operator,
      key,
      webhookUrl,
    } = await colleagueWith(stage, () => [order(false)]);
    stage.erp.on('/orders', () => 'drop');
    const run = await deliver(webhookUrl, 'Paper');
    await colleague.until(run, 'interrupted');
    expect((await operator.request('GET', `/runs/${run.id}`)).status).toBe(404);

    const page = await stage.open(colleague, `/app/workflows/${key}`);
    await page.getByRole('combobox', { name: /Operators/ }).selectOption(operator.id);
    await eventually(
      'the run to be shown',
      async () => (await operator.request('GET', `/runs/${run.id}`)).status === 200,
    );
    await inspect(page, 'operators');

    const runPage = await stage.open(operator, `/app/runs/${run.id}`);
    await press(runPage, 'Yes, it arrived');
    await runPage.getByLabel('I have looked').check();
    await press(runPage, 'Go on without sending');
    await operator.until(run, 'completed');
    expect([ordered(stage), (await operator.request('DELETE', `/runs/${run.id}`)).status]).toEqual([
      ['Paper'],
      403,
    ]);
  });
}
