// Work that is no open run: triggers, rehearsals and notices.
import assert from 'node:assert/strict';
import type { Rehearsal } from '../../../schemas/rehearsals/rehearsal.ts';
import type { Run } from '../../../schemas/runs/run.ts';
import type { Client } from '../../../test/support/client.ts';
import { connectByKey, polled } from '../../../test/support/connections.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { finishes } from '../../../test/support/model.ts';
import { deployAt, post, runsOf } from '../../../test/triggers/support.ts';
import { asking, command, order, startSteps, type Scenario, type Scene } from '../scenario.ts';

/** A member whose notices go to a webhook, which refuses them until `open` is called. */
async function noticedMember({ api, erp, job }: Scene) {
  const member: Client = await api.newMember('admin');
  const path = `/notices/${job}`;
  const delivered: unknown[] = [];
  erp.service.on(path, () => ({ status: 503 }));
  await member.ok('PUT', '/notifications', { webhookUrl: erp.service.url + path });
  const open = () =>
    erp.service.on(path, ({ json }) => {
      delivered.push(json?.run);
      return {};
    });
  return { member, delivered, open, wasTried: () => erp.service.received(path).length > 0 };
}

export const backgroundScenarios: Record<string, Scenario> = {
  'a schedule': {
    orders: 0,
    async play({ api, temporal, until }) {
      const steps = [{ id: 'done', kind: 'output', value: '{{ scheduled_at }}' }];
      const workflow = await api.deploy({ trigger: { type: 'schedule', cron: '* * * * *' }, steps });
      await eventually("Temporal's schedule", () => temporal.hasScheduleOf(workflow));
      await until('upgraded');
      // A time that was missed can be caught up without a schedule. Only a later one shows that it fires.
      const upgradedAt = new Date().toISOString();
      const timeOf = ({ input }: Run) => input?.scheduled_at as string;
      const fired = async () => (await runsOf(api, workflow)).find((run) => timeOf(run) > upgradedAt);
      const run = await api.rested(await eventually('the next time', fired, 90_000));
      const times = (await runsOf(api, workflow)).map(timeOf);
      assert.deepEqual(times, [...new Set(times)]);
      return run;
    },
  },
  'a polling trigger': {
    orders: 3,
    async play({ api, erp, pipedrive, job, until }) {
      const apiToken = 'a-token-of-the-sales-team';
      pipedrive.apiTokens.set(apiToken, 'sales@example.com');
      await connectByKey(api, 'pipedrive', { apiToken });
      const workflow = await api.deploy({
        trigger: { type: 'integration', event: 'pipedrive.deal_changed' },
        steps: [order(job, { input: { job, item: '{{ event.title }}' } })],
      });
      await polled(api, workflow);
      pipedrive.add('deals', { title: 'Before' });
      await erp.awaitCalls(job);
      await until('Temporal frozen');
      pipedrive.add('deals', { title: 'Meanwhile' });
      await until('upgraded');
      await erp.awaitCalls(job, 2);
      pipedrive.add('deals', { title: 'Afterwards' });
      await erp.awaitCalls(job, 3);
      const runs = await Promise.all((await runsOf(api, workflow)).map((run) => api.rested(run)));
      return runs.find(({ status }) => status !== 'completed') ?? { status: 'completed' };
    },
  },
  'a webhook that is delivered again': {
    orders: 1,
    async play({ api, job, until }) {
      const { url } = await deployAt(api, { trigger: { type: 'webhook' }, steps: [order(job)] });
      const deliver = async () => (await post(url, {}, { 'Idempotency-Key': job })).body as { id: string };
      await until('Temporal frozen');
      const accepted = await deliver();
      await until('upgraded');
      assert.deepEqual(await deliver(), accepted);
      return api.rested(accepted);
    },
  },
  'a rehearsal under way': {
    orders: 0,
    turns: 3,
    async play({ api, model, job, until }) {
      model.script(job, finishes({ word: 'Yes' }), 'hold', finishes({ word: 'No' }));
      const saying = (instruction: string) => ({
        trigger: { type: 'manual' },
        steps: [{ id: 'work', kind: 'agent', instruction, fills: { word: { type: 'text' } } }],
      });
      const workflow = await api.deploy(saying(`Agree to ${job}.`));
      await api.run(workflow);
      await api.ok('PUT', `/workflows/${workflow}`, saying(`Object to ${job}.`));
      await until('last seconds');
      const { id } = (await api.ok('POST', `/workflows/${workflow}/rehearsals`, {})) as Rehearsal;
      await eventually('the rehearsal to ask the model', () => model.callsOf(job).length === 2, 10_000);
      await until('upgraded');
      const { status, items } = (await api.ok('GET', `/rehearsals/${id}?wait=60`)) as Rehearsal;
      assert.equal(items.map(({ verdict }) => verdict).join(), 'changed');
      return { status };
    },
  },
  'a notice that its receiver has refused': {
    orders: 1,
    async play(scene) {
      const { member, delivered, open, wasTried } = await noticedMember(scene);
      await scene.until('last seconds');
      const run = await asking(member, await startSteps(member, order(scene.job, { approval: true })));
      await eventually('the first try', wasTried, 10_000);
      await scene.until('upgraded');
      open();
      await eventually('the notice', () => delivered.length);
      const ended = await member.decide(run);
      assert.deepEqual(delivered, [run.id]);
      return ended;
    },
  },
  'a notice that is due but was never tried': {
    orders: 1,
    async play(scene) {
      const { erp, job, until } = scene;
      const { member, delivered, open, wasTried } = await noticedMember(scene);
      const breakConnection = erp.answerNextLater(job, 'drop');
      await until('last seconds');
      const run = await startSteps(member, order(job));
      await erp.awaitCalls(job);
      await until('Temporal frozen');
      breakConnection();
      await member.until(run, 'interrupted', 10_000);
      assert.ok(!wasTried(), 'The earlier release has sent it.');
      open();
      await until('upgraded');
      await eventually('the notice', () => delivered.length);
      const ended = await command(member, run, 'resume', { outcome: 'done' });
      assert.deepEqual(delivered, [run.id]);
      return ended;
    },
  },
};
