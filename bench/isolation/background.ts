import { eventually } from '../../test/support/eventually.ts';
import { insertQueuedCopy } from '../../test/support/history.ts';
import { loseTemporalData } from '../../test/support/lost-temporal.ts';
import { inDatabase } from '../../test/teams/people.ts';
import { millisecondsOf, rounded } from '../speed/load.ts';
import { quick, tools } from '../speed/workflows.ts';
import type { Input } from './site.ts';

const end = { id: 'end', kind: 'output', value: 'Done' };
const secondsOf = async (work: () => Promise<unknown>) => rounded((await millisecondsOf(work)) / 1000);

export const brokenRun: Input = async ({ api, instance }) => {
  const model = await api.run(await api.deploy({ steps: [end] }));
  return async () => {
    await insertQueuedCopy(instance, model, { plan: 'missing' });
    const later = await insertQueuedCopy(instance, model);
    return `The run after it completed in ${await secondsOf(() => api.until(later, 'completed'))} s.`;
  };
};

export const lostTemporal: Input = async ({ api, instance }) => {
  const key = await api.deploy({ steps: [{ id: 'wait', kind: 'wait', seconds: 5, next: 'end' }, end] });
  return async () => {
    const run = await api.start(key);
    await eventually('the timer', async () =>
      (await instance.history(run).catch(() => '')).includes('TIMER_STARTED'),
    );
    loseTemporalData(instance);
    return `A run that waited for 5 s completed after ${await secondsOf(() => api.until(run, 'completed'))} s.`;
  };
};

const expiredCount = 20_000;

export const expiredRuns: Input = async ({ api, instance, sink }) => {
  await api.ok('PUT', '/integrations/sink', { baseUrl: `http://${sink.host}`, tools });
  const { id } = await api.run(await api.deploy(quick), { job: 'expired' });
  const copyIds = Array.from({ length: expiredCount }, (_, index) => `run_old${index}`);
  const areCopies = { _id: /^run_old/ };
  await inDatabase(instance, async (db) => {
    for (const name of ['journal', 'writes', 'runs']) {
      const records = db.collection<{ _id: string }>(name);
      for (const model of await records.find({ _id: { $regex: `^${id}` } }).toArray()) {
        const own = (run: string, index: number) => (name === 'runs' ? { number: index + 2 } : { run });
        await records.insertMany(
          copyIds.map((run, index) => ({ ...model, _id: model._id.replace(id, run), ...own(run, index) })),
        );
      }
    }
  });
  return () =>
    inDatabase(instance, async (db) => {
      const [runs, writes] = [
        db.collection<{ _id: string }>('runs'),
        db.collection<{ _id: string }>('writes'),
      ];
      await runs.updateMany(areCopies, { $set: { endedAt: new Date(0) } });
      // The time until the duty's next look says nothing about its speed.
      await eventually('the deletion to begin', () => runs.findOne({ deleted: true }));
      const seconds = await secondsOf(() =>
        eventually('the deletion', async () => !(await runs.findOne(areCopies)), 15 * 60_000),
      );
      if (await writes.findOne(areCopies)) throw new Error('Writes of deleted runs are left.');
      return `${expiredCount} runs of five steps were deleted at ${Math.round(expiredCount / seconds)} a second.`;
    });
};
