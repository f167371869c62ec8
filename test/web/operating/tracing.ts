import { expect, test } from '@jest/globals';
import type { AuditEntry } from '../../../schemas/workspaces/audit.ts';
import { eventually } from '../../support/eventually.ts';
import { finishes } from '../../support/model.ts';
import { invited } from '../../teams/people.ts';
import { field, follow, press, see } from '../acts.ts';
import type { Stage } from '../stage.ts';
import { cli } from './cli.ts';
import { order } from './colleague.ts';

export function tracingTests(stage: Stage): void {
  test('of three lines to one step, the graph marks the rule that has matched', async () => {
    const admin = await stage.newAdmin();
    const rules = [1000, 100].map((value) => ({ field: 'amount', op: 'gt', value, next: 'end' }));
    const steps = [
      { id: 'note', kind: 'set', fills: { amount: 500 }, next: 'route' },
      { id: 'route', kind: 'condition', rules, otherwise: 'end' },
      { id: 'end', kind: 'output', value: 'Done' },
    ];
    const run = await admin.run(await admin.deploy({ steps }));
    expect(run.steps.map(({ exit }) => exit)).toEqual([undefined, 'rules.1', undefined]);
    const page = await stage.open(admin, `/app/runs/${run.id}/graph`);
    await see(page, 'otherwise', 'graph-of-two-rules');
    // From the trigger, from the first step, and the rule.
    expect(await page.locator('svg [data-taken="true"]').count()).toBe(3);
  });

  test("each attempt has its own time and events, and what an operator does to another's run is audited", async () => {
    const admin = await stage.newAdmin();
    const operator = await invited(admin);
    stage.erp.on('/orders', (_request, count) => ({ status: 400, body: { error: `Refusal ${count}` } }));
    const key = await admin.deploy({ name: 'Orders', steps: [order(true, { input: { item: 'Paper' } })] });
    await admin.ok('PUT', `/workflows/${key}/installation`, { operators: [operator.email] });
    const [run, other] = [await admin.run(key), await admin.run(key)];
    await admin.ok('POST', `/approvals/${run.pending[0]!.id}`, { decision: 'approve' });
    await admin.until(run, 'failed');
    for (const member of [admin, operator]) {
      await member.ok('POST', `/runs/${run.id}/retry`);
      await admin.until(run, 'failed');
    }
    await operator.ok('POST', '/runs/bulk', { action: 'discard', ids: [run.id] });
    await operator.ok('POST', `/runs/${other.id}/cancel`);
    // Neither of these changes anything.
    await operator.ok('POST', `/runs/${other.id}/cancel`);
    await operator.ok('POST', '/runs/bulk', { action: 'retry', ids: [other.id] });

    const log: AuditEntry[] = (await admin.ok('GET', '/audit?action=run.*')).items.reverse();
    const byOperator = { actor: operator.email, details: { workflow: key, owner: admin.id } };
    expect(log).toMatchObject([
      { action: 'run.retried', subject: run.id, ...byOperator },
      { action: 'run.discarded', subject: run.id, ...byOperator },
      { action: 'run.cancelled', subject: other.id, ...byOperator },
    ]);

    const { steps } = await admin.until(run, 'cancelled');
    const times = steps.flatMap(({ startedAt, endedAt }) => [startedAt, endedAt]);
    expect([times.length, times]).toEqual([6, times.toSorted()]);
    const page = await stage.open(admin, `/app/runs/${run.id}`);
    await see(page, `Approved by ${admin.email}`, 'timeline-of-retries');
    await see(page, `Cancelled by ${operator.email}`);
    const attempts = page.getByRole('region', { name: 'Timeline' }).locator('li[data-tone]');
    const texts = await attempts.allInnerTexts();
    expect(
      texts.map((text) => ['Approved', 'Refused', 'Retried'].filter((word) => text.includes(word))),
    ).toEqual([
      ['Approved', 'Refused'],
      ['Refused', 'Retried'],
      ['Refused', 'Retried'],
    ]);
  });

  test("without credit nothing is called resumed, the admin is told, and a top-up resumes a colleague's run", async () => {
    const admin = await stage.newAdmin();
    const colleague = await invited(admin, 'admin');
    const models = [{ name: 'paid', price: { inputEur: 0, outputEur: 10_000 }, maxOutputTokens: 20 }];
    stage.erp.on('/own/chat/completions', () => finishes({}));
    await admin.ok('PUT', '/providers/own', { baseUrl: `${stage.erp.url}/own`, tier: 'sovereign', models });
    await admin.ok('PUT', '/credit', { balanceEur: 0 });
    await admin.ok('PUT', '/notifications', { webhookUrl: `${stage.erp.url}/notices` });
    const thinking = { steps: [{ id: 'think', kind: 'agent', instruction: 'Think.' }] };
    const run = await colleague.run(await colleague.deploy(thinking));

    const stopped = await stage.open(colleague, `/app/runs/${run.id}`, { locale: 'de-DE' });
    await see(stopped, 'Das Guthaben des Arbeitsbereichs ist aufgebraucht');
    await press(stopped, 'Fortsetzen');
    await see(stopped, 'Der Lauf bleibt unterbrochen', 'resume-without-credit');

    const notice = await eventually('the admin to be told', () =>
      stage.erp.received('/notices').find(({ json }) => json?.run === run.id),
    );
    expect(notice.json?.text).toContain('balance is used up');
    const page = await stage.open(admin, String(notice.json?.url));
    await press(page, 'Top up');
    await field(page, 'Amount in euros').fill('5');
    await see(page, 'Resume all runs', 'top-up');
    await press(page, 'Save');
    await see(page, 'Runs that were resumed: 1');
    await colleague.until(run, 'completed');
    expect((await admin.ok('GET', '/audit?action=run.resumed')).items).toMatchObject([{ subject: run.id }]);

    // Likewise a higher monthly limit, which leaves other members' runs alone.
    const { id: adminId } = await admin.ok('GET', '/me');
    const setLimit = (id: string, monthlyLimitEur: number, resume = false) =>
      admin.ok('PUT', `/members/${id}`, { monthlyLimitEur, resume });
    for (const id of [adminId, colleague.id]) await setLimit(id, 0);
    const [limited, other] = await Promise.all([
      colleague.run(run.workflow),
      admin.run(await admin.deploy(thinking)),
    ]);
    await setLimit(adminId, 5);
    const { name, resumed } = await setLimit(colleague.id, 0.01, true);
    expect(resumed).toBe(0);
    await follow(page, 'Members');
    await press(page, `Edit ${name}`);
    await field(page, 'Monthly limit in euros').fill('5');
    await see(page, 'Resume the runs that have stopped at this limit', 'raise-limit');
    await press(page, 'Save');
    await see(page, 'Runs that were resumed: 1');
    await colleague.until(limited, 'completed');
    expect((await admin.ok('GET', `/runs/${other.id}`)).status).toBe('interrupted');
  });

  test('deleting an integration warns of the workflows and agents that use it', async () => {
    const admin = await stage.newAdmin();
    const colleague = await invited(admin, 'admin');
    await admin.deploy({ name: 'Orders', steps: [order(true, { input: { item: 'Paper' } })] });
    await admin.deploy({ name: 'No erp', steps: [{ id: 'done', kind: 'output', value: 1 }] });
    const buyer = { name: 'Buyer', instruction: 'Buy.', tools: [{ tool: 'erp.order' }] };
    await admin.ok('PUT', '/agents/buyer', buyer);
    await colleague.ok('PUT', '/agents/private', buyer);
    const page = await stage.open(admin, '/app/tools/integrations/erp');
    await press(page, 'Delete: erp');
    await see(page, 'These workflows use its tools: Orders.');
    await see(page, 'These agents use its tools: Buyer and 1 that you cannot see.', 'integration-callers');
  });

  test('a member finds their files, and deletes one that no run holds', async () => {
    const admin = await stage.newAdmin();
    const upload = (name: string) => {
      const body = new FormData();
      body.append('file', new Blob(['a,b']), name);
      return admin.ok('POST', '/files', body);
    };
    const [held] = [await upload('held.csv'), await upload('spare.csv')];
    const trigger = { type: 'form', fields: { list: { type: 'file' } } };
    await admin.run(await admin.deploy({ trigger, steps: [{ id: 'done', kind: 'output', value: 1 }] }), {
      list: held.id,
    });
    const page = await stage.open(admin, '/app/workspace/files');
    await see(page, 'Held by a run', 'files');
    expect((await cli(admin, 'files')).out).toMatch(/held.csv +3 +a run\n.*spare.csv +3 +nothing/);
    await press(page, 'Delete: spare.csv');
    await press(page.getByRole('dialog'), 'Delete');
    await page.getByRole('link', { name: 'spare.csv' }).waitFor({ state: 'detached' });
    expect((await admin.ok('GET', '/files')).items).toMatchObject([{ name: 'held.csv', inUse: true }]);
  });

  test('the audit log names a removed member, a run by its workflow and number, and why it was rejected', async () => {
    const admin = await stage.newAdmin();
    const colleague = await invited(admin, 'admin');
    const { name } = (await admin.ok('GET', `/members/${colleague.id}`)) as { name: string };
    const run = await colleague.run(
      await colleague.deploy({
        name: 'Orders',
        access: 'workspace',
        steps: [order(true, { input: { item: 'Paper' } })],
      }),
    );
    await colleague.ok('POST', `/approvals/${run.pending[0]!.id}`, {
      decision: 'reject',
      comment: 'Too dear',
    });
    await admin.ok('DELETE', `/members/${colleague.id}`);
    expect((await admin.ok('GET', `/audit?member=${colleague.email}&action=approval.*`)).items).toMatchObject(
      [{ details: { comment: 'Too dear' }, names: { [colleague.id]: name } }],
    );

    const page = await stage.open(admin, '/app/workspace/audit');
    await press(page.getByRole('row').filter({ hasText: 'Orders #1' }), 'Details');
    await see(page, 'Too dear', 'audit-of-removed-member');
    expect(await page.locator('body').innerText()).not.toContain('mem_');
  });
}
