// How soon runs move again after `kill -9` of their only worker, and whether any write happens twice.
import { availableParallelism, cpus } from 'node:os';
import { runBounded } from '../test/chaos/bounded.ts';
import { startCluster, type Cluster } from '../test/chaos/cluster.ts';
import { jobNameIn } from '../test/chaos/jobs.ts';
import { Ledger } from '../test/chaos/ledger.ts';
import { eventually } from '../test/support/eventually.ts';
import { finishes, ScriptedModel } from '../test/support/model.ts';
import { Service } from '../test/support/service.ts';

const runCount = 50;
const targetSeconds = 15;
const limitMs = 5 * 60_000;
/** The default, with which a write may run as a local activity. */
const toolTimeoutSeconds = 30;

const trigger = { type: 'form', fields: { job: { type: 'text' } } };
const write = {
  id: 'write',
  kind: 'action',
  tool: 'ledger.add_header',
  input: { ref: '{{ job }}', amount: 1 },
  approval: false,
};
const think = {
  id: 'think',
  kind: 'agent',
  instruction: 'Say a word about the job.',
  reads: ['job'],
  fills: { word: { type: 'text' } },
  next: 'write',
};

/** Holds each job's first request for good. A run has moved when its second one comes. */
class Gate {
  readonly held = new Set<string>();
  readonly movedAt = new Map<string, number>();

  holds(job: string): boolean {
    if (!this.held.has(job)) {
      this.held.add(job);
      return true;
    }
    if (!this.movedAt.has(job)) this.movedAt.set(job, Date.now());
    return false;
  }
}

interface Scenario {
  title: string;
  steps: object[];
  gate: Gate;
  jobs: string[];
}

async function measure({ client, workers }: Cluster, ledger: Ledger, { title, steps, gate, jobs }: Scenario) {
  const key = await client.deploy({ trigger, steps });
  const runs = await Promise.all(jobs.map((job) => client.start(key, { job })));
  await eventually(`all runs to be ${title}`, () => gate.held.size === jobs.length);
  if (gate.movedAt.size > 0) throw new Error('A request was repeated before the worker was killed.');

  const killedAt = Date.now();
  await Promise.all(workers.map((worker) => worker.killAndRestart()));
  const readyAt = Date.now();
  // Watched from outside first, so that polling the API does not slow down what is measured.
  await eventually('all runs to move', () => gate.movedAt.size === jobs.length, 2 * 60_000);
  const ended = await Promise.all(runs.map((run) => client.until(run, 'completed')));

  const sinceReady = (time: number) => Math.round((time - readyAt) / 100) / 10;
  const writeCounts = jobs.map((job) => ledger.effectsOf(job).length);
  return {
    'restart (s)': -sinceReady(killedAt),
    'first moves (s)': sinceReady(Math.min(...gate.movedAt.values())),
    'last moves (s)': sinceReady(Math.max(...gate.movedAt.values())),
    'last ends (s)': sinceReady(Math.max(...ended.map(({ endedAt }) => Date.parse(endedAt ?? '')))),
    missing: writeCounts.filter((count) => count === 0).length,
    duplicates: writeCounts.reduce((sum, count) => sum + Math.max(count - 1, 0), 0),
  };
}

function scenario(title: string, steps: object[], firstJob: number): Scenario {
  const jobs = Array.from({ length: runCount }, (_, index) => `job-${firstJob + index}`);
  return { title, steps, gate: new Gate(), jobs };
}

await runBounded(limitMs, async (lifetime) => {
  const writing = scenario('in mid-write', [write], 1);
  const thinking = scenario('in a model call', [think, write], runCount + 1);

  const service = await Service.start();
  const ledger = new Ledger(service, (job) => ({
    treatment: writing.jobs.includes(job) && writing.gate.holds(job) ? 'stored, reply held' : 'answered',
    latencyMs: 0,
  }));
  const model = new ScriptedModel(await Service.start());
  model.script(({ messages }) =>
    thinking.gate.holds(jobNameIn(JSON.stringify(messages)) ?? '') ? 'hold' : finishes({ word: 'Fine' }),
  );
  const cluster = await startCluster(lifetime, 1, {
    STELLWERK_ALLOW_HOSTS: service.host,
    ...model.environment,
  });
  await cluster.client.ok('PUT', '/integrations/ledger', ledger.integration(toolTimeoutSeconds));

  const results = new Map<string, Awaited<ReturnType<typeof measure>>>();
  for (const each of [writing, thinking]) results.set(each.title, await measure(cluster, ledger, each));

  console.log(
    `${runCount} runs, kill -9 of the worker. Moves and ends count from the new worker being ready.`,
  );
  console.log(
    `Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model ?? 'unknown CPU'}`,
  );
  console.table(Object.fromEntries(results));
  const passed = [...results.values()].every(
    (result) => result['last moves (s)'] <= targetSeconds && result.missing + result.duplicates === 0,
  );
  console.log(`The target of ${targetSeconds} s with each write made once is ${passed ? 'met' : 'MISSED'}.`);
  return passed;
});
