import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../schemas/runs/run.ts';
import type { Lifetime } from '../../workers/lifetime.ts';
import { ScriptedModel } from '../support/model.ts';
import { Service } from '../support/service.ts';
import { runBounded } from './bounded.ts';
import { Clerk } from './clerk.ts';
import { startCluster } from './cluster.ts';
import { Dice } from './dice.ts';
import { countRecoveries, readRows } from './evidence.ts';
import { planFaults, Saboteur } from './faults.ts';
import { Findings } from './findings.ts';
import { planJobs, type Job } from './jobs.ts';
import { judge } from './judge.ts';
import { Ledger, type Treatment } from './ledger.ts';
import { agentScript } from './model.ts';
import { readOptions, type Options } from './options.ts';
import { PatientClient } from './patient-client.ts';
import { awaitCalm, runStorm } from './storm.ts';
import { submit } from './submit.ts';
import { countEvidence, summaryOf } from './summary.ts';
import { workflows } from './workflows.ts';

const toolTimeoutSeconds = 3;

const percentOfReplies: Record<Treatment, number> = {
  answered: 86,
  'stored, reply dropped': 3,
  'stored, reply held': 2,
  'stored, 500': 3,
  'not stored, reply dropped': 2,
  'not stored, 503': 1,
  'not stored, 429': 3,
};

const seconds = () => Math.round(process.uptime());
const report = (line: string) => console.log(`${String(seconds()).padStart(5)} s  ${line}`);

async function setStage(lifetime: Lifetime, dice: Dice, jobs: Map<string, Job>) {
  const service = await Service.start();
  const ledger = new Ledger(service, (ref, count) => {
    const fate = dice.about(`${ref}/${count}`);
    return { treatment: fate.weighted(percentOfReplies), latencyMs: fate.between(20, 400) };
  });
  const model = new ScriptedModel(await Service.start());
  model.script(agentScript(dice.about('model'), jobs));
  const cluster = await startCluster(lifetime, 2, {
    STELLWERK_ALLOW_HOSTS: service.host,
    ...model.environment,
  });
  await cluster.client.ok('PUT', '/integrations/ledger', ledger.integration(toolTimeoutSeconds));
  for (const [key, definition] of workflows) await cluster.client.deploy(definition, key);
  return { cluster, ledger };
}

async function chaos(options: Options, lifetime: Lifetime): Promise<boolean> {
  report(`seed ${options.seed}, ${options.runs} runs, ${options.faults} faults`);
  const dice = new Dice(options.seed);
  const jobs = planJobs(dice.about('jobs'), options.runs);
  const faults = planFaults(dice.about('faults'), options.faults);
  const jobsByName = new Map(jobs.map((job) => [job.name, job]));
  const { cluster, ledger } = await setStage(lifetime, dice, jobsByName);

  const findings = new Findings();
  const api = new PatientClient(cluster.client, findings);
  const saboteur = new Saboteur(cluster, lifetime.stopping);
  const areWorkersAwake = () => saboteur.areWorkersAwake();
  const closingTime = new AbortController();
  const clerk = new Clerk({ api, jobs: jobsByName, ledger, findings, areWorkersAwake });
  const clerking = clerk.work(closingTime.signal);
  await runStorm({ jobs, faults, saboteur, ledger, report, submit: (job) => submit(api, findings, job) });
  await awaitCalm(api, report);
  closingTime.abort();
  await clerking;

  report('judging');
  const runs = await api.list<Run>('/runs');
  await countRecoveries(api, runs, findings);
  const effects = [...(await readRows(api)), ...ledger.effects];
  const evidence = { jobs, runs, effects, requests: ledger.requests, strikes: saboteur.strikes };
  judge(evidence, findings);
  for (const output of [cluster.api, ...cluster.workers].flatMap(({ crashes }) => crashes)) {
    findings.violate('no crash and no unexpected answer', `a process ended by itself after: ${output}`);
  }
  countEvidence(evidence, findings);
  console.log(summaryOf(findings));

  const { violations } = findings;
  const outcome = `${jobs.length} runs and ${runs.length - jobs.length} children, ${faults.length} faults, ${effects.length} writes, ${seconds()} s, seed ${options.seed}`;
  console.log(
    violations.length ? `FAILED with ${violations.length} violations: ${outcome}` : `Passed: ${outcome}`,
  );
  if (violations.length === 0) return true;
  const folder = cluster.keepFolder();
  writeFileSync(join(folder, 'evidence.json'), JSON.stringify({ violations, ...evidence }, null, 2));
  console.log(`The data, the logs and evidence.json are kept in ${folder}`);
  return false;
}

const options = readOptions();
// Several times what a sound run needs. It ends one in which something hangs.
const limitMs = 300_000 + options.faults * 20_000 + options.runs * 500;
await runBounded(limitMs, (lifetime) => chaos(options, lifetime));
