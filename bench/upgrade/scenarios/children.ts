// Runs that wait for runs which they have called.
import assert from 'node:assert/strict';
import { calls, says } from '../../../test/support/model.ts';
import { asking, order, startSteps, type Scenario } from '../scenario.ts';

export const childScenarios: Record<string, Scenario> = {
  'a child that waits for an approval': {
    orders: 1,
    async play({ api, job, until }) {
      const workflow = await api.deploy({ steps: [order(job, { approval: true })] });
      const run = await asking(api, await startSteps(api, { id: 'one', kind: 'call', workflow }));
      await until('upgraded');
      return api.decide(run);
    },
  },
  'a child with a write in flight': {
    orders: 1,
    repeats: 1,
    async play({ api, erp, job, until }) {
      const workflow = await api.deploy({ steps: [order(job, { tool: 'erp.order_with_key' })] });
      erp.answerNext(job, 'hold');
      await until('last seconds');
      const run = await startSteps(api, { id: 'one', kind: 'call', workflow });
      await erp.awaitCalls(job);
      await until('upgraded');
      return api.until(run, 'completed');
    },
  },
  'a list of children: ended, open and not begun': {
    orders: 4,
    async play({ api, job, until }) {
      const workflow = await api.deploy({
        trigger: { type: 'form', fields: { position: { type: 'number' } } },
        steps: [order(job, { approval: true, input: { job, item: '{{ position }}' } })],
      });
      const input = { position: '{{ item }}' };
      const all = { id: 'all', kind: 'call', workflow, each: [1, 2, 3, 4], input, concurrency: 2 };
      let run = await api.decide(await asking(api, await startSteps(api, all)));
      await until('upgraded');
      run = await api.rested(run);
      while (run.pending.length > 0) run = await api.decide(run);
      assert.equal(run.children.length, 4);
      return run;
    },
  },
  'a supervisor with an open child': {
    orders: 1,
    turns: 2,
    async play({ api, model, job, until }) {
      const workflow = await api.deploy({ steps: [order(job, { approval: true })] }, 'child');
      const choice = calls('workflow_child', { reason: 'It fits.', input: {} });
      model.script(job, choice, says({ content: 'Done.' }));
      const route = { id: 'route', kind: 'supervisor', goal: `Order for ${job}.`, workflows: [{ workflow }] };
      const run = await asking(api, await startSteps(api, route));
      await until('upgraded');
      return api.decide(run);
    },
  },
};
