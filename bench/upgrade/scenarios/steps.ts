// Runs that stand before, between or in their steps, or wait for an approval.
import assert from 'node:assert/strict';
import { eventually } from '../../../test/support/eventually.ts';
import { asking, order, startSteps, timersMs, type Scenario } from '../scenario.ts';

export const stepScenarios: Record<string, Scenario> = {
  'a queued run': {
    orders: 1,
    async play({ api, job, until }) {
      const workflow = await api.deploy({ steps: [order(job)] });
      await until('Temporal frozen');
      const run = await api.start(workflow);
      assert.equal(run.status, 'queued');
      await until('upgraded');
      return api.rested(run);
    },
  },
  'the middle of a row of short steps': {
    orders: 2,
    async play({ api, erp, job, until }) {
      await until('last seconds');
      const run = await startSteps(
        api,
        order(job, { id: 'first', input: { job, item: 'first' }, next: 'note' }),
        { id: 'note', kind: 'set', fills: { wanted: '{{ 2 }}' }, next: 'look' },
        order(job, { id: 'look', tool: 'erp.stock', fills: { count: '{{ result.count }}' }, next: 'order' }),
        order(job, { next: 'done' }),
        { id: 'done', kind: 'output', value: '{{ wanted }} of {{ count }}' },
      );
      await erp.awaitCalls(job, 2);
      await until('upgraded');
      const ended = await api.rested(run);
      assert.equal(ended.output, '2 of 3');
      assert.equal(ended.steps.map(({ id }) => id).join(), 'first,note,look,order,done');
      return ended;
    },
  },
  'a wait step': {
    orders: 1,
    async play({ api, erp, job, until }) {
      await until('last seconds');
      const pause = { id: 'pause', kind: 'wait', seconds: timersMs / 1000, next: 'order' };
      const run = await startSteps(api, pause, order(job));
      const due = await eventually('the wait', async () => (await api.until(run, 'running')).steps[0]?.until);
      await until('upgraded');
      const ended = await api.until(run, 'completed');
      assert.ok(
        erp.ordersOf(job).every(({ at }) => at >= Date.parse(due)),
        'The wait was cut short.',
      );
      return ended;
    },
  },
  'an approval': {
    orders: 1,
    async play({ api, erp, job, until }) {
      const run = await asking(api, await startSteps(api, order(job, { approval: true })));
      await until('upgraded');
      // The new build may add keys to the approval, and must leave the others as they were.
      const { pending } = await api.rested(run);
      assert.deepEqual(pending, [{ ...pending[0], ...run.pending[0] }]);
      assert.deepEqual(erp.ordersOf(job), []);
      return api.decide(run);
    },
  },
  'an approval that is given before its deadline': {
    orders: 1,
    async play({ api, job, until }) {
      const run = await asking(
        api,
        await startSteps(api, order(job, { approval: { timeoutSeconds: 3600 } })),
      );
      await until('upgraded');
      return api.decide(run);
    },
  },
  'an approval whose deadline passes': {
    orders: 0,
    async play({ api, job, until }) {
      await until('last seconds');
      const approval = { timeoutSeconds: timersMs / 1000, onReject: 'late' };
      const late = { id: 'late', kind: 'output', value: '{{ rejection.expired }}' };
      const run = await asking(api, await startSteps(api, order(job, { approval }), late));
      await until('upgraded');
      const ended = await api.until(run, 'completed');
      assert.equal(ended.output, true);
      assert.ok(String(ended.endedAt) >= String(run.pending[0]?.expiresAt), 'It expired too early.');
      return ended;
    },
  },
  'an approval that is decided but not yet taken': {
    orders: 1,
    async play({ api, erp, job, until }) {
      const run = await asking(api, await startSteps(api, order(job, { approval: true })));
      await until('Temporal frozen');
      const decision = { decision: 'approve', input: { item: 'edited' } };
      await api.ok('POST', `/approvals/${String(run.pending[0]?.id)}`, decision);
      await until('upgraded');
      const ended = await api.rested(run);
      assert.equal(erp.ordersOf(job)[0]?.item, 'edited');
      return ended;
    },
  },
  "a draft's test run": {
    orders: 1,
    async play({ api, job, until }) {
      const draft = { trigger: { type: 'manual' }, steps: [order(job, { approval: true })] };
      await api.ok('PUT', `/workflows/${job}`, draft);
      const started = (await api.ok('POST', `/workflows/${job}/runs`, { draft: true })) as { id: string };
      const run = await asking(api, started);
      await until('upgraded');
      return api.decide(run);
    },
  },
};
