import { describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { calls, streams } from '../support/model.ts';
import type { World } from '../support/world.ts';
import { Talk } from './talk.ts';

export function deletionCases(world: World): void {
  async function orderingTalk(): Promise<Talk> {
    await world.api.ok('PUT', '/agents/orderer', { instruction: 'Order.', tools: [{ tool: 'erp.order' }] });
    world.model.script(calls('erp__order', { item: 'Ink' }), streams('Ordered.'));
    return Talk.begin(world.api, { agent: 'orderer', auto: true });
  }
  async function deleting(path: string) {
    const { status, body } = await world.api.request('DELETE', path);
    return status === 409 ? body.code : status;
  }

  describe('deleting', () => {
    test('a conversation is refused until its write in doubt is settled', async () => {
      const talk = await orderingTalk();
      world.erp.on('/orders', () => 'drop');
      const { reply } = await talk.say('Order ink.');
      expect([await deleting(talk.path), await deleting(`/runs/${reply}`)]).toEqual([
        'write_in_doubt',
        'write_in_doubt',
      ]);
      expect((await talk.rested()).interruption?.reason).toBe('outcome_unknown');
      await world.api.ok('POST', `/runs/${reply}/resume`, { outcome: 'done' });
      await talk.rested();
      expect([await deleting(talk.path), world.erp.received('/orders').length]).toEqual([204, 1]);
    });

    test('a conversation is refused while its write is in flight, even after a stop', async () => {
      const talk = await orderingTalk();
      let release = () => {};
      world.erp.on('/orders', () => new Promise((resolve) => (release = () => resolve({}))));
      const { reply } = await talk.sayWithoutWaiting('Order ink.');
      await eventually('the write', () => world.erp.received('/orders').length);
      expect(await deleting(talk.path)).toBe('write_in_flight');
      expect((await world.api.ok('GET', talk.path)).status).toBe('running');
      await world.api.ok('POST', `${talk.path}/stop`);
      expect([await deleting(talk.path), await deleting(`/runs/${reply}`)]).toEqual([
        'write_in_flight',
        'write_in_flight',
      ]);
      release();
      await eventually('the deletion', async () => (await deleting(talk.path)) === 204);
    });

    test("a failed run is refused until its child's write in doubt is discarded", async () => {
      const child = await world.api.deploy({
        steps: [{ id: 'order', kind: 'action', tool: 'erp.order', approval: false }],
      });
      const parent = await world.api.deploy({ steps: [{ id: 'call', kind: 'call', workflow: child }] });
      world.erp.on('/orders', () => 'drop');
      const run = await world.api.run(parent, {});
      await world.instance.temporal('workflow', 'terminate', '--workflow-id', run.id);
      await world.api.until(run, 'failed');
      expect(await deleting(`/runs/${run.id}`)).toBe('write_in_doubt');
      await world.api.ok('POST', `/runs/${run.id}/discard`);
      expect(await deleting(`/runs/${run.id}`)).toBe(204);
    });
  });
}
