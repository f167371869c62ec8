import { expect, test } from '@jest/globals';
import { capableModel } from '../../models/capable-model.ts';
import { eventually } from '../../support/eventually.ts';
import { invited, signUp } from '../../teams/people.ts';
import { button, field, follow, press, see } from '../acts.ts';
import type { Stage } from '../stage.ts';

export function firstStepsTests(stage: Stage): void {
  test('a German admin is led from the empty app to an approved run, and sets up more examples', async () => {
    const admin = await signUp(stage.api.url);
    const rowsOf = async (table: string) =>
      (await admin.ok('GET', `/records/${table}`)).items.map(({ values }: { values: object }) => values);
    // Every workspace here has the operator's model. A default that is gone keeps it from being chosen.
    const provider = { baseUrl: `${stage.erp.url}/v1`, apiKey: 'another', models: [{ name: 'small' }] };
    await admin.ok('PUT', '/providers/gone', provider);
    await admin.ok('PUT', '/workspace', { defaultModel: 'gone/small' });
    await admin.ok('DELETE', '/providers/gone');
    // Two workflows of the workspace have the keys of examples. The guide must not offer the installed one.
    const steps = [{ id: 'done', kind: 'output', value: 'Fertig' }];
    for (const [key, name, trigger] of [
      ['onboarding', 'Unser Eintritt', { type: 'schedule', cron: '0 8 * * mon-fri' }],
      ['dunning', 'Unsere Mahnungen', { type: 'manual' }],
    ] as const) {
      await admin.ok('PUT', `/workflows/${key}`, { name, trigger, steps });
      await admin.ok('POST', `/workflows/${key}/publish`);
    }
    await admin.ok('PUT', '/workflows/dunning/installation', {});
    // A window with a locale of its own would have to load the app anew.
    const page = await stage.open(admin, '/app/assets/blank');
    await page.evaluate('localStorage.setItem("language", "de")');
    await page.goto('/app');
    const nextStep = (title: string) =>
      page.locator('[aria-current=step]').getByRole('heading', { name: title }).waitFor();

    stage.erp.on('/v1/chat/completions', ({ headers, json }) =>
      headers.authorization === 'Bearer right' ? capableModel(json) : { status: 401, body: {} },
    );
    await press(page, 'Anbieter wählen');
    await field(page, 'Anbieter').selectOption('other');
    await field(page, 'Adresse').fill(`${stage.erp.url}/v1`);
    await field(page, 'API-Schlüssel').fill('wrong');
    await field(page, 'Name des Modells').fill('small');
    await press(page, 'Speichern und prüfen');
    await see(page, /Das Modell ist nicht nutzbar/);
    await press(page, 'Einstellungen ändern');
    await field(page, 'API-Schlüssel').fill('right');
    await press(page, 'Speichern und prüfen');
    await press(page, 'Fertig');
    await nextStep('Beispiel einrichten');
    expect((await admin.ok('GET', '/models')).items).toContainEqual(
      expect.objectContaining({ id: 'other/small', isDefault: true, hasPassedCheck: true }),
    );

    // A new key has not been checked, and the way goes on without a model.
    await admin.ok('PUT', '/providers/other', provider);
    await page.reload();
    await press(page, 'Vorerst überspringen');
    await press(page, 'Dieses Beispiel verwenden');
    await see(page, 'Bruttobetrag in Euro', 'guide');
    await press(page, 'Starten');
    await follow(page, 'Freigabe öffnen');
    expect(await rowsOf('invoices')).toEqual([]);
    await press(page, /^Freigeben/);
    await follow(page, 'Zum Eingang');
    await see(page, /RE-1001 von Beispiel Bürobedarf GmbH über 1\.428,50\s€ ist erfasst/);
    await press(page, 'In der Tabelle ansehen');
    await page.getByRole('cell', { name: 'RE-1001' }).first().waitFor();
    await follow(page, 'Eingang');
    await see(page, 'Nichts wartet auf Sie');
    expect(await page.getByText('Ihr erster freigegebener Lauf').count()).toBe(0);

    async function use(title: string): Promise<void> {
      await follow(page, 'Beispiele');
      await follow(page, title);
      await press(page, 'Dieses Beispiel verwenden');
    }

    const centre = { number: '4100', approver: admin.email };
    const { id: row } = await admin.ok('POST', '/records/cost-centres', { values: centre });
    await use('Rechnungsfreigabe mit Tabellen');
    await button(page, 'Starten').waitFor();
    await see(page, /noch kein Vier-Augen-Prinzip/, 'example');
    expect(await rowsOf('cost-centres')).toEqual([centre]);
    const large = { supplier: 'Beispiel', number: 'RE-2', amount: 12_400, cost_centre: '4100' };
    const bookLarge = () => admin.run('table-invoice-approval', large);
    expect(await bookLarge()).toMatchObject({ status: 'failed', error: { step: 'no_second' } });
    await admin.ok('PUT', `/records/cost-centres/${row}`, {
      values: { second_approver: (await invited(admin)).email },
    });
    expect(await bookLarge()).toMatchObject({ status: 'waiting', pending: [{ count: 2 }] });

    await follow(page, 'Beispiele');
    await follow(page, 'Onboarding');
    await see(page, /„Unser Eintritt“ .* wird anstelle des Beispiels verwendet/);
    await press(page, 'Einrichtung abschließen');
    await button(page, 'Starten').waitFor();
    expect(await admin.ok('GET', '/workflows/onboarding/installation')).toMatchObject({ paused: true });

    await use('Mahnlauf mit Tabellen');
    await press(page, 'Starten');
    await page.waitForURL('/app/runs/*');
    const dunning = { id: page.url().split('/').at(-1) ?? '' };
    // The cases of the examples show how it goes on.
    const titles = await eventually('both approvals', async () => {
      const { pending } = await admin.rested(dunning);
      return pending.length === 2 && pending.map(({ title }) => title).sort();
    });
    expect(titles).toEqual([
      expect.stringMatching(/^Beispielwerke KG an 1\.190,00\s€ erinnern/),
      expect.stringMatching(/^Muster Handels AG an 595,00\s€ erinnern/),
    ]);
  }, 90_000);
}
