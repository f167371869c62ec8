import { afterEach, expect, test } from '@jest/globals';
import type { TlsGate } from '../support/tls-gate.ts';
import type { World } from '../support/world.ts';
import { order, useOrders, write } from './orders.ts';

export function lateChangeCases(world: World, gate: TlsGate): void {
  const { runSteps, post, orders } = useOrders(world);
  const put = (changes: object = {}) =>
    world.putErp({ ask: { ...order, timeoutSeconds: 20 } }, { baseUrl: `https://${gate.host}`, ...changes });
  afterEach(() => world.api.ok('PUT', '/workspace', { euOnly: false }));

  async function writeWhile(change: () => Promise<unknown>) {
    let changing: Promise<unknown> | undefined;
    gate.leadTo(world.erp.url, () => (changing ??= change()));
    await put();
    return runSteps(write('ask'));
  }

  test.each([
    ['its integration is deleted', () => world.api.ok('DELETE', '/integrations/erp'), 'was removed'],
    ['its address changes', () => put({ baseUrl: world.erp.url }), 'address'],
    ['the workspace demands the EU', () => world.api.ok('PUT', '/workspace', { euOnly: true }), 'EU'],
  ])('a write is not sent if %s, and is made once when that is undone', async (_name, change, cause) => {
    const run = await writeWhile(change);
    expect(run.interruption).toMatchObject({ reason: 'permission', message: expect.stringContaining(cause) });
    expect(orders()).toEqual([]);

    await world.api.ok('PUT', '/workspace', { euOnly: false });
    await put();
    expect((await post(run, 'resume')).status).toBe('completed');
    expect(orders()).toHaveLength(1);
  });

  test('a write goes out once, with the new token, if the token is replaced', async () => {
    const run = await writeWhile(() => put({ auth: { type: 'bearer', token: 'new-token' } }));
    expect(run.status).toBe('completed');
    expect(orders()).toMatchObject([{ headers: { authorization: 'Bearer new-token' } }]);
  });
}
