import { describe, expect, test } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { makePdf, write } from '../files/make-pdf.ts';
import type { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { calls, finishes, says } from '../support/model.ts';
import { invited, password } from '../teams/people.ts';
import { button, field, press, see } from './acts.ts';
import { inspect, phone, useStage } from './stage.ts';

const stage = useStage();

/** Whether it is what a person sees at its middle, and so neither covered nor scrolled away. */
const isInSight = (locator: Locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.ownerDocument.elementFromPoint(x + width / 2, y + height / 2) === element;
  });

test('a clerk sees the documents beside the values, and an invented amount takes a second step', async () => {
  const admin = await stage.newAdmin();
  const clerk = await invited(admin);
  const fills = { item: { type: 'text' }, centre: { type: 'text' }, amount: { type: 'number' } };
  const input = { item: '{{ item }}', centre: '{{ centre }}', amount: '{{ amount }}' };
  const key = await admin.deploy({
    trigger: { type: 'form', fields: { papers: { type: 'files' } } },
    steps: [
      { id: 'read', kind: 'agent', instruction: 'Read it.', reads: ['papers'], fills, next: 'order' },
      { id: 'order', kind: 'action', tool: 'erp.order', input, approval: { approvers: [clerk.email] } },
    ],
  });
  const upload = async (name: string, content: string | Buffer): Promise<string> => {
    const form = new FormData();
    form.append('file', new Blob([content]), name);
    return (await admin.ok('POST', '/files', form)).id;
  };
  const pages = await makePdf(
    { content: write(70, 760, 'Invoice RE-17') },
    { content: write(70, 120, 'Toner cartridge, black') + write(480, 120, '359,56') },
    { content: write(70, 760, 'Terms of delivery') },
  );
  const papers = [
    await upload('invoice.pdf', pages),
    await upload('order.csv', 'Item,Centre\nToner,CC-4711\n'),
  ];
  stage.model.script(finishes({ item: 'Toner cartridge, black', centre: 'CC-4711', amount: 395.56 }));
  const run = await admin.run(key, { papers });
  const statusOfPage = async (person: Client) => (await person.fetch(`/files/${papers[0]}/pages/2`)).status;
  expect([await statusOfPage(clerk), await statusOfPage(await admin.newMember())]).toEqual([200, 404]);

  const page = await stage.open(clerk, `/inbox/${run.pending[0]?.id}`, phone);
  await see(page, 'A value is not in the document');
  await button(page, 'Item: page 2').tap();
  await page.locator('mark').waitFor();
  expect(await isInSight(page.locator('mark'))).toBe(true);
  await inspect(page, 'evidence-phone');
  await press(page, 'Next page');
  await page.getByRole('img', { name: 'Page 3' }).waitFor();
  expect(await page.locator('mark').count()).toBe(0);
  await press(page, 'Centre: in the document');
  expect(await page.locator('mark').textContent()).toBe('CC-4711');

  await page.setViewportSize({ width: 1360, height: 850 });
  await button(page, 'Item: page 2').press('Enter');
  await page.getByRole('img', { name: 'Page 2' }).waitFor();
  await see(page, /^Item: Toner cartridge, black.*359,56/, 'evidence');
  await button(page, 'Reject').click({ trial: true });
  expect(await button(page, 'Approve anyway').isDisabled()).toBe(true);
  await page.getByLabel('I have checked').press('Space');
  await press(page, 'Approve anyway');
  await see(page, 'Approved by');
  expect([await statusOfPage(clerk), await statusOfPage(await admin.newMember())]).toEqual([200, 404]);
});

