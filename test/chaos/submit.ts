import { setTimeout as sleep } from 'node:timers/promises';
import type { Run } from '../../schemas/runs/run.ts';
import type { Findings } from './findings.ts';
import type { Job } from './jobs.ts';
import type { PatientClient } from './patient-client.ts';
import { workflowKey } from './workflows.ts';

/** Starts a job's run, and cancels it if that is the plan. */
export async function submit(api: PatientClient, findings: Findings, job: Job): Promise<void> {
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
  if (job.cancelAfterMs === undefined) return;

  await sleep(job.cancelAfterMs);
  const cancelled = await api.insist('POST', `/runs/${id}/cancel`);
  if (cancelled.status === 200) job.cancelledAt = Date.now();
  else if (cancelled.status !== 409) return api.unexpected(`The cancel of ${name}`, cancelled);
  findings.count('Cancels', cancelled.status === 200 ? 'acknowledged' : 'too late');
}
