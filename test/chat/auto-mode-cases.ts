import { describe, expect, test } from '@jest/globals';
import { calls, streams } from '../support/model.ts';
import type { World } from '../support/world.ts';
import { lastText, Talk } from './talk.ts';

export function autoModeCases(world: World): void {
  const orders = calls('erp__order', { item: 'Ink' });
  const ordered = () => world.erp.received('/orders').length;

  async function autoTalk(order: object = {}): Promise<Talk> {
    await world.putErp({
      find: { method: 'GET', path: '/found', readOnly: true },
      order: { method: 'POST', path: '/orders', ...order },
    });
    const tools = [{ tool: 'erp.find' }, { tool: 'erp.order' }];
    await world.api.ok('PUT', '/agents/automatic', { instruction: 'Order.', tools });
    return Talk.begin(world.api, { agent: 'automatic', auto: true });
  }
  const switchOff = (talk: Talk) => world.api.ok('PUT', talk.path, { auto: false });

  describe('auto mode', () => {
    test.each([
      ['holds back a tool that declares no destinations', {}, 'waiting', 0],
      ['lets a tool write that says it has none', { destinations: [] }, 'idle', 1],
    ])('after outside content %s', async (_what, order, status, count) => {
      const talk = await autoTalk(order);
      world.model.script(calls('erp__find', {}), orders, streams('Ordered.'));
      expect([(await talk.say('Look, and order.')).status, ordered()]).toEqual([status, count]);
    });

    test('that is switched off while a write waits after a 429 makes it ask', async () => {
      const talk = await autoTalk();
      world.model.script(orders, streams('Ordered.'));
      world.erp.on('/orders', async (_request, count) => {
        await switchOff(talk);
        return { status: count === 1 ? 429 : 200 };
      });
      const asked = await talk.say('Order ink.');
      expect([asked.status, ordered()]).toEqual(['waiting', 1]);
      const done = await talk.decide(asked, { decision: 'approve', input: { item: 'Toner' } });
      expect([lastText(done), world.erp.received('/orders').map(({ json }) => json?.item)]).toEqual([
        'Ordered.',
        ['Ink', 'Toner'],
      ]);
    });

    test('that is switched off while a write is in doubt repeats nothing, and asks for the outcome', async () => {
      const talk = await autoTalk({ idempotencyHeader: 'Idempotency-Key' });
      world.model.script(orders, streams('Ordered.'));
      world.erp.on('/orders', async () => {
        await switchOff(talk);
        return 'drop' as const;
      });
      const { interruption, reply } = await talk.say('Order ink.');
      expect([interruption?.reason, ordered()]).toEqual(['outcome_unknown', 1]);
      await world.api.ok('POST', `/runs/${reply}/resume`, { outcome: 'done' });
      const done = await talk.rested();
      expect([lastText(done), done.cards, ordered()]).toEqual(['Ordered.', [], 1]);
    });
  });
}