describe('runs and the inbox', () => {
  const order = (rest: object) => ({
    id: 'order',
    name: 'Order',
    kind: 'action',
    tool: 'erp.order',
    input: { item: 'Toner' },
    ...rest,
  });

  const ordered = () => stage.erp.received('/orders').map(({ json }) => json);

  test("a refused signal is on the run's page with its reason", async () => {
    const admin = await stage.newAdmin();
    const run = await admin.run(await admin.deploy({ steps: [order({})] }));
    const input = { id: run.pending[0]?.id, decision: 'approve', by: admin.email };
    await stage.instance.temporal.signal(run, 'approval', input);
    await eventually(
      'its refusal',
      async () => (await admin.ok('GET', `/inbox/${run.pending[0]?.id}`)).refusedSignals,
    );
    const page = await stage.open(admin, `/app/runs/${run.id}`);
    await page.getByText('Signal without proof').click();
    await see(page, 'A signal needs { id, token }', 'refused-signal');
  });

  test('a failed run is undone after a look at what is taken back, and both runs lead to each other', async () => {
    const admin = await stage.newAdmin();
    const undo = { tool: 'erp.order', input: { item: 'Return {{ result.id }}' } };
    const steps = [
      order({ approval: false, undo, next: 'paper' }),
      order({ id: 'paper', name: 'Order paper', approval: false, next: 'end' }),
      { id: 'end', kind: 'output', value: 'The budget is used up.', fail: true },
    ];
    const run = await admin.run(await admin.deploy({ name: 'Supplies', steps }));
    const page = await stage.open(admin, `/app/runs/${run.id}`);
    await press(page, 'Undo');
    await page
      .getByRole('region', { name: /^Will be taken back/ })
      .getByText('Order (ERP)')
      .waitFor();
    await see(page, 'the workflow has no way to take it back', 'undo-dialog');
    await press(page, 'Undo');
    await see(page, 'This run has been undone as far as possible', 'run-undone');
    expect(await button(page, 'Retry from this step').count()).toBe(0);
    await page.getByRole('link', { name: 'Supplies #2' }).click();
    await see(page, 'Undo: Order', 'undo-run');
    await page.getByRole('link', { name: 'Takes back run #1' }).click();
    await page.waitForURL(`/app/runs/${run.id}`);
    expect(ordered().at(-1)).toEqual({ item: 'Return R-1' });
  });

  test('an undo that was rejected goes on with the older writes, in German on a phone', async () => {
    const admin = await stage.newAdmin();
    const tools = { order: { title: 'Bestellung senden', method: 'POST', path: '/orders' } };
    await admin.ok('PUT', '/integrations/erp', { name: 'Unser ERP', baseUrl: stage.erp.url, tools });
    const undo = { tool: 'erp.order', input: { item: 'Retoure {{ result.id }}' } };
    const steps = [
      order({ name: 'Toner bestellen', approval: false, undo, next: 'paper' }),
      order({
        id: 'paper',
        name: 'Papier bestellen',
        approval: false,
        undo: { ...undo, approval: true },
        next: 'end',
      }),
      { id: 'end', kind: 'output', value: 'Das Budget ist erschöpft.', fail: true },
    ];
    const run = await admin.run(await admin.deploy({ name: 'Büromaterial', locale: 'de-DE', steps }));
    const page = await stage.open(admin, `/app/runs/${run.id}`, { ...phone, locale: 'de-DE' });
    await press(page, 'Zurücknehmen');
    await see(page, 'in dieser Reihenfolge', 'undo-dialog-phone');
    await see(page, 'mit „Bestellung senden (Unser ERP)“');
    await press(page, 'Zurücknehmen');
    await see(page, 'Dieser Lauf wird zurückgenommen');
    const undoRun = await admin.rested({ id: String((await admin.rested(run)).undo?.run) });
    expect(undoRun.pending).toMatchObject([{ titles: { tool: 'Bestellung senden' } }]);
    await admin.decide(undoRun, { decision: 'reject' });
    await page.reload();
    await see(
      page,
      '„Bestellung senden (Unser ERP)“, die Rücknahme wurde nicht freigegeben',
      'undo-rejected-phone',
    );
    await page.getByRole('link', { name: 'Büromaterial #2' }).click();
    await see(page, 'Rücknahme: Papier bestellen', 'undo-run-phone');
    await press(page, 'Überspringen und fortfahren');
    await see(page, 'Diesen Schreibzugriff bestehen lassen?');
    await press(page, 'Überspringen und fortfahren');
    await admin.until(undoRun, 'completed');
    expect(ordered().at(-1)).toEqual({ item: 'Retoure R-1' });
  });

  test('a run says which event it waits for, and its owner sends it, also in German on a phone', async () => {
    const admin = await stage.newAdmin();
    const viewer = await invited(admin);
    const paid = {
      id: 'paid',
      name: 'Payment',
      kind: 'wait',
      event: 'payment',
      key: 'R-17',
      into: 'payment',
    };
    const key = await admin.deploy({
      steps: [
        { ...paid, id: 'early', seconds: 0, onTimeout: 'paid' },
        { ...paid, seconds: 1_209_600, next: 'order' },
        order({ input: { amount: '{{ payment.amount }}' }, approval: false }),
      ],
    });
    await admin.ok('PUT', `/workflows/${key}/installation`, { viewers: [viewer.email] });
    const run = await admin.start(key);
    const viewed = await stage.open(viewer, `/app/runs/${run.id}?workspace=${admin.workspace}`);
    await see(viewed, 'Waits for the event "payment" for "R-17"');
    await see(viewed, 'Did not come in time', 'event-awaited');
    expect(await button(viewed, 'Send the event').count()).toBe(0);

    const page = await stage.open(admin, `/app/runs/${run.id}`, { ...phone, locale: 'de-DE' });
    await see(page, 'wartet längstens bis', 'event-awaited-phone');
    await press(page, 'Ereignis senden');
    await field(page, 'Amount').fill('1.250');
    expect(await button(page, 'Senden').isDisabled()).toBe(true);
    await field(page, 'Amount').fill('1.250,50');
    await inspect(page, 'event-sending-phone');
    await press(page, 'Daten als JSON eingeben');
    expect(await field(page, 'Daten').inputValue()).toBe('{"amount":1250.5}');
    await field(page, 'Daten').fill('{ amount: 250');
    expect(await button(page, 'Senden').isDisabled()).toBe(true);
    await field(page, 'Daten').fill('{ "amount": 250 }');
    await press(page, 'Senden');
    await admin.until(run, 'completed');
    expect(ordered()).toEqual([{ amount: 250 }]);
    await viewed.getByText('Received', { exact: true }).click();
    await see(viewed, 'Sent: ', 'event-received');
  });

  test('a failed run with a write in doubt is deleted only after it is discarded', async () => {
    const admin = await stage.newAdmin();
    stage.erp.on('/orders', () => 'drop');
    const run = await admin.run(await admin.deploy({ steps: [order({ approval: false })] }), {});
    await stage.instance.temporal.terminate(run);
    await admin.until(run, 'failed');
    const page = await stage.open(admin, `/app/runs/${run.id}`);
    const confirm = async (name: string) => {
      await button(page, name).click();
      await button(page.getByRole('dialog'), name).click();
    };
    await confirm('Delete run');
    await see(page, 'It is not known whether a write of erp.order took effect', 'run-in-doubt');
    await page.keyboard.press('Escape');
    await confirm('Discard the run');
    await admin.until(run, 'cancelled');
    await confirm('Delete run');
    await page.waitForURL('/app/runs');
  });

  test('a named approver reads all values on a phone, edits one, and finds the decision later', async () => {
    const admin = await stage.newAdmin();
    const clerk = await invited(admin);
    const input = { to: 'shop@example.com', subject: 'Toner', html: '{{ note }}', amount: 12 };
    const key = await admin.deploy({
      trigger: { type: 'form', fields: { note: { type: 'text' } } },
      steps: [order({ input, approval: { approvers: [clerk.email] } })],
    });
    const note =
      '<img src="https://pictures.example/x"><p>Dear <b>Sir</b>, <a href="https://pay.example">pay\u202Eme</a></p><i hidden>Psst</i>';
    const run = await admin.run(key, { note });
    const page = await stage.open(clerk, `/app/inbox?workspace=${admin.workspace}`, phone);
    await see(page, 'shop@example.com');
    await inspect(page, 'inbox-phone');
    await page.getByRole('link', { name: /Approval/ }).click();
    for (const text of [
      'pay\\u202eme',
      'https://pay.example',
      'Hidden: Psst',
      'from outside: sent in at the start',
    ])
      await see(page, text);
    expect(await page.locator('main :is(img, [href*=".example"])').count()).toBe(0);
    await page.getByText('Technical details').click();
    await see(page, '<i hidden>Psst</i>');
    expect(await page.getByRole('link', { name: 'Open the run' }).count()).toBe(0);
    await page.getByLabel('Comment').fill('Two more');
    await page.keyboard.press('Enter');

    await button(page, 'Edit values').click();
    await page.getByLabel('amount').fill('many');
    expect(await button(page, 'Review changes').isDisabled()).toBe(true);
    await page.getByLabel('amount').fill('14,50');
    await page.getByLabel('Add a value').selectOption('item');
    await page.getByRole('textbox', { name: 'item' }).fill('Black');
    await button(page, 'Review changes').click();
    await page.reload();
    await see(page, '14.5', 'approval-phone');
    expect(await page.getByLabel('Comment').inputValue()).toBe('Two more');
    expect(ordered()).toEqual([]);
    await button(page, 'Approve with changes').click();
    await admin.until(run, 'completed');
    expect(ordered()).toEqual([{ ...input, html: note, amount: 14.5, item: 'Black' }]);
    await see(page, `Approved by ${clerk.email} (unverified email)`);
    await see(page, 'It has been carried out.');
    await see(page, '14.50');
    expect(await page.evaluate('JSON.stringify(sessionStorage)')).not.toContain('Black');
  });

  test('a deputy and a second person approve, after an edit and a reassignment', async () => {
    const admin = await stage.newAdmin();
    const [absent, deputy, second] = [await invited(admin), await invited(admin), await invited(admin)];
    const approval = {
      title: 'Toner for the second floor',
      approvers: [absent.email, admin.email],
      count: 2,
      editable: ['amount'],
    };
    const run = await admin.run(
      await admin.deploy({ steps: [order({ input: { item: 'Toner', amount: 12 }, approval })] }),
    );
    const nameOf = ({ email }: { email: string }) => `${email} (${email})`;
    const inWorkspace = (path: string) => `/app${path}?workspace=${admin.workspace}`;

    const account = await stage.open(absent, inWorkspace('/account'));
    await press(account, 'Set an absence');
    await field(account, 'Last day away').fill('2099-01-01');
    await field(account, 'Deputy').selectOption(nameOf(deputy));
    await press(account, 'Save');
    await see(account, `${deputy.email} is your deputy.`, 'absence');

    const page = await stage.open(deputy, inWorkspace('/inbox'));
    await see(page, '0 of 2 approved', 'inbox-of-a-deputy');
    await page.getByRole('link', { name: /second floor/ }).click();
    await press(page, 'Edit values');
    expect(await page.getByRole('textbox', { name: 'item' }).count()).toBe(0);
    await page.getByLabel('amount').fill('14');
    await press(page, 'Review changes');
    await press(page, 'Approve with changes');
    await page.getByRole('link', { name: 'Open the new one' }).click();
    await see(page, '1 of 2 approvals given, 1 missing', 'approval-counted');

    const [{ id }] = (await admin.ok('GET', '/inbox')).items;
    const german = await stage.open(admin, inWorkspace(`/inbox/${id}`), { locale: 'de-DE' });
    await see(german, `Geändert von ${deputy.email}`, 'approval-of-two');
    await press(german, 'Neu zuweisen');
    await field(german, 'Mitglied').selectOption(nameOf(second));
    await inspect(german, 'reassigning');
    await press(german, 'Neu zuweisen');
    await german.waitForURL('/app/inbox');
    await second.ok('POST', `/approvals/${id}`, { decision: 'approve' });
    await admin.until(run, 'completed');
    expect(ordered()).toEqual([{ item: 'Toner', amount: 14 }]);
  });

  test("a notice's link leads through the sign-in to the item, with a decimal and a late decision in German", async () => {
    const admin = await stage.newAdmin();
    const run = await admin.run(await admin.deploy({ steps: [order({ input: { amount: 1.428 } })] }));
    const address = `/inbox/${run.pending[0]?.id}`;
    const page = await stage.open(null, address, { locale: 'de-DE' });
    const signIn = async (given: string) => {
      await field(page, 'E-Mail').fill(admin.email);
      await field(page, 'Passwort').fill(given);
      await press(page, 'Anmelden');
    };
    await signIn('another password');
    await see(page, 'das Passwort ist falsch');
    await signIn(password);
    await page.waitForURL(`/app${address}?workspace=${admin.workspace}`);
    await see(page, '1,428');

    // The page gets no news meanwhile, so it still offers what has been decided elsewhere.
    await page.route('**/api/v1/inbox/*', () => undefined);
    await admin.decide(run, { decision: 'reject' });
    await press(page, 'Freigeben');
    await see(page, 'nicht übernommen');
    await page.unrouteAll();
    await page.reload();
    await see(page, `Abgelehnt von ${admin.email} (Adresse nicht bestätigt)`);
    expect(ordered()).toEqual([]);
  });

  test('a list is filled in on a phone, in a public form and in a question, and an IBAN is edited in its approval', async () => {
    const admin = await stage.newAdmin();
    const iban = 'DE89370400440532013000';
    const items = { name: { type: 'text', label: 'Name' }, amount: { type: 'number', label: 'Amount' } };
    const list = { type: 'list', label: 'Costs', items };
    const key = await admin.deploy({
      trigger: { type: 'public_form', fields: { costs: list, account: { type: 'iban' } } },
      steps: [
        { id: 'more', kind: 'ask', title: 'Further costs?', fields: { further: list }, next: 'order' },
        order({
          input: { account: '{{ account }}', costs: '{{ costs | concat: further }}' },
          allowExternal: true,
        }),
      ],
    });
    const { formUrl } = await admin.ok('GET', `/workflows/${key}/installation`);
    const form = await stage.open(null, formUrl, phone);
    const item = (page: typeof form, number: number) =>
      page.getByRole('group', { name: `Item ${number}`, exact: true });
    await field(item(form, 1), 'Name').fill('Train');
    await field(item(form, 1), 'Amount').fill('1.428');
    await form.getByText('Add an item').first().click();
    await field(item(form, 2), 'Name').fill('Taxi');
    await field(item(form, 2), 'Amount').fill('12,50');
    await field(form, 'Account').fill('iban de89 3704 0044 0532 0130 00');
    await field(form, 'Account').press('Enter');
    await see(form, 'Costs, Item 1, Amount');
    await field(item(form, 1), 'Amount').fill('142,80');
    if (process.env.SCREENSHOTS)
      await form.screenshot({ path: `${process.env.SCREENSHOTS}/list-public.png`, fullPage: true });
    await press(form, 'Send');
    await see(form, 'Thank you');

    const [{ id }] = (await admin.ok('GET', `/runs?workflow=${key}`)).items;
    const page = await stage.open(admin, `/app/runs/${id}`, phone);
    await field(item(page, 1), 'Name').fill('Lunch');
    await press(page, 'Add an item');
    await page.keyboard.type('Hotel');
    await press(page, 'Send answer');
    await item(page, 2).getByText('is required').waitFor();
    await inspect(page, 'list-question');
    await press(page, 'Remove item 1');
    await field(item(page, 1), 'Amount').fill('90');
    await press(page, 'Send answer');
    await see(page, 'Edit values', 'list-approval-phone');
    await page.setViewportSize({ width: 1360, height: 850 });
    await inspect(page, 'list-approval');
    await press(page, 'Edit values');
    await field(page, 'Account').fill(iban.replace('89', '98'));
    await see(page, 'its check sum is wrong');
    await field(page, 'Account').fill('gb29 nwbk 6016 1331 9268 19');
    await press(page, 'Review changes');
    await press(page, /^Approve/);
    await admin.until({ id }, 'completed');
    expect(ordered().at(-1)).toEqual({
      account: 'GB29NWBK60161331926819',
      costs: [
        { name: 'Train', amount: 142.8 },
        { name: 'Taxi', amount: 12.5 },
        { name: 'Hotel', amount: 90 },
      ],
    });
  });

  test('a manager fills in a form on a phone, in German, and its owner signs off with a button', async () => {
    const admin = await stage.newAdmin();
    const manager = await invited(admin);
    const fields = {
      first_day: { type: 'date', label: 'Erster Arbeitstag' },
      laptop: { type: 'choice', label: 'Laptop', options: ['klein', 'groß'] },
      budget: { type: 'number', label: 'Budget', description: 'In Euro, netto' },
      contract: { type: 'file', label: 'Vertrag', required: false },
    };
    const verdict = { type: 'choice', label: 'Shall we order it?', options: ['Order', 'Hold'] };
    const key = await admin.deploy({
      name: 'Onboarding',
      trigger: { type: 'form', fields: { name: { type: 'text', label: 'Name' } } },
      steps: [
        {
          id: 'equipment',
          kind: 'ask',
          to: [manager.email],
          title: 'Ausstattung für {{ name }}',
          show: ['name'],
          fields,
          timeoutSeconds: 259_200,
          next: 'sign_off',
        },
        {
          id: 'sign_off',
          kind: 'ask',
          name: 'Sign off',
          title: 'A laptop for {{ name }}',
          show: ['laptop', 'budget', 'contract'],
          fields: { verdict },
        },
      ],
    });
    const run = await admin.run(key, { name: 'Ada' });
    const form = await stage.open(manager, `/inbox/${run.pending[0]?.id}`, { ...phone, locale: 'de-DE' });
    await field(form, 'Erster Arbeitstag').fill('2027-04-01');
    await field(form, 'Laptop').selectOption('groß');
    await field(form, 'Budget').fill('1.428');
    await form.getByLabel('Vertrag').setInputFiles('LICENSE');
    await see(form, 'LICENSE', 'question-phone');
    await press(form, 'Antwort senden');
    await see(form, '„1.428“ ist nicht eindeutig', 'question-refused');
    await field(form, 'Budget').fill('1.428,50');
    await press(form, 'Antwort senden');
    await see(form, `Beantwortet von ${manager.email}`, 'question-answered');

    const page = await stage.open(admin, `/app/runs/${run.id}`);
    await see(page, 'Shall we order it?', 'question-buttons');
    await page.getByRole('term').filter({ hasText: 'Erster Arbeitstag' }).waitFor();
    await press(page, 'Hold');
    expect((await admin.until(run, 'completed')).fields).toMatchObject({
      budget: { value: 1428.5 },
      contract: { value: { name: 'LICENSE' } },
      verdict: { value: 'Hold' },
    });
  });

  test('follows a run over a reload, through a question, a fixed value, a failure and a retry', async () => {
    const admin = await stage.newAdmin();
    stage.model.script(
      calls('ask_user', { question: 'How many?' }),
      calls('erp__order', { amount: 2 }),
      finishes({}, { supplier: 'Nobody sells it.' }),
    );
    stage.erp.on('/found', (_, count) => ({ status: count === 1 ? 400 : 200 }));
    const tools = [{ tool: 'erp.order', fixed: { item: 'Toner' } }];
    const fills = { supplier: { type: 'text' } };
    const key = await admin.deploy({
      trigger: { type: 'form', fields: { wish: { type: 'text' } } },
      steps: [
        { id: 'buy', kind: 'agent', instruction: 'Buy.', questions: true, tools, fills, next: 'find' },
        { id: 'find', name: 'Find', kind: 'action', tool: 'erp.find' },
      ],
    });
    const { id } = await admin.run(key, { wish: 'Toner' });
    const page = await stage.open(admin, `/app/runs/${id}`);
    await page.getByLabel('Your answer').fill('Two');
    await button(page, 'Send answer').click();
    await button(page, 'Edit values').waitFor();
    await page.reload();
    await see(page, `Answered by ${admin.email}`);
    await button(page, 'Edit values').click();
    expect(await page.getByRole('textbox').count()).toBe(1);
    await button(page, 'Review changes').click();
    await button(page, 'Approve').click();
    await see(page, 'Failed at "Find"');
    await see(page, 'Nobody sells it.');
    await page.getByText('Model turn 3').click();
    await inspect(page, 'run');
    await button(page, 'Retry from this step').click();
    await page.getByRole('status').getByText('Completed').waitFor();
    expect(ordered()).toEqual([{ item: 'Toner', amount: 2 }]);

    await page.getByRole('link', { name: 'Graph' }).click();
    await page.locator('[data-place="1"]').click();
    await page.getByRole('heading', { name: 'Find' }).first().waitFor();
    await inspect(page, 'run-graph');
    await button(page, 'Delete run').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Delete run' }).click();
    await see(page, 'No runs yet');
  });

  test("settles a child's unknown outcome from its supervisor's run, and filters the history", async () => {
    const admin = await stage.newAdmin();
    stage.erp.on('/orders', () => 'drop');
    stage.model.script(
      calls('workflow_shop', { reason: 'It sells toner.', input: {} }),
      says({ content: 'Ordered.' }),
    );
    const child = await admin.deploy({
      name: 'Shop',
      steps: [order({ approval: false, fills: { receipt: '{{ result.id }}' } })],
    });
    const workflows = [{ workflow: child }];
    const run = await admin.run(
      await admin.deploy({
        steps: [{ id: 'route', kind: 'supervisor', goal: 'Route.', workflows, into: 'outcome' }],
      }),
    );
    const page = await stage.open(admin, `/app/runs/${run.id}`, { colorScheme: 'dark' });
    await see(page, 'It sells toner.');
    await button(page, 'Yes, it arrived').click();
    await page.getByLabel('I have looked').check();
    await page.getByLabel('What the other system shows').fill('id: B-17');
    await inspect(page, 'verdict');
    await button(page, 'Go on without sending').click();
    await see(page, 'Ordered.');
    const settled = await admin.rested(run.children[0]!);
    expect([settled.fields.receipt, ordered().length]).toMatchObject([{ value: 'B-17' }, 1]);

    await page.getByRole('link', { name: 'Runs' }).first().click();
    await page.getByLabel('Workflow', { exact: true }).selectOption({ label: 'Shop' });
    await page.getByRole('link', { name: 'Shop #1 Child run You' }).waitFor();
    expect(await page.getByRole('row').count()).toBe(2);
    await inspect(page, 'runs');
  });

  test('a list shows how its items ended, and a supervisor what it has already written', async () => {
    const admin = await stage.newAdmin();
    stage.erp.on('/orders', (_request, count) => (count === 1 ? { status: 422 } : {}));
    const workflow = await admin.deploy({ name: 'Buy', steps: [order({ approval: false })] });
    const again = calls('workflow_buy', { reason: 'It is due.', input: {} });
    stage.model.script(again, again);
    const steps = [
      { id: 'all', kind: 'call', workflow, each: [1, 2, 3], onFailure: 'continue', next: 'more' },
      { id: 'more', kind: 'supervisor', goal: 'Buy toner.', workflows: [{ workflow }] },
    ];
    const run = await admin.run(await admin.deploy({ steps }));
    const page = await stage.open(admin, `/app/runs/${run.id}?workspace=${admin.workspace}`);
    await see(page, 'Completed: 2');
    await see(page, 'had the same input', 'run-repeat');
    await page.getByText('Failed: 1').scrollIntoViewIfNeeded();
    await inspect(page, 'run-items');
  });

  test('branches stand side by side on the timeline and the graph, and a retry goes on with the failed one', async () => {
    const admin = await stage.newAdmin();
    stage.erp.on('/orders', ({ json }) =>
      json?.item === 'Laptop' && ordered().length < 4 ? { status: 422 } : {},
    );
    const item = (id: string, name: string, rest: object = {}) =>
      order({ id, name, input: { item: name }, approval: false, ...rest });
    const steps = [
      {
        id: 'prepare',
        name: 'Prepare',
        kind: 'parallel',
        branches: ['account', 'laptop', 'training'],
        next: 'done',
      },
      item('account', 'Account', { next: 'mailbox' }),
      { id: 'mailbox', name: 'Name the mailbox', kind: 'set', fills: { mailbox: 'new@example.com' } },
      item('laptop', 'Laptop'),
      item('training', 'Training', { approval: true }),
      { id: 'done', name: 'Welcome', kind: 'output', value: 'Ready for {{ mailbox }}' },
    ];
    const run = await admin.run(await admin.deploy({ name: 'Onboarding', steps }));
    const page = await stage.open(admin, `/app/runs/${run.id}`);
    await button(page, /^Approve/).click();
    await see(page, 'Failed at "Prepare"', 'run-branches');
    const boxes = await Promise.all(
      [1, 2, 3].map((n) => page.getByRole('group', { name: `Branch ${n}` }).boundingBox()),
    );
    expect(new Set(boxes.map((box) => box?.y)).size).toBe(1);

    const small = await stage.open(admin, `/app/runs/${run.id}`, { ...phone, locale: 'de-DE' });
    await small.getByRole('group', { name: 'Zweig 2' }).scrollIntoViewIfNeeded();
    await inspect(small, 'run-branches-phone');
    expect(await small.evaluate('document.documentElement.scrollWidth')).toBe(phone.viewport?.width);

    await press(page, 'Retry from this step');
    await see(page, 'Ready for new@example.com');
    expect(
      ordered()
        .map((each) => each?.item)
        .sort(),
    ).toEqual(['Account', 'Laptop', 'Laptop', 'Training']);
    await page.getByRole('link', { name: 'Graph' }).click();
    await see(page, 'When all have ended', 'run-branches-graph');
    expect(await page.locator('path[data-taken="true"]').count()).toBe(9);
  });

  test('tells the definition to those who may read it, and Temporal to operators alone', async () => {
    const steps = [{ id: 'end', kind: 'output', value: 'Done' }];
    const key = await stage.api.deploy({ access: 'workspace', steps });
    const [user, stranger] = await Promise.all([stage.api.newMember(), stage.newAdmin()]);
    await Promise.all([
      user.ok('PUT', `/workflows/${key}/installation`, {}),
      stranger.deploy({ steps }, key),
    ]);
    const contexts = [stage.api, user, stranger].map(async (member) =>
      member.ok('GET', `/runs/${(await member.run(key)).id}/context`),
    );
    const definition = expect.objectContaining({ steps });
    expect(await Promise.all(contexts)).toEqual([
      {
        mayOperate: true,
        definition,
        temporalUrl: expect.stringMatching(
          /^http:.*\/namespaces\/default\/workflows\/run_\w+\/[\da-f-]{36}\/history$/,
        ),
      },
      { mayOperate: true },
      { mayOperate: true, definition },
    ]);
  });
});

describe('a write in doubt, from the link in a mail,', () => {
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

  test('is sent again only through the dialog that warns', async () => {
    const { admin, run } = await inDoubt();
    const wait = String(run.interruption?.id);
    const page = await stage.open(admin, `/runs/${run.id}`, phone);
    await see(page, 'Toner', 'doubt-page');
    await press(page, 'No, it is not there');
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
    await press(page, 'Ja, es ist angekommen');
    await page.getByLabel('Ich habe im anderen System').check();
    await inspect(page, 'doubt-arrived');
    await press(page, 'Ohne Senden fortfahren');
    await see(page, 'Angekommen, laut');

    await see(page, 'es fehlen Werte', 'result-needed');
    await press(page, 'Werte eingeben');
    await field(page, 'lines[0].id').fill(' 0017 ');
    await press(page, 'Fortfahren');
    await see(page, 'Booked as 0017');
    expect(stage.erp.received('/orders')).toHaveLength(1);
  });
});
