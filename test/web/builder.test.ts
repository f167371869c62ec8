import { describe, expect, test } from '@jest/globals';
import type { Locator, Page } from 'playwright-core';
import { Stellwerk } from '../../client/index.ts';
import { Draft } from '../../schemas/definitions/publishing.ts';
import { eventually } from '../support/eventually.ts';
import { says } from '../support/model.ts';
import { invited, type Person } from '../teams/people.ts';
import { button, field } from './acts.ts';
import { inspect, useStage } from './stage.ts';

const stage = useStage();

describe('the builder', () => {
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

  async function openBuilder() {
    const admin = await stage.newAdmin();
    await admin.ok('PUT', '/workflows/ordering', ordering);
    return { admin, page: await stage.open(admin, '/app/workflows/ordering/edit') };
  }

  test('lists the problems and warnings of a draft in German, while programs get them in English', async () => {
    const admin = await stage.newAdmin();
    const faulty = `${ordering.replace('Ordered {{ item }}', 'Ordered {{ iten }}')}undoOn: [failed]\nbudgetEur: much\n`;
    await admin.ok('PUT', '/workflows/ordering', faulty);
    const page = await stage.open(admin, '/app/workflows/ordering/edit', { locale: 'de-DE' });
    const findings = page.getByRole('list', { name: 'Probleme und Warnungen' }).getByRole('listitem');
    await findings.first().waitFor();
    expect(await findings.allTextContents()).toEqual([
      expect.stringContaining('Budget je Lauf: muss eine Zahl sein, nicht Text'),
      expect.stringContaining('„iten“ ist kein bekanntes Feld. Meinten Sie „item“?'),
      expect.stringContaining('Rücknahme: nimmt nichts zurück'),
    ]);
    await inspect(page, 'builder-problems-german');
    expect((await draftOf(admin)).problems[1]?.message).toBe(
      '"iten" is an unknown field. Did you mean "item"?',
    );
  });

  test('gives a write an undo and a path for failures, and has runs undone by themselves', async () => {
    const { admin, page } = await openBuilder();
    await page.getByLabel('When a run fails').check();
    await inspect(page, 'builder-undo-on');
    await page
      .getByRole('group', { name: 'Steps' })
      .getByRole('button', { name: /^order/ })
      .click();
    await button(page, 'Add an undo').click();
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /erp.order/ })
      .click();
    await page.getByRole('group', { name: 'Undo' }).getByLabel('item').first().fill('Return {{ result.id }}');
    await page.getByText('Failures and loops').click();
    await page.getByLabel('If it fails').selectOption('next');
    await page.getByLabel('Step after a failure').selectOption('done');
    await inspect(page, 'builder-undo');
    const draft = await eventually('the draft', async () => {
      const found = await draftOf(admin);
      return /onFailure:\s+\{? ?next: done/.test(found.source) && found;
    });
    expect(draft.problems).toEqual([]);
    expect(draft.source).toMatch(/Return \{\{ result.id \}\}[^]*undoOn:/);
  });

  test('edits code, marks its errors, and tries it on a past run', async () => {
    const admin = await stage.newAdmin();
    const source = `trigger: { type: form, fields: { net: { type: number } } }
steps:
  - { id: tax, kind: code, reads: [net], code: 'return { gross: net }', fills: { gross: { type: number } } }
`;
    await admin.run(await admin.deploy(source, 'ordering'), { net: 200 });
    const page = await stage.open(admin, '/app/workflows/ordering/edit');
    await page.getByRole('group', { name: 'Steps' }).getByRole('button', { name: /^tax/ }).click();
    const editor = page.getByRole('textbox', { name: 'JavaScript' });
    const replaceWith = async (code: string) => {
      await editor.press('ControlOrMeta+a');
      await page.keyboard.insertText(code);
    };
    const faulty = page.locator('.cm-faulty');

    await replaceWith('// With tax.\nreturn { gross: * 2 };');
    await page.getByText('syntax error in line 2').first().waitFor();
    expect(await faulty.textContent()).toBe('return { gross: * 2 };');
    await replaceWith('const rate = null;\nreturn { gross: net * rate.full };');
    await button(page, 'Try the code').click();
    await page.getByText('The code failed in line 2').waitFor();
    await inspect(page, 'builder-code-failed');

    await replaceWith('// With tax.\nconsole.log("net is", net);');
    await page.keyboard.type('\nreturn { gross: round(net * 1.19, 2) };');
    await button(page, 'Try the code').click();
    await page.getByText('net is 200').waitFor();
    expect(await page.getByRole('group', { name: 'Try the code' }).textContent()).toContain('238');
    await page.emulateMedia({ colorScheme: 'dark' });
    await inspect(page, 'builder-code-dark');
    await eventually('the draft', async () =>
      (await draftOf(admin)).source?.includes('round(net * 1.19, 2)'),
    );
  });

  test('tries code on the fields as they were before its step, and names one whose value is lost', async () => {
    const admin = await stage.newAdmin();
    const doubling = (id: string, next?: string) => ({
      id,
      kind: 'code',
      reads: ['net'],
      code: 'return { net: net * 2 }',
      fills: { net: { type: 'number' as const } },
      next,
    });
    const steps = [doubling('first', 'second'), doubling('second')];
    const trigger = { type: 'form', fields: { net: { type: 'number' } } };
    const { id: run } = await admin.run(await admin.deploy({ trigger, steps }), { net: 100 });
    const client = new Stellwerk(admin);
    expect(await Promise.all(steps.map((step) => client.tryCode({ step, run })))).toMatchObject([
      { values: { net: 100 }, overwritten: [], fields: { net: { value: 200 } } },
      { values: { net: 400 }, overwritten: ['net'] },
    ]);
    const template = '{{ net | plus: 1 }}';
    const tries = [
      { template, step: 'first' },
      { template },
      { template: '{{ item }}', step: 'first', each: ['{{ net }}'] },
      { template: '{{ gone }}' },
    ];
    expect(await Promise.all(tries.map((each) => client.tryTemplate({ ...each, run })))).toMatchObject([
      { value: 101, unknown: [] },
      { value: 401 },
      { value: 100, unknown: [] },
      { error: '"gone" has no value.', unknown: ['gone'] },
    ]);
  });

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

  test('builds a question whose time limit leads to another step', async () => {
    const { admin, page } = await openBuilder();
    await button(page, 'Add a step after order').click();
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^Ask a person/ })
      .click();
    await button(page, 'Insert a field into Question').click();
    await button(page, 'run.startedBy').click();
    await page.getByRole('button', { name: 'Add a field' }).first().click();
    await field(page, 'Type').selectOption('list');
    await button(page, 'Add a field to each item').click();
    await field(page, 'Type').selectOption('iban');
    await inspect(page, 'builder-question');
    await page.getByText('Time limit', { exact: true }).click();
    await page.getByLabel('If nobody answers in time').selectOption('done');
    await page.getByText('no answer', { exact: true }).waitFor();
    await inspect(page, 'builder-question-timeout');
    await eventually('the saved step', async () => (await draftOf(admin)).source?.includes('onTimeout'));
    expect((await draftOf(admin)).definition).toMatchObject({
      steps: [
        { next: 'ask' },
        {
          title: '{{ run.startedBy }}',
          fields: { field: { type: 'list', items: { name: { type: 'text' }, field: { type: 'iban' } } } },
          onTimeout: 'done',
        },
        {},
      ],
    });
  });

  test('builds branches on the canvas, and tests the draft', async () => {
    const { admin, page } = await openBuilder();
    const add = async (place: string, kind: RegExp) => {
      await button(page, `Add a step after ${place}`).click();
      await page.getByRole('dialog').getByRole('button', { name: kind }).click();
    };
    await add('Trigger', /^In parallel/);
    await inspect(page, 'builder-branches-empty');
    await add('parallel, Branch 1', /^Set fields/);
    await add('parallel, Branch 2', /^Set fields/);
    await add('set_2', /^Set fields/);
    expect(await page.getByLabel('Next step').locator('option').first().textContent()).toBe(
      'End of the branch',
    );
    await button(page, /^parallel In parallel/).click();
    await saved(page);
    await inspect(page, 'builder-branches');
    expect((await draftOf(admin)).source).toMatch(/branches:\W+set\W+set_2\W+next: order/);

    await button(page, 'Test').click();
    await page.getByRole('dialog').getByLabel('Item').fill('Toner');
    await button(page, 'Start the test').click();
    await button(page, /^set_3 .*Completed/).waitFor();
    await button(page, /^order .*Waiting/).waitFor();
  });

  test('builds a wait for an event whose timeout leads to another step', async () => {
    const { admin, page } = await openBuilder();
    await button(page, 'Add a step after order').click();
    await page.getByRole('dialog').getByRole('button', { name: /^Wait/ }).click();
    await field(page, 'Wait').selectOption('event');
    await field(page, 'Name of the event').fill('delivery');
    await field(page, 'Key').fill('{{ item }}');
    await field(page, 'Field for its data').fill('delivery');
    await page.keyboard.press('Enter');
    await field(page, 'If it does not come in time').selectOption('order');
    await page.getByText('on timeout', { exact: true }).waitFor();
    await inspect(page, 'builder-event');
    await eventually('the saved step', async () => (await draftOf(admin)).source?.includes('onTimeout'));
    const wait = {
      event: 'delivery',
      key: '{{ item }}',
      into: 'delivery',
      seconds: 3600,
      onTimeout: 'order',
    };
    expect(await draftOf(admin)).toMatchObject({ problems: [], definition: { steps: [{}, wait, {}] } });

    await field(page, 'Wait').selectOption('seconds');
    await eventually('the plain wait', async () => !/event|onTimeout/.test((await draftOf(admin)).source!));
    expect((await draftOf(admin)).problems).toEqual([]);
  });

  test('previews and completes templates, and rehearses a draft in which a rename is no change', async () => {
    const admin = await stage.newAdmin();
    await admin.deploy(ordering, 'ordering');
    await admin.decide(await admin.run('ordering', { item: 'Toner' }));
    const page = await stage.open(admin, '/app/workflows/ordering/edit');
    const select = (name: RegExp) =>
      page.getByRole('group', { name: 'Steps' }).getByRole('button', { name }).click();
    await select(/^Trigger/);
    await field(page, 'Field name').fill('article');
    await select(/^order/);
    await field(page, 'Id').fill('buy');
    await field(page, 'item').fill('');
    await page.keyboard.type('{{');
    await page.getByRole('option', { name: 'article', selected: true }).waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await page.keyboard.type('.nu');
    await page.keyboard.press('Enter');
    await page.getByText('Run #1: 1').waitFor();
    await button(page, 'Add a field').click();
    await field(page, 'Value of field').fill('{{ result.');
    await page.getByRole('listbox').getByRole('option', { name: 'id', exact: true }).waitFor();
    await inspect(page, 'builder-completion');
    await field(page, 'Value of field').fill('{{ input.item }}');
    await page.getByText('Run #1: Toner').waitFor();
    await page.emulateMedia({ colorScheme: 'dark' });
    await field(page, 'item').fill('{{ article | ');
    await page.getByRole('option', { name: 'abs' }).waitFor();
    await inspect(page, 'builder-completion-dark');
    await page.keyboard.type('upc');
    await page.keyboard.press('Enter');
    await page.getByText('Run #1: TONER').waitFor();
    await button(page, 'Remove field').click();
    await button(page, 'Copy the step').click();
    await button(page, /^buy_2/).waitFor();
    await button(page, 'Undo').click();
    await select(/^buy/);
    await button(page, 'Publish').click();
    await button(page, 'Rehearse').click();
    await page
      .getByText(
        '0 the same, 1 changed, 0 incomplete. Renamed, which is no change: order → buy, item → article.',
      )
      .waitFor();
    expect(await page.getByRole('dialog').getByRole('cell').allTextContents()).toEqual([
      'item',
      'Toner',
      'TONER',
    ]);
    await inspect(page, 'rehearsal');
  });

  test("warns before a called workflow is deleted, and keeps its runs apart from those of its key's next workflow", async () => {
    const admin = await stage.newAdmin();
    const simple = { trigger: { type: 'manual' }, steps: [{ id: 'done', kind: 'output', value: 1 }] };
    const old = await admin.run(await admin.deploy(simple, 'booking'), {});
    const calling = { ...simple, name: 'Batch', steps: [{ id: 'book', kind: 'call', workflow: 'booking' }] };
    await admin.deploy(calling, 'batch');
    await admin.ok('PUT', '/workflows/batch', { ...simple, name: 'Batch' });
    await admin.ok('PUT', '/workflows/planned', { ...calling, name: 'Planned' });
    await admin.ok('PUT', '/workflows/other', { ...simple, name: 'No booking' });
    await admin.ok('PUT', '/agents/clerk', { name: 'Clerk', instruction: 'Help.', workflows: ['booking'] });
    await admin.ok('PUT', '/agents/guide', { name: 'Guide', instruction: 'Explain booking.' });
    const page = await stage.open(admin, '/app/workflows/booking');
    await button(page, 'Delete').click();
    await page.getByText('Other workflows call it: Batch and Planned.').waitFor();
    await page.getByText('These agents can then no longer start it: Clerk.').waitFor();
    await inspect(page, 'workflow-callers');
    await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
    await page.waitForURL('/app/workflows');

    const listed = async () => (await admin.ok('GET', '/runs?workflow=booking')).items;
    expect(await listed()).toMatchObject([{ id: old.id }]);
    const { id } = await admin.run(await admin.deploy(simple, 'booking'), {});
    expect(await listed()).toMatchObject([{ id }]);
    expect(await admin.ok('POST', '/workflows/booking/rehearsals', {})).toMatchObject({ total: 1 });
    expect(await admin.ok('GET', '/workflows/booking/insights')).toMatchObject({ total: 1 });
    expect(await admin.ok('GET', `/runs/${old.id}`)).toMatchObject({ ofFormerWorkflow: true });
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

describe('describing a workflow', () => {
  const writes = (rest: string) =>
    says({
      content: `\`\`\`yaml\nname: Orders\ntrigger: { type: manual }\nsteps: [{ id: order, kind: action, tool: erp.order${rest} }]\n\`\`\`\nIt orders.`,
    });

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

describe('the forms of the builder', () => {
  type Area = Page | Locator;

  const input = (area: Area, label: string) => area.getByLabel(label, { exact: true });
  const press = (area: Area, name: string | RegExp) =>
    area.getByRole('button', { name, exact: true }).click();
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

  async function edit(admin: Person, definition: object) {
    await admin.ok('PUT', '/workflows/ordering', definition);
    const page = await stage.open(admin, '/app/workflows/ordering/edit');
    const saved = async () => {
      await page.getByText('Saved', { exact: true }).waitFor();
      return admin.ok('GET', '/workflows/ordering');
    };
    return { page, panel: page.getByRole('complementary', { name: 'Details' }), saved };
  }

  test('make an approval need two people, never the starter, with locked values and an escalation', async () => {
    const admin = await stage.newAdmin();
    const steps = [{ id: 'order', kind: 'action', tool: 'erp.order', input: { amount: 1 } }];
    const { page, panel, saved } = await edit(admin, { trigger, steps });
    await select(page, /^order/);
    await panel.getByText('Who approves, and when').click();
    await input(panel, 'What is being decided').fill('Order');
    await input(panel, 'How many must approve').fill('2');
    await panel.getByText('needs 2 different people').waitFor();
    await input(panel, 'Approvers').selectOption('From the field item');
    await input(panel, 'Never decided by').selectOption('Whoever started the run');
    await input(panel, 'Lock the values').check();
    await input(panel, 'Approvers may still change').selectOption('item');
    await press(panel, 'Escalate…');
    await input(panel, 'Escalate to').selectOption(admin.email);
    await inspect(page, 'approval-form');
    expect((await saved()).definition.steps[0].approval).toEqual({
      title: 'Order',
      count: 2,
      approvers: ['{{ item }}'],
      exclude: ['{{ run.startedBy }}'],
      editable: ['item'],
      escalate: { afterSeconds: 259_200, to: [admin.email] },
    });
  });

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
    await input(panel, 'If rejected or expired').selectOption('A new step…');
    await press(page.getByRole('dialog'), /^Output/);
    expect((await saved()).definition.steps[1].approval.onReject).toBe('output');
    await press(page, 'Delete the step');
    await select(page, /^order/);
    await panel.getByText('Who approves, and when').click();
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
    await page.getByText("The form's fields will be removed.").waitFor();
    await press(page.getByRole('dialog'), 'Change');
    await input(panel, 'Runs').selectOption('week');
    await input(panel, 'Weekday').selectOption('Friday');
    const times = await input(panel, 'Next times').getByRole('listitem').allTextContents();
    expect(times).toEqual(Array(5).fill(expect.stringMatching(/^Fri.*08:00 UTC$/)));
    await inspect(page, 'schedule-form');
    await input(panel, 'Time zone').selectOption('Europe/Berlin');
    await press(page, 'Settings and sharing');
    const zone = input(panel, 'Time zone').locator('option:checked');
    await zone.getByText('As the schedule (Europe/Berlin)').waitFor({ state: 'attached' });
    await input(panel, 'Title of each run').fill('Paper of {{ scheduled_at }}');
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
    expect([problems, definition.title, definition.trigger]).toEqual([
      [],
      'Paper of {{ scheduled_at }}',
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
