import type { Run } from '../../schemas/runs/run.ts';
import { useErpTools, type World } from '../support/world.ts';

export const order = { method: 'POST', path: '/orders', timeoutSeconds: 1 };
export const lookup = {
  tool: 'find',
  input: { number: '{{ input.number }}' },
  found: '{{ result.items | first }}',
};
export const tools = {
  ask: order,
  patient: { ...order, timeoutSeconds: 20 },
  repeat: { ...order, idempotencyHeader: 'Idempotency-Key' },
  lookup: { ...order, lookup },
  find: { method: 'GET', path: '/found', readOnly: true },
  note: { method: 'POST', path: '/notes' },
};

export const write = (tool: string, rest: object = {}) => ({
  id: 'write',
  kind: 'action',
  tool: `erp.${tool}`,
  input: { number: 'N-1' },
  approval: false,
  fills: { booking: '{{ result.id }}' },
  ...rest,
});

/** Lets the world's service take orders, with a tool for each way to recover a write. */
export function useOrders(world: World) {
  useErpTools(world, tools);
  const runSteps = async (...steps: object[]) => world.api.run(await world.api.deploy({ steps }));
  const startSteps = async (...steps: object[]) => world.api.start(await world.api.deploy({ steps }));
  const post = (run: Run, verb: string, body?: object): Promise<Run> =>
    world.api.ok('POST', `/runs/${run.id}/${verb}?wait=60`, body);
  const orders = () => world.erp.received('/orders');
  return { runSteps, startSteps, post, orders };
}
