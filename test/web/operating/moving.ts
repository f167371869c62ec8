import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { Stellwerk } from '../../../client/index.ts';
import { eventually } from '../../support/eventually.ts';
import { invited } from '../../teams/people.ts';
import { press, see } from '../acts.ts';
import { phone, type Stage } from '../stage.ts';
import { cli } from './cli.ts';
import { booking, deployInvoices, idsOf, invoices } from './invoices.ts';

const book = { ...booking, next: 'order' };
const order = (item: string, rest: object = {}) => ({
  id: 'order',
  kind: 'action',
  tool: 'erp.order',
  input: { item },
  approval: false,
  ...rest,
});
const buggy = order('{{ number | prepend: "?" }}');
const fixed = order('{{ number }}');

export function movingTests(stage: Stage): void {
  /** The ERP refuses what the bug sends, and never answers for RE-0. */
  function refuseBug(): void {
    stage.erp.on('/orders', ({ json }) => {
      if (json?.item === '?RE-0') return 'drop';
      return { status: String(json?.item).startsWith('?') ? 422 : 200 };
    });
  }
  const sent = (path: string, name: string) =>
    stage.erp.received(path).map(({ json }) => String(json?.[name]));

  test('forty runs that are stuck on a version with a bug move on publishing, and nothing is written twice', async () => {
    const admin = await stage.newAdmin();
    const key = await deployInvoices(stage, admin, {}, { steps: [book, buggy] });
    refuseBug();
    const numbers = Array.from({ length: 41 }, (_, index) => `RE-${index}`);
    await Promise.all(numbers.map((number) => admin.run(key, { number })));
    await admin.ok('PUT', `/workflows/${key}`, { ...invoices, steps: [book, fixed] });

    const page = await stage.open(admin, `/app/workflows/${key}/edit`);
    await press(page, 'Publish');
    await press(page, 'Publish version 2');
    await see(page, '40 runs can move to version 2.');
    await see(page, /1 run cannot move. A write of erp.order is in doubt/, 'move-offer');
    await press(page, 'Install version 2 and move 40 runs');
    await see(page, '40 of 40 runs moved.', 'move-done');

    await eventually('all to complete', async () => (await idsOf(admin, 'status=completed')).length === 40);
    expect(sent('/bookings', 'number').sort()).toEqual(numbers.toSorted());
    const ordered = sent('/orders', 'item').filter((item) => !item.startsWith('?'));
    expect(ordered.sort()).toEqual(numbers.slice(1).sort());
    const { items } = await admin.ok('GET', '/audit?action=run.moved');
    expect(items).toHaveLength(40);
    expect(items[0]).toMatchObject({ confirmed: true, details: { from: 1, to: 2, step: 'order' } });
  });

  test('a failed run offers a new run and the move, and shows the move in its timeline, in German', async () => {
    const admin = await stage.newAdmin();
    const key = await deployInvoices(stage, admin, {}, { steps: [book, buggy] });
    refuseBug();
    const failed = await admin.run(key, { number: 'RE-1' });
    await admin.deploy({ ...invoices, steps: [{ ...book, id: 'enter' }, fixed] }, key);

    const page = await stage.open(admin, `/runs/${failed.id}`, { ...phone, locale: 'de-DE' });
    await page.getByRole('button', { name: 'Auf Version 2 umziehen' }).waitFor();
    await see(page, /bleibt dabei auf Version 1/, 'move-failed-run');
    await press(page, 'Neuer Lauf mit derselben Eingabe');
    await press(page, 'Neuer Lauf mit derselben Eingabe');
    await page.getByRole('heading', { name: /RE-1 .*#2$/ }).waitFor();

    await page.goBack();
    await press(page, 'Auf Version 2 umziehen');
    await press(page, '1 Lauf umziehen');
    await admin.until(failed, 'completed');
    const headings = page.getByRole('region', { name: 'Verlauf' }).getByRole('heading', { level: 2 });
    await eventually('the whole timeline', async () => (await headings.count()) === 5);
    expect(await headings.allTextContents()).toEqual([
      'Gestartet',
      'book',
      'order',
      'Von Version 1 auf 2 umgezogen',
      'order',
    ]);
    await see(page, /umgezogen/, 'move-timeline');
  });

  test('an operator moves a run with its branches and its child, whose approval stands', async () => {
    const admin = await stage.newAdmin();
    const operator = await invited(admin);
    const gated = order('child', { approval: true });
    const child = await admin.deploy({ steps: [gated] });
    const steps = (last: object[]) => [
      { id: 'both', kind: 'parallel', branches: ['call', 'order'], next: 'end' },
      { id: 'call', kind: 'call', workflow: child, into: 'answer' },
      ...last,
    ];
    const end = { id: 'end', kind: 'output', value: '{{ answer | default: "none" }}' };
    const key = await admin.deploy({ steps: steps([order('old', { approval: true }), end]) });
    await admin.ok('PUT', `/workflows/${key}/installation`, { operators: [operator.email] });
    const { id } = await admin.start(key);
    const pendingFor = (...items: string[]) =>
      eventually(`approvals of ${items.join()}`, async () => {
        const { pending } = await admin.ok('GET', `/runs/${id}`);
        const ids = items.map(
          (item) => pending.find(({ input }: { input: { item: string } }) => input.item === item)?.id,
        );
        return ids.every(Boolean) && ids;
      });
    const [ofChild, outdated] = await pendingFor('child', 'old');
    await admin.until({ id }, 'waiting');

    await admin.deploy(
      {
        steps: [
          { ...gated, next: 'say' },
          { id: 'say', kind: 'output', value: 'new step' },
        ],
      },
      child,
    );
    await admin.deploy({ steps: steps([order('new'), end]) }, key);
    const client = new Stellwerk({ url: operator.url, key: operator.key });
    await expect(client.move(id, { version: 2 })).rejects.toThrow(
      /Fewer people would have to approve the step "order": 0 instead of 1/,
    );
    await admin.deploy({ steps: steps([order('new', { approval: true }), end]) }, key);
    await expect(client.move(id, { version: 2 })).rejects.toThrow(/has installed version 3/);
    expect(await client.move(id, { version: 3, dryRun: true })).toMatchObject({ version: 1 });
    expect(await client.move(id, { version: 3 })).toMatchObject({
      version: 3,
      moves: [{ by: operator.email }],
    });

    const approvals = await pendingFor('child', 'new');
    expect(approvals[0]).toBe(ofChild);
    expect((await admin.request('POST', `/approvals/${outdated}`, { decision: 'approve' })).status).toBe(409);
    for (const approval of approvals)
      await admin.ok('POST', `/approvals/${approval}`, { decision: 'approve' });
    expect((await admin.until({ id }, 'completed')).output).toBe('new step');
    expect(sent('/orders', 'item').sort()).toEqual(['child', 'new']);
    expect(await (await invited(admin, 'admin')).ok('GET', `/workflows/${key}/moves`)).toEqual({
      items: [],
      next: null,
    });
  });

  test("a new run gets a webhook's text and files as they were delivered", async () => {
    const admin = await stage.newAdmin();
    const steps = [{ id: 'end', kind: 'output', value: 'A bug.', fail: true }];
    const key = await admin.deploy({ trigger: { type: 'webhook' }, steps });
    const { webhookUrl } = await admin.ok('GET', `/workflows/${key}/installation`);
    const form = new FormData();
    form.append('scan', new Blob(['a,b']), 'scan.csv');
    for (const body of ['Plain text', form]) await fetch(`${webhookUrl}?from=shop`, { method: 'POST', body });
    const ids = await idsOf(admin, `workflow=${key}`);
    expect(ids).toHaveLength(2);
    for (const id of ids) {
      const { input, fields, files } = await admin.rested({ id });
      const again = await admin.rested(await new Stellwerk({ url: admin.url, key: admin.key }).rerun(id));
      expect(again.id).not.toBe(id);
      expect([again.input, again.fields, again.files]).toEqual([input, fields, files]);
    }
  });

  test('the command line offers the move after apply, and makes it', async () => {
    const admin = await stage.newAdmin();
    const key = await deployInvoices(stage, admin, {}, { steps: [book, buggy] });
    refuseBug();
    await admin.run(key, { number: 'RE-0' });
    const failed = await admin.run(key, { number: 'RE-1' });
    const folder = await mkdtemp(join(tmpdir(), 'stellwerk-'));
    await writeFile(
      join(folder, 'invoices.json'),
      JSON.stringify({ ...invoices, key, steps: [book, fixed] }),
    );
    const applied = await cli(admin, 'apply', folder).finally(() => rm(folder, { recursive: true }));
    expect(applied.out).toMatch(
      /2 runs, of which 1 can move to version 2\.\n.*Not #1: A write of erp.order is in doubt.*\n.*move --workflow/,
    );
    expect(await cli(admin, 'move', '--workflow', key)).toMatchObject({
      code: 1,
      out: expect.stringContaining('Moved 1 run to version 2.'),
    });
    await admin.until(failed, 'completed');
    expect((await cli(admin, 'runs', failed.id)).out).toMatch(
      /✗ order.*\n.*Moved from version 1 to 2 by .*\n.*✓ order/,
    );
    expect((await admin.ok('GET', `/runs/${failed.id}/case`)).steps).toHaveLength(2);
  });
}
