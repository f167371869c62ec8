import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../test/support/eventually.ts';
import { finishes } from '../../test/support/model.ts';
import { inFlight, rounded } from './load.ts';
import { usageOf } from './processes.ts';
import { newJob, type Stage } from './stage.ts';
import { read, thinking } from './workflows.ts';

const heldRuns = 200;
const settleMs = 5000;

/** A quick run beside 200 that a service or a model holds. The slow service is the quick run's own host. */
export async function besideHeldRuns(stage: Stage) {
  const { api, sink, model } = stage;
  await stage.warmUp();
  const alone = await stage.quickMs();
  async function beside(name: string, definition: object, count: () => number, release: () => void) {
    const key = await api.deploy(definition);
    const runs = await Promise.all(Array.from({ length: heldRuns }, () => api.start(key, { job: newJob() })));
    await eventually(`${name} to hold all runs`, () => count() === heldRuns);
    const ms = await stage.quickMs();
    release();
    for (const run of runs) await api.until(run, 'completed');
    await sleep(settleMs);
    return { 'held by': name, 'alone (ms)': alone, 'beside them (ms)': ms, ratio: rounded(ms / alone, 2) };
  }

  const holding = { trigger: thinking.trigger, steps: [read('hold', 'sink.hold')] };
  const answers: (() => void)[] = [];
  model.script(() => new Promise((resolve) => answers.push(() => resolve(finishes({ word: 'Fine' })))));
  return [
    await beside(
      'a service',
      holding,
      () => sink.held.length,
      () => sink.release(),
    ),
    await beside(
      'a model',
      thinking,
      () => answers.length,
      () => answers.forEach((answer) => answer()),
    ),
  ];
}

/** The memory of the process that holds the API and the worker, and a quick run's time, as waiting runs pile up. */
export async function besideWaitingRuns(stage: Stage) {
  await stage.warmUp();
  const rows = [];
  let waiting = 0;
  for (const target of [0, 1000, 10_000]) {
    const start = () => stage.run('approved', { job: newJob() }, 'waiting');
    waiting += await inFlight(16, (begun) => waiting + begun < target, start);
    await sleep(settleMs);
    const ms = await stage.quickMs();
    const own = usageOf(stage.pids).find(({ pid }) => pid === stage.instance.process.pid);
    rows.push({
      'waiting runs added': waiting,
      'worker (MiB)': Math.round(own?.mebibytes ?? NaN),
      'quick run (ms)': ms,
    });
  }
  return rows;
}
