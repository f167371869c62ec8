// Runs and chat replies in which a model is at work.
import assert from 'node:assert/strict';
import type { JournalEntry } from '../../../schemas/runs/run.ts';
import { Talk } from '../../../test/chat/talk.ts';
import { eventually } from '../../../test/support/eventually.ts';
import { calls, finishes, says, streams, toolCall } from '../../../test/support/model.ts';
import { asking, order, startSteps, type Scenario, type Scene } from '../scenario.ts';

const agent = (job: string, tool: string, rest: object = {}) => ({
  id: 'work',
  kind: 'agent',
  instruction: `Order for ${job}.`,
  tools: [{ tool, approval: false }],
  ...rest,
});

async function talkTo({ api, job }: Scene, abilities: object): Promise<Talk> {
  await api.ok('PUT', `/agents/${job}`, { instruction: `Order for ${job}.`, ...abilities });
  return Talk.begin(api, { agent: job });
}

async function answered(talk: Talk) {
  const { reply } = await talk.until('the answer', ({ messages }) => messages.at(-1)?.text === 'Ordered.');
  return talk.api.rested({ id: String(reply) });
}

export const agentScenarios: Record<string, Scenario> = {
  "an agent's question": {
    orders: 1,
    turns: 3,
    async play({ api, model, job, until }) {
      const question = calls('ask_user', { question: 'Which colour?' });
      model.script(job, question, calls('erp__order', { job }), finishes({}));
      const trigger = { type: 'form', fields: { note: { type: 'text', required: false } } };
      const workflow = await api.deploy({ trigger, steps: [agent(job, 'erp.order', { questions: true })] });
      const run = await asking(api, await api.start(workflow));
      await until('upgraded');
      return api.decide(run, { answer: 'Green' });
    },
  },
  'an agent in mid-turn, after a write': {
    orders: 1,
    turns: 3,
    async play({ api, model, job, until }) {
      model.script(job, calls('erp__order', { job }), 'hold', finishes({}));
      await until('last seconds');
      const run = await startSteps(api, agent(job, 'erp.order'));
      await model.awaitCalls(job, 2);
      await until('upgraded');
      return api.rested(run);
    },
  },
  'an agent between two calls of a turn': {
    orders: 2,
    turns: 2,
    async play({ api, erp, model, job, until }) {
      const both = [1, 2].map((item) => toolCall('erp__order_slowly', { job, item }));
      model.script(job, says({ tool_calls: both }, 'tool_calls'), finishes({}));
      const answer = erp.answerNextLater(job, {});
      await until('last seconds');
      const run = await startSteps(api, agent(job, 'erp.order_slowly'));
      await erp.awaitCalls(job);
      await until('Temporal frozen');
      answer();
      await eventually(
        'the end of the first call',
        async () => {
          const { items } = (await api.ok('GET', `/runs/${run.id}/journal`)) as { items: JournalEntry[] };
          return items.some(({ type }) => type === 'result');
        },
        10_000,
      );
      assert.equal(erp.ordersOf(job).length, 1);
      await until('upgraded');
      return api.rested(run);
    },
  },
  'the responsibility check': {
    orders: 1,
    turns: 2,
    async play({ api, model, job, until }) {
      model.script(job, 'hold', calls('decide', { responsible: true, reason: 'It is an order.' }));
      const trigger = { type: 'form', fields: { note: { type: 'text' } }, responsibility: 'Orders only.' };
      const workflow = await api.deploy({ trigger, steps: [order(job)] });
      await until('last seconds');
      const run = await api.start(workflow, { note: job });
      await model.awaitCalls(job);
      await until('upgraded');
      return api.rested(run);
    },
  },
  'a chat reply with an open approval': {
    orders: 1,
    turns: 2,
    async play(scene) {
      const { model, job, until } = scene;
      model.script(job, calls('erp__order', { job }), streams('Ordered.'));
      const talk = await talkTo(scene, { tools: [{ tool: 'erp.order' }] });
      const asked = await talk.say('Order one.');
      await until('upgraded');
      await talk.decide(asked);
      return answered(talk);
    },
  },
  "a chat reply with a workflow's open card": {
    orders: 1,
    turns: 2,
    async play(scene) {
      const { api, model, job, until } = scene;
      model.script(job, calls('workflow_offered', {}), streams('Ordered.'));
      const talk = await talkTo(scene, { workflows: [await api.deploy({ steps: [order(job)] }, 'offered')] });
      const asked = await talk.say('Order one.');
      await until('upgraded');
      await talk.decide(asked);
      return answered(talk);
    },
  },
  'a chat reply that is being written': {
    orders: 1,
    turns: 3,
    async play(scene) {
      const { model, job, until } = scene;
      model.script(job, calls('erp__order', { job }), 'hold', streams('Ordered.'));
      const talk = await talkTo(scene, { tools: [{ tool: 'erp.order', approval: false }] });
      await until('last seconds');
      await talk.sayWithoutWaiting('Order one.');
      await model.awaitCalls(job, 2);
      await until('upgraded');
      return answered(talk);
    },
  },
};
