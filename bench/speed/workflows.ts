type Step = { id: string; [key: string]: unknown };

export const tools = {
  read: { method: 'GET', path: '/read', readOnly: true },
  hold: { method: 'GET', path: '/hold', readOnly: true },
  write: { method: 'POST', path: '/write' },
};

const trigger = { type: 'form', fields: { job: { type: 'text' } } };

export const read = (id: string, tool = 'sink.read'): Step => ({
  id,
  kind: 'action',
  tool,
  fills: { amount: '{{ result.amount }}' },
});

const write = (step: number, job: string, approval = false): Step => ({
  id: `write${step}`,
  kind: 'action',
  tool: 'sink.write',
  input: { run: `{{ ${job} }}`, step },
  approval,
});

export const inOrder = (steps: Step[]) =>
  steps.map((step, index) => (step.kind === 'condition' ? step : { ...step, next: steps[index + 1]?.id }));

const ifLarge: Step = {
  id: 'check',
  kind: 'condition',
  rules: [{ field: 'amount', op: 'gt', value: 1, next: 'write1' }],
};

const five = (job: string) => inOrder([read('read1'), ifLarge, write(1, job), read('read2'), write(2, job)]);

export const quick = { trigger, steps: five('job') };
export const delivered = { trigger: { type: 'webhook' }, steps: five('body.job') };
export const approved = {
  trigger,
  steps: inOrder([read('read1'), ifLarge, write(1, 'job'), write(2, 'job', true)]),
};

export const thinking = {
  trigger,
  steps: [
    {
      id: 'think',
      kind: 'agent',
      instruction: 'Read until you know enough.',
      tools: [{ tool: 'sink.read' }],
      maxTurns: 1000,
      fills: { word: { type: 'text' } },
    },
  ],
};
