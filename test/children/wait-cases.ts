import { expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { useErpTools, type World } from '../support/world.ts';
import { form, get, inOrder, post, tools, write } from './support.ts';

export function waitCases(world: World): void {
  useErpTools(world, tools);
  const orders = () => world.erp.received('/orders');
  const waiter = (timing: object, rest: object = {}) =>
    world.api.deploy({ ...rest, steps: inOrder({ id: 'pause', kind: 'wait', ...timing }, write('order')) });
  const asleep = ({ id }: { id: string }) =>
    eventually('the wait to begin', async () => {
      const run = await get(world.api, id);
      return run.steps[0]?.until !== undefined && run;
    });

  test('goes on after its seconds and no sooner, also when signals and a crash wake it', async () => {
    const { api, instance } = world;
    const run = await asleep(await api.start(await waiter({ seconds: 4 })));
    await instance.temporal(
      'workflow',
      'signal',
      '--workflow-id',
      run.id,
      '--name',
      'resume',
      '--input',
      '{"id":"*"}',
    );
    await instance.restart('SIGKILL');
    const [pause] = (await api.until(run, 'completed')).steps;
    expect(Date.parse(pause!.until!) - Date.parse(pause!.startedAt)).toBe(4000);
    expect(pause!.endedAt! >= pause!.until!).toBe(true);
    expect(orders()).toHaveLength(1);
  });

  test("reads `until` in the workflow's zone, passes a time gone by, and refuses what is none", async () => {
    const { api } = world;
    const key = await waiter(
      { until: '{{ when }}' },
      { timezone: 'Asia/Tokyo', trigger: form({ when: { type: 'text' } }) },
    );
    const day = new Date(Date.now() + 5 * 86_400_000).toISOString().slice(0, 10);
    const run = await asleep(await api.start(key, { when: `${day} 09:30` }));
    expect(run).toMatchObject({ status: 'running', steps: [{ until: `${day}T00:30:00.000Z` }] });
    expect((await post(api, run, 'cancel')).status).toBe('cancelled');
    expect(orders()).toEqual([]);

    expect((await api.run(key, { when: '3.4.2020' })).status).toBe('completed');
    expect((await api.run(key, { when: 'soon' })).error?.message).toContain('"soon" is not a date');
    expect((await api.run(key, { when: '2999-01-01' })).error?.message).toContain('limit of 366 days');
  });
}
