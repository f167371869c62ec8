import { expect, test } from '@jest/globals';
import { removeScheduleOfFormat2 } from '../../workers/format-2-schedule.ts';
import { eventually } from '../support/eventually.ts';
import { insertQueuedCopy } from '../support/history.ts';
import { useWorld } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';

const world = useWorld({});

const completedRun = async () =>
  world.api.run(await world.api.deploy({ steps: [{ id: 'end', kind: 'output', value: 1 }] }));

const taskQueue = () =>
  inDatabase(
    world.instance,
    async (db) => `stellwerk-${(await db.collection('format').findOne())?.databaseId}`,
  );

const isStored = (run: { id: string }) =>
  inDatabase(
    world.instance,
    async (db) => !!(await db.collection<{ _id: string }>('runs').findOne({ _id: run.id })),
  );

test('a duty that is stuck delays no other, and starts anew once its execution is gone', async () => {
  const { api, instance } = world;
  const [model, queue, client] = [await completedRun(), await taskQueue(), await instance.temporal.client()];
  // No worker serves this task queue, so the execution never moves.
  const stuck = await client.workflow.start('maintenance:deleted-runs', {
    workflowId: `${queue}-maintenance:deleted-runs`,
    taskQueue: `${queue}-unserved`,
  });
  const deleted = await insertQueuedCopy(instance, model, { status: 'completed', deleted: true });
  await api.until(await insertQueuedCopy(instance, model), 'completed');
  expect(await isStored(deleted)).toBe(true);

  await stuck.terminate();
  await eventually('the removal', async () => !(await isStored(deleted)));

  // Only the duties that had work have left anything in Temporal.
  const query = `TaskQueue = "${queue}" AND WorkflowId STARTS_WITH "${queue}" AND ExecutionStatus = "Completed"`;
  const types = await eventually('both duties to be listed', async () => {
    const found = new Set<string>();
    for await (const { type } of client.workflow.list({ query })) found.add(type);
    return found.size >= 2 && [...found].sort();
  });
  expect(types).toEqual(['maintenance:deleted-runs', 'relay']);
});

test("a workspace's backlog of due runs does not delay another workspace's due run", async () => {
  const { instance } = world;
  const model = await completedRun();
  const dueAt = Date.now() + 500;
  // None of them can be started, so the log shows the order in which the relay took them.
  await inDatabase(instance, async (db) => {
    const runs = db.collection<{ _id: string; plan?: string }>('runs');
    const broken = { ...(await runs.findOne({ _id: model.id })), status: 'queued', plan: 'missing' };
    const backlog = Array.from({ length: 300 }, (_, number) => ({
      ...broken,
      _id: `run_backlog${number}`,
      workspace: 'busy',
      number,
      checkAt: new Date(dueAt),
    }));
    const other = { ...broken, _id: 'run_other', workspace: 'quiet', checkAt: new Date(dueAt + 1) };
    await runs.insertMany([other, ...backlog]);
    await eventually("the other workspace's run", () => instance.process.output.includes('run_other'));
    await runs.deleteMany({ plan: 'missing' });
  });
  const [before = ''] = instance.process.output.split('run_other');
  expect(before.match(/"item":"run_backlog/g)?.length ?? 0).toBeLessThan(60);
});

test('an upgrade from format 2 ends the schedule of its background work, and the execution of that', async () => {
  const client = await world.instance.temporal.client();
  const queue = `${await taskQueue()}-old`;
  const scheduleId = `${queue}-reconciler`;
  const schedule = await client.schedule.create({
    scheduleId,
    spec: { intervals: [{ every: '1 minute' }] },
    policies: { overlap: 'BUFFER_ONE' },
    action: { type: 'startWorkflow', workflowType: 'reconciler', workflowId: scheduleId, taskQueue: queue },
    state: { triggerImmediately: true },
  });
  const { workflow } = await eventually(
    'its execution',
    async () => (await schedule.describe()).info.runningActions[0],
  );

  await removeScheduleOfFormat2(client, queue);
  expect((await client.workflow.getHandle(workflow.workflowId).describe()).status.name).toBe('TERMINATED');
  await expect(schedule.describe()).rejects.toMatchObject({ name: 'ScheduleNotFoundError' });
  await expect(removeScheduleOfFormat2(client, queue)).resolves.toBeUndefined();
});
