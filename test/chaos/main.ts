import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../schemas/runs/run.ts';
import type { Lifetime } from '../../workers/lifetime.ts';
import { ScriptedModel } from '../support/model.ts';
import { Service } from '../support/service.ts';
import { runBounded } from './bounded.ts';
import { Clerk } from './clerk.ts';
import { startCluster, startSingleProcess } from './cluster.ts';
import { Committee } from './committee.ts';
import { judgeCoverage } from './coverage.ts';
import { Dice } from './dice.ts';
import { countRecoveries, readChats, readRows } from './evidence.ts';
import { planFaults, planQuickFaults } from './fault-plan.ts';
import { Findings } from './findings.ts';
import { planJobs, type Job } from './jobs.ts';
import { judgeJobs } from './judge.ts';
import { Ledger, recoveries, type Recovery, type Treatment } from './ledger.ts';
import { agentScript } from './model.ts';
import { OpenWork } from './open-work.ts';
import { readOptions, type Options } from './options.ts';
import { PatientClient } from './patient-client.ts';
import { Saboteur } from './saboteur.ts';
import { Schedules } from './schedules.ts';
import { runStorm } from './storm.ts';
import { submit } from './submit.ts';
import { countEvidence, summaryOf } from './summary.ts';
import { WebhookSender } from './webhook-sender.ts';
import { agents, workflowKey, workflows } from './workflows.ts';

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

async function setStage(lifetime: Lifetime, dice: Dice, jobs: Map<string, Job>, options: Options) {
  const service = await Service.start();
  const ledger = new Ledger(service, (ref, count) => {
    const fate = dice.about(`${ref}/${count}`);
    return { treatment: fate.weighted(percentOfReplies), latencyMs: fate.between(20, 400) };
  });
  const model = new ScriptedModel(await Service.start());
  model.script(agentScript(dice.about('model'), jobs));
  const settings = { STELLWERK_ALLOW_HOSTS: service.host, ...model.environment };
  const cluster = await (options.embedded
    ? startSingleProcess(lifetime, settings)
    : startCluster(lifetime, 2, settings));
  const { client } = cluster;
  await client.ok('PUT', '/integrations/ledger', ledger.integration(toolTimeoutSeconds));
  for (const [key, definition] of workflows) await client.deploy(definition, key);
  for (const [key, definition] of agents) await client.ok('PUT', `/agents/${key}`, definition);
  const webhookUrls = new Map<Recovery, string>();
  for (const recovery of recoveries) {
    const installation = await client.ok(
      'GET',
      `/workflows/${workflowKey('webhook', recovery)}/installation`,
    );
    webhookUrls.set(recovery, installation.webhookUrl);
  }
  // A schedule fires once a minute at most, which is too seldom for a quick run.
  const schedules = options.quick ? undefined : await Schedules.install(client);
  return { cluster, ledger, webhookUrls, schedules };
}

async function chaos(options: Options, lifetime: Lifetime): Promise<boolean> {
  const { seed, embedded } = options;
  const layout = embedded ? 'the single process' : 'separate processes';
  report(`seed ${seed}, ${options.runs} runs, ${layout}`);
  const dice = new Dice(seed);
  const jobs = planJobs(dice.about('jobs'), options.runs);
  const plan = options.quick
    ? planQuickFaults(dice.about('faults'), embedded)
    : planFaults(dice.about('faults'), embedded, options.faults);
  const jobsByName = new Map(jobs.map((job) => [job.name, job]));
  const { cluster, ledger, webhookUrls, schedules } = await setStage(lifetime, dice, jobsByName, options);

  const findings = new Findings();
  const api = new PatientClient(cluster.client, findings);
  const saboteur = new Saboteur(cluster, lifetime.stopping);
  const areWorkersAwake = () => saboteur.areWorkersAwake();
  const closingTime = new AbortController();
  const clerk = new Clerk({ api, jobs: jobsByName, ledger, findings, areWorkersAwake });
  const committee = await Committee.invite(cluster.client, jobsByName, findings);
  const clerking = Promise.all([clerk.work(closingTime.signal), committee.work(closingTime.signal)]);
  const webhooks = new WebhookSender(
    (job) => webhookUrls.get(job.recovery)!,
    dice.about('webhooks'),
    findings,
  );
  const openWork = new OpenWork(api, jobs, schedules);
  await runStorm({
    jobs,
    plan,
    saboteur,
    ledger,
    report,
    submit: (job) => submit({ api, webhooks, findings }, job),
    countOpenWork: () => openWork.count(),
  });
  closingTime.abort();
  await clerking;

  report('judging');
  const runs = await api.list<Run>('/runs');
  const chats = await readChats(api, jobs);
  await countRecoveries(api, [...runs, ...chats.replies], findings);
  const effects = [...(await readRows(api)), ...ledger.effects];
  const evidence = { jobs, runs, ...chats, effects, requests: ledger.requests, strikes: saboteur.strikes };
  judgeJobs(evidence, findings);
  schedules?.judge(runs, effects, findings);
  judgeCoverage(evidence, plan, findings);
  for (const output of [...new Set([cluster.api, ...cluster.workers])].flatMap(({ crashes }) => crashes)) {
    findings.violate('no crash and no unexpected answer', `a process ended by itself after: ${output}`);
  }
  countEvidence(evidence, findings);
  console.log(summaryOf(findings));

  const { violations } = findings;
  const children = runs.filter(({ parent }) => parent !== null).length;
  const started = runs.length + chats.replies.length - children;
  const outcome = `${started} runs and ${children} children on ${layout}, ${saboteur.strikes.length} faults, ${effects.length} writes, ${seconds()} s, seed ${seed}`;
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
const limitMs = 300_000 + (options.quick ? 0 : options.faults * 20_000) + options.runs * 500;
await runBounded(limitMs, (lifetime) => chaos(options, lifetime));
