import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from '../../schemas/runs/run.ts';
import type { Findings } from './findings.ts';
import type { Job } from './jobs.ts';
import type { PatientClient } from './patient-client.ts';
import { reportPayment } from './sent-events.ts';
import type { WebhookSender } from './webhook-sender.ts';
import { workflowKey } from './workflows.ts';

interface Senders {
  api: PatientClient;
  webhooks: WebhookSender;
  findings: Findings;
}

/** Starts a job's run, and cancels it if that is the plan. */
export async function submit({ api, webhooks, findings }: Senders, job: Job): Promise<void> {
  if (job.shape === 'webhook') await deliver(webhooks, job);
  else if (job.shape === 'chat') await sendMessage(api, job);
  else await startRun(api, job);
  if (job.shape === 'event') await reportPayment(api, job, findings);
  if (!job.acknowledged || job.cancelAfterMs === undefined) return;

  await sleep(job.cancelAfterMs);
  const cancelled = await api.insist('POST', `/runs/${job.acknowledged.id}/cancel`);
  if (cancelled.status === 200) job.cancelledAt = Date.now();
  else if (cancelled.status !== 409) return api.unexpected(`The cancel of ${job.name}`, cancelled);
  findings.count('Cancels', cancelled.status === 200 ? 'acknowledged' : 'too late');
}

async function startRun(api: PatientClient, job: Job): Promise<void> {
  const { name, amount, turns } = job;
  const started = await api.insist(
    'POST',
    `/workflows/${workflowKey(job.shape, job.recovery)}/runs`,
    { input: { job: name, amount, turns } },
    { 'Idempotency-Key': name },
  );
  if (started.status >= 300) return api.unexpected(`The start of ${name}`, started);
  const { id, number }: Run = started.body;
  job.acknowledged = { id, number };
}

async function deliver(webhooks: WebhookSender, job: Job): Promise<void> {
  await webhooks.deliver(job);
  const id = job.deliveries?.[0];
  if (id) job.acknowledged = { id };
}

async function sendMessage(api: PatientClient, job: Job): Promise<void> {
  // A repeat of this request can leave an empty conversation behind, which does no harm.
  const begun = await api.insist('POST', '/conversations', { agent: workflowKey(job.shape, job.recovery) });
  if (begun.status >= 300) return api.unexpected(`The conversation of ${job.name}`, begun);
  job.conversation = begun.body.id;
  const sent = await api.insist(
    'POST',
    `/conversations/${job.conversation}/messages`,
    { text: `Add the entries of ${job.name}.` },
    { 'Idempotency-Key': job.name },
  );
  if (sent.status >= 300) return api.unexpected(`The message of ${job.name}`, sent);
  job.acknowledged = { id: sent.body.reply };
}
