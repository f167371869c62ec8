// The workflows that wait for the events of sent-events.ts. Their `ref` is "job", or begins with it in a child.

/** Longer than an event is kept if no run needs it. */
export const lateWaitSeconds = 48 * 3600;

export const waitsForEvents = (workflow: string) => workflow.startsWith('payments');

/** Books each payment until none comes for a while. The last wait has no deadline, so a lost wake-up stays visible. */
const booking = (recovery: string) => [
  {
    id: 'paid',
    kind: 'wait',
    event: 'payment',
    key: 'job',
    into: 'payment',
    seconds: 20,
    onTimeout: 'closed',
    next: 'book',
  },
  {
    id: 'book',
    kind: 'action',
    tool: `ledger.add_${recovery}`,
    input: { ref: '{{ ref }}/{{ payment.id }}', amount: '{{ amount }}' },
    approval: false,
    next: 'paid',
  },
  { id: 'closed', kind: 'wait', event: 'closing', key: 'job' },
];

const eachChild = (recovery: string) => ({
  id: 'all',
  kind: 'call',
  workflow: `payments-${recovery}`,
  each: [1, 2],
  concurrency: 1,
  input: { ref: '{{ ref }}/{{ item }}', amount: '{{ amount }}' },
});

export const eventShapes: Record<string, (recovery: string) => object[]> = {
  payments: booking,
  'payments-list': (recovery) => [eachChild(recovery)],
  'payments-late': (recovery) => [
    { id: 'pause', kind: 'wait', seconds: lateWaitSeconds, next: 'all' },
    { ...eachChild(recovery), each: [1] },
  ],
  // Its timeout fails the run, so that a retry has to wait again.
  'payments-retried': (recovery) => [
    { id: 'first', kind: 'wait', event: 'closing', key: 'job', seconds: 2, next: 'paid' },
    ...booking(recovery).slice(0, 2),
    { id: 'closed', kind: 'output', value: 'Closed.' },
  ],
};
