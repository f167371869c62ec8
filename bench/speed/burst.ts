import { setTimeout as sleep } from 'node:timers/promises';
import { signUp } from '../../test/teams/people.ts';
import { inFlight, median, millisecondsOf, quantile, Refused, rounded, send } from './load.ts';
import { newJob, type Stage } from './stage.ts';
import { delivered } from './workflows.ts';

const size = 1000;
const width = 100;
/** Longer than the process keeps room for a workspace that was just at work, so that each run comes unexpected. */
const pauseMs = 1500;

/** One workspace sends far more than can be run at once, while another makes a quick run now and then. */
export async function burst(stage: Stage) {
  const { api, sink } = stage;
  const other = await signUp(api.url);
  await stage.furnish(other);
  await stage.warmUp();
  const hook = await api.deploy(delivered);
  const { webhookUrl: url } = (await api.ok('GET', `/workflows/${hook}/installation`)) as {
    webhookUrl: string;
  };

  async function measure(way: string, submit: (job: string) => Promise<unknown>) {
    const accepted: string[] = [];
    const from = performance.now();
    const submitOne = (job = newJob()) =>
      submit(job).then(
        () => accepted.push(job),
        (error: unknown) => {
          if (!(error instanceof Refused && error.status === 429)) throw error;
        },
      );
    let acceptedMs = 0;
    const sending = millisecondsOf(() => inFlight(width, (begun) => begun < size, submitOne)).then(
      (ms) => (acceptedMs = ms),
    );
    const times = [];
    while (acceptedMs === 0 || !accepted.every((job) => sink.writeOf(job, 2))) {
      times.push(await millisecondsOf(() => stage.quickRun(other)));
      await sleep(pauseMs);
    }
    await sending;
    const seconds = (performance.now() - from) / 1000;
    await sleep(3000);
    for (const job of accepted) sink.requireBothWritesOnce(job);
    return {
      way,
      accepted: accepted.length,
      'answered 429': size - accepted.length,
      'accepted in (s)': rounded(acceptedMs / 1000),
      'done in (s)': rounded(seconds),
      'other workspace, median (ms)': median(times),
      'longest (ms)': quantile(times, 1),
    };
  }

  return [
    await measure('API', (job) =>
      send(`${api.url}/api/v1/workflows/quick/runs`, { input: { job } }, api.key),
    ),
    await measure('webhook', (job) => send(url, { job })),
  ];
}
