import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../test/support/eventually.ts';
import { inFlight, median, quantile, send } from './load.ts';
import { newJob, type Stage } from './stage.ts';

const waitingRuns = 1000;
const everyNth = 20;
const pauseMs = 250;

type Waiting = { job: string; approve: () => Promise<unknown> };

async function ours(stage: Stage): Promise<Waiting> {
  const job = newJob();
  const { url, key } = stage.api;
  const { pending } = await stage.run('approved', { job }, 'waiting');
  return {
    job,
    approve: () => send(`${url}/api/v1/approvals/${pending[0]?.id}`, { decision: 'approve' }, key),
  };
}

async function theirs({ sink }: Stage, url: string): Promise<Waiting> {
  const job = newJob();
  await send(url, { run: job });
  const { resumeUrl = '' } = await eventually('the first write', () => sink.writeOf(job, 1));
  if (new URL(resumeUrl).origin !== new URL(url).origin) throw new Error(`${resumeUrl} is not the peer's.`);
  return { job, approve: () => send(resumeUrl, { run: job }) };
}

async function measure({ sink }: Stage, name: string, start: () => Promise<Waiting>) {
  const waiting: Waiting[] = [];
  await inFlight(
    8,
    (begun) => begun < waitingRuns,
    async () => waiting.push(await start()),
  );
  await sleep(5000);
  const times = [];
  for (const { job, approve } of waiting.filter((_, index) => index % everyNth === 0)) {
    const from = performance.now();
    await approve();
    await sleep(pauseMs);
    times.push((await eventually('the approved write', () => sink.writeOf(job, 2))).at - from);
    sink.requireBothWritesOnce(job);
  }
  return { name, 'median (ms)': median(times), 'p95 (ms)': quantile(times, 0.95) };
}

/** From sending an approval to the write's arrival at the service, for 50 of 1,000 waiting runs. */
export async function approvalToWrite(stage: Stage) {
  const rows = [await measure(stage, 'Stellwerk', () => ours(stage))];
  for (const { name, waitingUrl } of stage.options.peers) {
    if (waitingUrl) rows.push(await measure(stage, name, () => theirs(stage, waitingUrl)));
  }
  return rows;
}
