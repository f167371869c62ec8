// A service that takes orders, with a tool for each way to recover a write.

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
