// Workflows that write and then fail. The undo of a write has that write's `ref`, followed by "/undo".

const write = (id: string, main: string, other: string, rest: object = {}) => ({
  id,
  kind: 'action',
  tool: `ledger.add_${main}`,
  input: { ref: `{{ ref }}/${id}`, amount: '{{ amount }}' },
  approval: id === 'gated',
  undo: {
    tool: `ledger.add_${other}`,
    input: { ref: '{{ input.ref }}/undo', amount: '{{ input.amount }}', takesBack: '{{ result.receipt }}' },
  },
  ...rest,
});

const fail = { id: 'fail', kind: 'output', value: 'It cannot be finished.', fail: true };

const inSequence = (main: string, other: string) => [
  write('first', main, other, { next: 'gated', onFailure: { next: 'fail' } }),
  write('gated', other, main, { next: 'fail' }),
  fail,
];

export const undoShapes: Record<string, (main: string, other: string) => object[]> = {
  'undo-by-itself': inSequence,
  'undo-on-request': inSequence,
  // The child has an `undoOn` of its own, which must not count here.
  'undo-by-itself-tree': (main, other) => [
    { id: 'both', kind: 'parallel', branches: ['own', 'call'] },
    write('own', other, main),
    {
      id: 'call',
      kind: 'call',
      workflow: `undo-by-itself-${main}`,
      input: { ref: '{{ ref }}/child', amount: '{{ amount }}' },
    },
  ],
};

/** What a workflow of this shape has besides its trigger and steps. */
export const undoOnOf = (shape: string) =>
  shape.startsWith('undo-by-itself') && { undoOn: ['failed', 'rejected', 'cancelled'] };
