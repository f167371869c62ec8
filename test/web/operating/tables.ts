import { readFile } from 'node:fs/promises';
import { expect, test } from '@jest/globals';
import { invited } from '../../teams/people.ts';
import { inspect, phone, type Stage } from '../stage.ts';

export function tableTests(stage: Stage): void {
  test("an admin imports Excel's German CSV and shares the table, and a clerk keeps it on a phone", async () => {
    const admin = await stage.newAdmin();
    const clerk = await invited(admin);
    const page = await stage.open(admin, '/app/tables');
    const press = (name: string) => page.getByRole('button', { name, exact: true }).last().click();
    await press('New table');
    await page.getByLabel('Name').fill('suppliers');
    await press('Create');
    await press('Import');
    const lines = [
      'Lieferanten 2027;;;',
      'Nummer;Name;Limit;Seit',
      '007;Müller & Söhne;1.500;03.04.2021',
      '008;<img src=x>;250;13.11.2024',
      'Summe;;1.750;',
    ];
    const buffer = Buffer.from(lines.join('\r\n'), 'latin1');
    await page.getByLabel('An Excel').setInputFiles({ name: 'a.csv', mimeType: 'text/csv', buffer });
    await page.getByLabel('Encoding').selectOption('windows-1252');
    await page.getByText('Row 3, column "Limit": "1.500" may be').waitFor();
    await inspect(page, 'table-import-problem');
    await page.getByLabel('Decimal mark').selectOption(',');
    await page.getByRole('checkbox', { name: 'Nummer' }).check();
    await page.getByText('New rows: 2.').waitFor();
    await page.getByText('Row 5 is left out as a total').waitFor();
    await inspect(page, 'table-import');
    await press('Import');
    await press('Done');
    await page.getByRole('cell', { name: '<img src=x>' }).waitFor();
    await inspect(page, 'table');

    await press('Columns and sharing');
    await page.getByLabel(clerk.email).selectOption('edit');
    await inspect(page, 'table-settings');
    await press('Save');
    const [download] = await Promise.all([page.waitForEvent('download'), press('CSV')]);
    expect(await readFile(await download.path(), 'utf8')).toContain('007,Müller & Söhne,1500,2021-04-03');

    const small = await stage.open(clerk, '/app/tables/suppliers', { ...phone, locale: 'de-DE' });
    await small.getByLabel('Suchen').fill('söhne');
    await small.getByRole('cell', { name: '008' }).waitFor({ state: 'detached' });
    await small.getByRole('cell', { name: '007' }).waitFor();
    await inspect(small, 'table-phone');
    await small.getByRole('button', { name: 'Bearbeiten' }).click();
    await small.getByLabel('Limit').fill('2.000');
    await small.getByLabel('Seit').fill('1.2.2022');
    await small.getByText('ist nicht eindeutig').waitFor();
    await inspect(small, 'table-row-phone');
    await small.getByLabel('Limit').fill('2.000,50');
    await small.getByRole('button', { name: 'Speichern' }).click();
    await small.getByRole('cell', { name: '2.000,50' }).waitFor();
    const { items } = await admin.ok('GET', '/records/suppliers');
    expect(items[0].values).toEqual({
      Nummer: '007',
      Name: 'Müller & Söhne',
      Limit: 2000.5,
      Seit: '2022-02-01',
    });

    const input = { table: 'suppliers', id: items[0].id, values: { Limit: 1428.5, Seit: '2027-01-04' } };
    const approval = { approvers: [clerk.email] };
    const step = {
      id: 'sign1',
      name: 'Limit senken',
      kind: 'action',
      tool: 'records.update',
      input,
      approval,
    };
    const run = await admin.run(await admin.deploy({ steps: [step] }));
    await small.goto(`/inbox/${run.pending[0]?.id}`);
    await small.getByText('eine Zeile der Tabelle „suppliers“ ändern').waitFor();
    await inspect(small, 'row-approval-phone');
    const text = await small.locator('main').innerText();
    expect(text).toMatch(/Vorher\s+2\.000,50\s+Nachher\s+1\.428,50[^]*4\. Jan\. 2027[^]*Müller & Söhne/);
    expect(text).not.toMatch(/records\.|row_|sign1/);
  });
}
