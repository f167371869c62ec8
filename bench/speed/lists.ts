import { fillHistory } from '../../test/support/history.ts';
import { median, oneByOne, rounded, send } from './load.ts';
import { newJob, type Stage } from './stage.ts';

const paths = [
  '/runs',
  '/runs?workflow=approved',
  '/runs?status=failed',
  '/runs?workflow=quick&status=waiting',
  '/inbox',
];

/** The first page of each list. The history is made of copies of two real runs, of which one in ten waits. */
export async function lists(stage: Stage) {
  const { api, instance } = stage;
  const ended = await stage.run('quick', { job: newJob() }, 'completed');
  const waiting = await stage.run('approved', { job: newJob() }, 'waiting');
  async function timesAt(size: number) {
    await fillHistory(instance, size, (index) => (index % 10 === 0 ? waiting : ended));
    const times = [];
    for (const path of paths)
      times.push(median(await oneByOne(200, () => send(`${api.url}/api/v1${path}`, undefined, api.key))));
    return times;
  }
  const [small, large] = [await timesAt(10_000), await timesAt(100_000)];
  return paths.map((path, index) => ({
    path,
    '10,000 runs (ms)': small[index],
    '100,000 runs (ms)': large[index],
    ratio: rounded(Number(large[index]) / Number(small[index]), 2),
  }));
}
