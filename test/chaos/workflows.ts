import { recoveries, type Recovery } from './ledger.ts';
import { eventSteps } from './sent-events.ts';
import { undoWith } from './undo.ts';

/** Purchasing votes itself. Finance is absent, and its deputy votes second. */
export const fourEyes = {
  approvers: ['purchasing@example.com', 'finance@example.com'],
  count: 2,
  exclude: ['{{ run.startedBy }}'],
};

const workflowShapes = [
  'plain',
  'loop',
  'approval',
  'votes',
  'agent',
  'ask',
  'event',
  'undo',
  'call',
  'parallel',
  'supervisor',
  'webhook',
] as const;
type WorkflowShape = (typeof workflowShapes)[number];

/** The kinds of job. */
export const shapes = [...workflowShapes, 'chat'] as const;
export type Shape = (typeof shapes)[number];

export const table = 'entries';

const form = {
  type: 'form',
  fields: { job: { type: 'text' }, amount: { type: 'number' }, turns: { type: 'number' } },
};

const entry = (slot: string) => ({ ref: `{{ job }}/${slot}`, amount: '{{ amount }}' });

/** Each write adds its receipt to the output, which shows whether a recovery gave the run the true result. */
const write = (id: string, recovery: Recovery, { slot = id, approval = false } = {}) => ({
  id,
  kind: 'action',
  tool: `ledger.add_${recovery}`,
  input: entry(slot),
  approval,
  fills: { receipts: '{{ receipts }} {{ result.receipt }}' },
});

const begin = { id: 'begin', kind: 'set', fills: { receipts: 'Receipts:', turn: '{{ 1 }}' } };
const done = { id: 'done', kind: 'output', value: '{{ receipts }}' };

/** Without `unique`, so that only the interlock stands between a repeat and a second row. */
const addRow = {
  id: 'row',
  kind: 'action',
  tool: 'records.add',
  input: { table, values: entry('row') },
  approval: false,
};

function inOrder(...steps: { id: string; [key: string]: unknown }[]): object[] {
  return steps.map((step, index) => ({
    ...step,
    [step.kind === 'condition' ? 'otherwise' : 'next']: steps[index + 1]?.id,
  }));
}

/** How many items of a list make their first attempt at a time. */
export const concurrency = 2;

/** How many branches of the shape `parallel` write at a time. */
export const writingBranches = 3;

const childKey = (kind: 'entry' | 'gated', recovery: Recovery) => `${kind}-${recovery}`;

/** Makes one write, and gives its receipt. */
const child = (kind: 'entry' | 'gated', recovery: Recovery) => ({
  name: kind,
  trigger: {
    type: 'form',
    fields: { job: { type: 'text' }, slot: { type: 'text' }, amount: { type: 'number' } },
  },
  steps: inOrder(
    {
      ...write('write', recovery, { slot: '{{ slot }}', approval: kind === 'gated' }),
      fills: { receipt: '{{ result.receipt }}' },
    },
    { id: 'done', kind: 'output', value: '{{ receipt }}' },
  ),
});

