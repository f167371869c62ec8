import { expect, test } from '@jest/globals';
import type { Run } from '../../schemas/runs/run.ts';
import { useErpTools, type World } from '../support/world.ts';

export function executionCases(world: World): void {
  useErpTools(world, { order: { method: 'POST', path: '/orders' } });
  const waitingRun = async () =>
    world.api.run(
      await world.api.deploy({
        steps: [{ id: 'order', kind: 'action', tool: 'erp.order', input: { n: 1 } }],
      }),
    );
  const temporal = (verb: string, { id }: Run, ...args: string[]) =>
    world.instance.temporal('workflow', verb, '--workflow-id', id, ...args);

  test('an execution whose workflow task always fails is replaced', async () => {
    const { api, instance } = world;
    const run = await waitingRun();
    const { taskQueue } = JSON.parse(await instance.history(run)).events[0]
      .workflowExecutionStartedEventAttributes;
    await temporal('terminate', run);
    await api.until(run, 'failed');
    // Without its arguments, the workflow's code throws.
    await temporal('start', run, '--type', 'broken', '--task-queue', taskQueue.name);
    await api.ok('POST', `/runs/${run.id}/retry`);
    expect((await api.decide(await api.until(run, 'waiting', 120_000))).status).toBe('completed');
    expect(instance.process.output).toContain('An execution is stuck');
    expect(world.erp.requests).toHaveLength(1);
  }, 180_000);
}
