import type { Run } from '../../schemas/runs/run.ts';
import { Talk } from '../../test/chat/talk.ts';
import type { Client } from '../../test/support/client.ts';
import { eventually } from '../../test/support/eventually.ts';
import { calls, finishes, says, streams, type ScriptedModel } from '../../test/support/model.ts';
import type { Answer, Service } from '../../test/support/service.ts';

export interface Office {
  api: Client;
  erp: Service;
  model: ScriptedModel;
}

interface OpenRun {
  /** How many requests the service should have got for it in the end, refused and repeated ones included. */
  writes: number;
  /** Brings a run of the earlier release to its state, and gives what finishes it after the upgrade. */
  open: (office: Office, job: string) => Promise<() => Promise<{ status: string }>>;
}

export async function furnish({ api, erp }: Office): Promise<void> {
  const post = (path: string) => ({ method: 'POST', path });
  const tools = {
    order: post('/orders'),
    troubled: post('/troubled'),
    keyed: { ...post('/troubled'), idempotencyHeader: 'Idempotency-Key' },
  };
  await api.ok('PUT', '/integrations/erp', {
    baseUrl: erp.url,
    auth: { type: 'bearer', token: 'a-secret' },
    tools,
  });
}

const order = (job: string, rest: object = {}) => ({
  id: 'order',
  kind: 'action',
  tool: 'erp.order',
  input: { job },
  ...rest,
});
const runSteps = async (api: Client, ...steps: object[]) => api.run(await api.deploy({ steps }));
const post = (api: Client, run: Run, verb: string, body?: object): Promise<Run> =>
  api.ok('POST', `/runs/${run.id}/${verb}?wait=60`, body);

async function approveAll(api: Client, { id }: Run): Promise<Run> {
  let run = await api.rested({ id });
  while (run.pending.length > 0) run = await api.decide(run);
  return run;
}

/** Starts a write, and gives the service's first answer to it. Later requests succeed. */
async function troubledWrite(
  { api, erp }: Office,
  job: string,
  answer: Answer,
  tool = 'erp.troubled',
): Promise<Run> {
  const count = () => erp.received('/troubled').filter(({ json }) => json?.job === job).length;
  erp.on('/troubled', ({ json }) => (json?.job === job && count() === 1 ? answer : {}));
  const run = await api.start(await api.deploy({ steps: [order(job, { tool, approval: false })] }));
  await eventually('the write', count);
  return answer === 'hold' ? run : api.rested(run);
}

export const openRuns: Record<string, OpenRun> = {
  'waiting for an approval': {
    writes: 1,
    async open({ api }, job) {
      const run = await runSteps(api, order(job));
      return () => api.decide(run);
    },
  },
  "waiting for an answer to its agent's question": {
    writes: 1,
    async open({ api, model }, job) {
      model.script(calls('ask_user', { question: 'Which colour?' }));
      const work = {
        id: 'work',
        kind: 'agent',
        instruction: 'Order.',
        questions: true,
        tools: [{ tool: 'erp.order' }],
      };
      const trigger = { type: 'form', fields: { note: { type: 'text', required: false } } };
      const run = await api.run(await api.deploy({ trigger, steps: [work] }));
      return async () => {
        model.script(calls('erp__order', { job }), finishes({}));
        return api.decide(await api.decide(run, { answer: 'Green' }));
      };
    },
  },
  'in the middle of a list': {
    writes: 4,
    async open({ api }, job) {
      const workflow = await api.deploy({ steps: [order(job)] });
      const all = { id: 'all', kind: 'call', workflow, each: [1, 2, 3, 4], concurrency: 2 };
      const run = await api.decide(await runSteps(api, all));
      return () => approveAll(api, run);
    },
  },
  "waiting for its supervisor's child": {
    writes: 1,
    async open({ api, model }, job) {
      const workflow = await api.deploy({ steps: [order(job)] }, 'child');
      model.script(calls('workflow_child', { reason: 'It fits.', input: {} }));
      const run = await runSteps(api, {
        id: 'route',
        kind: 'supervisor',
        goal: 'Order.',
        workflows: [{ workflow }],
      });
      return () => {
        model.script(says({ content: 'Done.' }));
        return api.decide(run);
      };
    },
  },
  'a reply in a chat, with an open card': {
    writes: 1,
    async open({ api, model }, job) {
      await api.ok('PUT', '/agents/buyer', { instruction: 'Order.', tools: [{ tool: 'erp.order' }] });
      model.script(calls('erp__order', { job }));
      const talk = await Talk.begin(api, { agent: 'buyer' });
      const asked = await talk.say('Order one.');
      return async () => {
        model.script(streams('Ordered.'));
        await talk.decide(asked);
        await talk.until('the answer', ({ messages }) => messages.at(-1)?.text === 'Ordered.');
        return api.rested({ id: String(asked.cards[0]?.run) });
      };
    },
  },
  'parked after a 429': {
    writes: 2,
    async open(office, job) {
      const run = await troubledWrite(office, job, { status: 429, headers: { 'retry-after': '600' } });
      return () => post(office.api, run, 'resume');
    },
  },
  'failed after a 400': {
    writes: 2,
    async open(office, job) {
      const run = await troubledWrite(office, job, { status: 400 });
      return () => post(office.api, run, 'retry');
    },
  },
  'stopped at a write in doubt': {
    writes: 1,
    async open(office, job) {
      const run = await troubledWrite(office, job, 'drop');
      return () => post(office.api, run, 'resume', { outcome: 'done' });
    },
  },
  'asleep in a wait step': {
    writes: 1,
    async open({ api }, job) {
      const pause = { id: 'pause', kind: 'wait', seconds: 15, next: 'order' };
      const run = await api.start(await api.deploy({ steps: [pause, order(job, { approval: false })] }));
      await api.until(run, 'running');
      return () => api.until(run, 'completed');
    },
  },
  'in mid-write, with an idempotency key': {
    writes: 2,
    async open(office, job) {
      const run = await troubledWrite(office, job, 'hold', 'erp.keyed');
      return () => office.api.until(run, 'completed');
    },
  },
  'in mid-write, without one': {
    writes: 1,
    async open(office, job) {
      const run = await troubledWrite(office, job, 'hold');
      return async () =>
        post(office.api, await office.api.until(run, 'interrupted'), 'resume', { outcome: 'done' });
    },
  },
};