function stepsOf(shape: WorkflowShape, main: Recovery, other: Recovery): object[] {
  switch (shape) {
    case 'plain':
      return inOrder(begin, write('first', main), addRow, write('second', other), done);
    case 'webhook':
      return inOrder(
        { ...begin, fills: { ...begin.fills, job: '{{ body.job }}', amount: '{{ body.amount }}' } },
        write('first', main),
        addRow,
        done,
      );
    case 'loop':
      return inOrder(
        begin,
        write('write', main, { slot: 'turn-{{ turn }}' }),
        { id: 'count', kind: 'set', fills: { turn: '{{ turn | plus: 1 }}' } },
        {
          id: 'again',
          kind: 'condition',
          rules: [{ field: 'turn', op: 'lte', value: '{{ turns }}', next: 'write' }],
        },
        done,
      );
    case 'approval':
      return inOrder(begin, write('first', other), write('gated', main, { approval: true }), addRow, done);
    case 'votes':
      return inOrder(
        begin,
        write('first', other),
        { ...write('gated', main), approval: fourEyes },
        addRow,
        done,
      );
    case 'ask':
      return inOrder(
        begin,
        { id: 'ask', kind: 'ask', title: 'The amount of {{ job }}', fields: { amount: { type: 'number' } } },
        write('first', main),
        addRow,
        done,
      );
    case 'undo':
      return inOrder(
        begin,
        { ...write('first', main), undo: undoWith(other) },
        { ...write('second', other), undo: undoWith(main) },
        addRow,
        { ...done, fail: true },
      );
    case 'event': {
      const writePaid = (id: string) => ({
        ...write(id, main),
        input: { ...entry(id), amount: '{{ payment.amount }}' },
      });
      return inOrder(begin, write('first', other), ...eventSteps(writePaid), done);
    }
    case 'agent':
      return inOrder(
        {
          id: 'work',
          kind: 'agent',
          instruction: 'Look the job up, ask for its amount, and add its two entries.',
          reads: ['job'],
          questions: true,
          tools: [
            { tool: 'ledger.find' },
            { tool: `ledger.add_${other}`, approval: false },
            { tool: `ledger.add_${main}`, approval: true },
          ],
          fills: { receipts: { type: 'text' } },
        },
        addRow,
        done,
      );
    case 'call':
      return inOrder(
        {
          id: 'all',
          kind: 'call',
          workflow: childKey('entry', main),
          each: '{{ (1..turns) }}',
          concurrency,
          input: { job: '{{ job }}', slot: 'turn-{{ item }}', amount: '{{ amount }}' },
          into: 'results',
        },
        { id: 'pause', kind: 'wait', seconds: 0.5 },
        {
          id: 'one',
          kind: 'call',
          workflow: childKey('gated', other),
          input: { job: '{{ job }}', slot: 'gated', amount: '{{ amount }}' },
          into: 'last',
        },
        { ...done, value: 'Receipts: {{ results | map: "output" | join: " " }} {{ last }}' },
      );
    case 'parallel': {
      const inBranch = (id: string, recovery: Recovery, approval = false) => ({
        ...write(id, recovery, { approval }),
        fills: { [id]: '{{ result.receipt }}' },
      });
      return [
        { id: 'all', kind: 'parallel', branches: ['first', 'inner'], next: 'joined' },
        ...inOrder(inBranch('first', other), addRow),
        { id: 'inner', kind: 'parallel', branches: ['second', 'gated'] },
        inBranch('second', main),
        inBranch('gated', main, true),
        ...inOrder(inBranch('joined', other), {
          ...done,
          value: 'Receipts: {{ first }} {{ second }} {{ gated }} {{ joined }}',
        }),
      ];
    }
    case 'supervisor':
      return inOrder(
        {
          id: 'work',
          kind: 'supervisor',
          goal: 'Have the two entries of the job made.',
          reads: ['job'],
          workflows: [
            { workflow: childKey('entry', other), fixed: { job: '{{ job }}', amount: '{{ amount }}' } },
            { workflow: childKey('gated', main), fixed: { job: '{{ job }}' } },
          ],
          into: 'outcome',
        },
        addRow,
        { ...done, value: '{{ outcome.response }}' },
      );
  }
}

/** A webhook knows a repeated delivery by its `Idempotency-Key`, or else by a value in its body. */
export const dedupesByHeader = (recovery: Recovery) => recovery === 'header';

function triggerOf(shape: WorkflowShape, recovery: Recovery): object {
  if (shape !== 'webhook') return form;
  return { type: 'webhook', dedupe: dedupesByHeader(recovery) ? undefined : '{{ body.job }}' };
}

/** The key of a job's workflow, or of its agent. */
export const workflowKey = (shape: Shape, recovery: Recovery) => `${shape}-${recovery}`;

export const otherRecovery = (recovery: Recovery): Recovery =>
  recoveries[(recoveries.indexOf(recovery) + 1) % recoveries.length]!;

/** The children, then every shape with every recovery, by key. */
export const workflows = new Map<string, object>([
  ...(['entry', 'gated'] as const).flatMap((kind) =>
    recoveries.map((recovery) => [childKey(kind, recovery), child(kind, recovery)] as const),
  ),
  ...workflowShapes.flatMap((shape) =>
    recoveries.map(
      (recovery) =>
        [
          workflowKey(shape, recovery),
          {
            trigger: triggerOf(shape, recovery),
            steps: stepsOf(shape, recovery, otherRecovery(recovery)),
            undoOn: shape === 'undo' ? ['failed'] : undefined,
          },
        ] as const,
    ),
  ),
]);

/** The agents of the chats, by key. Each reply makes one write at once, and asks for approval of another. */
export const agents = new Map<string, object>(
  recoveries.map((recovery) => [
    workflowKey('chat', recovery),
    {
      instruction: 'Add the two entries of the job.',
      tools: [
        { tool: `ledger.add_${otherRecovery(recovery)}`, approval: false },
        { tool: `ledger.add_${recovery}`, approval: true },
      ],
    },
  ]),
);

/** The workflows that run every minute, by key. Each writes its key and its time as the business key. */
export const scheduled = new Map<string, object>(
  recoveries.map((recovery) => [
    `schedule-${recovery}`,
    {
      trigger: { type: 'schedule', cron: '* * * * *' },
      steps: inOrder(
        begin,
        { ...write('write', recovery), input: { ref: `schedule-${recovery}/{{ scheduled_at }}`, amount: 1 } },
        done,
      ),
    },
  ]),
);
