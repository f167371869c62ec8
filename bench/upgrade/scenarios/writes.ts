// Runs whose write is in flight, in doubt, put off or refused.
import assert from 'node:assert/strict';
import type { Run } from '../../../schemas/runs/run.ts';
import type { Answer } from '../../../test/support/service.ts';
import { command, order, startSteps, timersMs, type Scenario, type Scene } from '../scenario.ts';

/** Starts a run whose first request to write gets `answer`. Later requests succeed. */
async function troubledWrite({ api, erp, job }: Scene, answer: Answer, tool = 'erp.order'): Promise<Run> {
  erp.answerNext(job, answer);
  const run = await startSteps(api, order(job, { tool }));
  await erp.awaitCalls(job);
  return run;
}

async function cutOffWrite(scene: Scene, tool: string): Promise<Run> {
  await scene.until('last seconds');
  const run = await troubledWrite(scene, 'hold', tool);
  await scene.until('upgraded');
  return run;
}

const busyFor = (seconds: number) => ({ status: 429, headers: { 'retry-after': String(seconds) } });

export const writeScenarios: Record<string, Scenario> = {
  'a write in flight, with a key': {
    orders: 1,
    repeats: 1,
    play: async (scene) => scene.api.until(await cutOffWrite(scene, 'erp.order_with_key'), 'completed'),
  },
  'a write in flight, with a lookup': {
    orders: 1,
    play: async (scene) => scene.api.until(await cutOffWrite(scene, 'erp.order_with_lookup'), 'completed'),
  },
  'a write in flight, with neither': {
    orders: 1,
    async play(scene) {
      const run = await scene.api.until(await cutOffWrite(scene, 'erp.order'), 'interrupted');
      assert.equal(run.interruption?.reason, 'outcome_unknown');
      return command(scene.api, run, 'resume', { outcome: 'done' });
    },
  },
  'a doubt that waits for a person': {
    orders: 1,
    async play(scene) {
      const run = await scene.api.until(await troubledWrite(scene, 'drop'), 'interrupted');
      await scene.until('upgraded');
      assert.deepEqual((await scene.api.rested(run)).interruption?.write, run.interruption?.write);
      return command(scene.api, run, 'resume', { outcome: 'done' });
    },
  },
  'a backoff that ends by itself': {
    orders: 1,
    repeats: 1,
    async play(scene) {
      const { api, erp, job, until } = scene;
      await until('last seconds');
      const run = await api.until(await troubledWrite(scene, busyFor(timersMs / 1000)), 'interrupted');
      await until('upgraded');
      const ended = await api.until(run, 'completed');
      const due = Date.parse(String(run.interruption?.resumesAt));
      assert.ok(
        erp.ordersOf(job).every(({ at }) => at >= due),
        'The backoff was cut short.',
      );
      return ended;
    },
  },
  'a backoff that a person ends': {
    orders: 1,
    repeats: 1,
    async play(scene) {
      const run = await scene.api.until(await troubledWrite(scene, busyFor(600)), 'interrupted');
      await scene.until('upgraded');
      return command(scene.api, run, 'resume');
    },
  },
  'a failed run that is retried afterwards': {
    orders: 2,
    repeats: 1,
    async play({ api, erp, job, until }) {
      const first = order(job, { id: 'first', input: { job, item: 'first' }, next: 'order' });
      const run = await api.rested(await startSteps(api, first, order(job, { approval: true })));
      erp.answerNext(job, { status: 400 });
      assert.equal((await api.decide(run)).status, 'failed');
      await until('upgraded');
      return command(api, run, 'retry');
    },
  },
};
