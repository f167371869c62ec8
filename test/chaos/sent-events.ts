import { setTimeout as sleep } from 'node:timers/promises';
import type { Findings } from './findings.ts';
import type { Job } from './jobs.ts';
import type { PatientClient } from './patient-client.ts';

const awaiting = (id: string) => ({ id, kind: 'wait', event: 'payment', key: '{{ job }}', into: 'payment' });

/**
 * The steps of a job that waits for three events of one name and key. The first comes through the API, and the run sends
 * the second itself. Each has its own amount, which the run writes, so the service sees which event it took. A lost
 * event leaves the run stuck. There is no third, so one that counts twice leads to a write that nobody has allowed.
 * @param write Gives the step that writes the amount of `payment` under this name.
 */
export function eventSteps(write: (id: string) => { id: string }) {
  return [
    awaiting('reported'),
    write('paid'),
    {
      id: 'send',
      kind: 'action',
      tool: 'events.send',
      input: { name: 'payment', key: '{{ job }}', data: { amount: '{{ amount }}' } },
      approval: false,
    },
    awaiting('sent'),
    write('passed-on'),
    { ...awaiting('third'), seconds: 0.5, onTimeout: 'done' },
    write('surplus'),
  ];
}

/** Reports the job's payment before or after its run has begun to wait, and again once that is acknowledged. */
export async function reportPayment(api: PatientClient, job: Job, findings: Findings): Promise<void> {
  await sleep(job.answer % 2 === 0 ? 0 : job.answer);
  const event = { name: 'payment', key: job.name.toUpperCase(), data: { amount: job.answer } };
  const post = () => api.insist('POST', '/events', event, { 'Idempotency-Key': job.name });
  for (const reply of [await post(), await post()]) {
    if (reply.status !== 202) return api.unexpected(`The event of ${job.name}`, reply);
    findings.count('Events', reply.wasRepeated ? 'acknowledged after a repeat' : 'acknowledged');
  }
}
