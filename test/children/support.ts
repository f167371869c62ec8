import { expect } from '@jest/globals';
import type { Run } from '../../schemas/runs/run.ts';
import type { Client } from '../support/client.ts';
import { calls, says } from '../support/model.ts';

export const tools = {
  order: { method: 'POST', path: '/orders', timeoutSeconds: 2 },
  note: { method: 'POST', path: '/notes' },
  find: { method: 'GET', path: '/found', readOnly: true },
};

export const form = (fields: object, rest: object = {}) => ({ type: 'form', fields, ...rest });

export const write = (tool: string, rest: object = {}) => ({
  id: tool,
  kind: 'action',
  tool: `erp.${tool}`,
  approval: false,
  ...rest,
});

export const output = (value: unknown) => ({ id: 'done', kind: 'output', value });

/** Links each step to the one after it. */
export const inOrder = (...steps: { id: string; [key: string]: unknown }[]) =>
  steps.map((step, index) => ({ ...step, next: steps[index + 1]?.id }));

export const call = (workflow: string, rest: object = {}) => ({
  id: 'sub',
  kind: 'call',
  workflow,
  into: 'got',
  ...rest,
});

/** A workflow that passes on the output of the one that it calls. */
export const caller = (workflow: string, rest: object = {}) => ({
  steps: inOrder(call(workflow, rest), output('{{ got }}')),
});

export const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

/** A workflow that orders the number `n`, and gives ten times that. */
export const orderingItem = (order: object = {}) => ({
  trigger: form({ n: { type: 'number' } }),
  steps: inOrder(write('order', { input: { n: '{{ n }}' }, ...order }), output('{{ n | times: 10 }}')),
});

/** A step that calls the workflow with each item of the field `list` as its `n`. */
export const callForEach = (workflow: string, rest: object = {}) =>
  call(workflow, { id: 'all', each: '{{ list }}', input: { n: '{{ item }}' }, into: 'results', ...rest });

/** A supervisor's model knows this workflow as `workflow_ticket`. */
export const ticketWorkflow = (steps: { id: string }[], fields: object = {}) => ({
  name: 'Ticket',
  trigger: form(fields),
  steps: inOrder(...steps),
});

/** A workflow of one supervisor step. A text stands for the workflow with that key. */
export const supervising = (workflows: (string | object)[], rest: object = {}) => ({
  trigger: form({ request: { type: 'text', required: false } }),
  steps: [
    {
      id: 'route',
      kind: 'supervisor',
      goal: 'Route the request.',
      reads: ['request'],
      workflows: workflows.map((workflow) => (typeof workflow === 'string' ? { workflow } : workflow)),
      into: 'outcome',
      ...rest,
    },
  ],
});

export const picks = (input: object = {}, name = 'workflow_ticket') =>
  calls(name, { reason: 'It fits.', input });
export const answers = says({ content: 'All done.' });

/** What an approval shows when its call may repeat a write. */
export const alreadyWritten = (text: RegExp) => ({
  'Already written': { value: expect.stringMatching(text) },
});

let childCount = 0;

/** Publishes a workflow without installing it. */
export async function publish(
  api: Client,
  definition: object,
  key = `child-${++childCount}`,
): Promise<string> {
  await api.ok('PUT', `/workflows/${key}`, { trigger: { type: 'manual' }, ...definition });
  await api.ok('POST', `/workflows/${key}/publish`);
  return key;
}

export function post(api: Client, { id }: { id: string }, verb: string, body?: object): Promise<Run> {
  return api.ok('POST', `/runs/${id}/${verb}?wait=60`, body);
}

export const get = (api: Client, id: string | undefined): Promise<Run> => api.ok('GET', `/runs/${id}`);

export function valueOf(run: Run, field: string) {
  const state = run.fields[field];
  if (!state || !('value' in state)) throw new Error(`"${field}" has no value in ${JSON.stringify(run)}`);
  // oxlint-disable-next-line typescript/no-explicit-any -- tests assert on the shape themselves
  return state.value as any;
}
