import { describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { calls, finishes, says, type ModelRequest } from '../support/model.ts';
import type { World } from '../support/world.ts';
import { action, form, rehearse, verdictsOf } from './support.ts';

const agent = (id: string, instruction: string, reads: string, fills: string, next?: string) => ({
  id,
  kind: 'agent',
  instruction,
  reads: [reads],
  fills: { [fills]: { type: 'text' } },
  next,
});

const instructionIn = ({ messages }: ModelRequest) =>
  /Your instruction:\n(.*)/.exec(String(messages[0]?.content))?.[1];

export function modelCases(world: World): void {
  describe('a rehearsal with a model', () => {
    const chain = (instruction: string) => ({
      trigger: form({ mail: 'text' }),
      steps: [
        agent('before', 'Find the sender.', 'mail', 'sender', 'sum'),
        agent('sum', instruction, 'mail', 'summary', 'apart'),
        agent('apart', 'Greet the sender.', 'sender', 'greeting', 'follows'),
        agent('follows', 'Translate it.', 'summary', 'german', 'book'),
        action('book', 'erp.book', { text: '{{ german }}' }),
      ],
    });

    test('asks again for a changed instruction and what follows from it, within its budget', async () => {
      const { api, model } = world;
      const reply = (request: ModelRequest) => {
        const isShort = JSON.stringify(request.messages).includes('short');
        const replies: Record<string, object> = {
          'Find the sender.': { sender: 'Example GmbH' },
          'Greet the sender.': { greeting: 'Hello' },
          'Translate it.': { german: isShort ? 'kurz' : 'lang' },
        };
        return finishes(replies[instructionIn(request) ?? ''] ?? { summary: isShort ? 'short' : 'long' });
      };
      model.script(reply);
      const key = await api.deploy(chain('Sum it up.'));
      const run = await api.run(key, { mail: 'A letter' });

      model.script(reply);
      const rehearsal = await rehearse(world, key, chain('Keep it short.'));
      expect(model.requests.map(instructionIn)).toEqual(['Keep it short.', 'Translate it.']);
      expect(rehearsal).toMatchObject({
        costEur: 0.00024,
        items: [{ verdict: 'changed', turns: { reused: 2, asked: 2 } }],
      });
      expect(rehearsal.items[0]?.changes[0]).toMatchObject({
        type: 'write',
        values: [{ path: 'text', before: 'lang', after: 'kurz' }],
      });
      expect((await api.ok('GET', `/runs/${run.id}`)).costEur).toBe(run.costEur);

      model.script(reply);
      const reworded = await rehearse(world, key, chain('Summarise it.'));
      expect(reworded.items).toMatchObject([{ verdict: 'same', turns: { reused: 3, asked: 1 } }]);

      model.script(reply);
      const reasons = [];
      for (const budgetEur of [0, 0.0001])
        reasons.push(...verdictsOf(await rehearse(world, key, undefined, { budgetEur })));
      expect(reasons).toEqual([
        expect.stringContaining('no budget'),
        expect.stringContaining('its budget of 0.0001 €'),
      ]);
      expect(model.requests).toEqual([]);
    });

    test('holds to the rule on hosting, and to three at once', async () => {
      const { api, model } = world;
      model.script(finishes({ summary: 'long' }));
      const one = (instruction: string) => ({
        trigger: form({ mail: 'text' }),
        steps: [agent('sum', instruction, 'mail', 'summary')],
      });
      const key = await api.deploy(one('Sum it up.'));
      await api.run(key, { mail: 'A letter' });
      await api.ok('PUT', `/workflows/${key}`, one('Keep it short.'));
      const start = () => api.request('POST', `/workflows/${key}/rehearsals`, {});

      model.script('hold');
      const open = [await start(), await start(), await start()];
      expect((await start()).status).toBe(429);
      await eventually('the model to be asked', () => model.requests.length === 3);
      for (const { body } of open) await api.ok('DELETE', `/rehearsals/${body.id}`);

      await api.ok('PUT', '/workspace', { euOnly: true });
      const refused = await start().finally(() => api.ok('PUT', '/workspace', { euOnly: false }));
      expect(refused.text).toContain('not hosted in the EU');
    });

    test("replays an agent's file, search, question, reads and edited write", async () => {
      const { api, model, erp } = world;
      await api.ok('PUT', '/documents/terms', { title: 'Terms', text: 'Invoices are due in thirty days.' });
      const clerk = (instruction: string, approval = true) => ({
        trigger: form({ invoice: 'file' }),
        steps: [
          {
            ...agent('read', instruction, 'invoice', 'number'),
            tools: [{ tool: 'erp.find' }, { tool: 'erp.book', approval }],
            documents: ['terms'],
            questions: true,
          },
        ],
      });
      erp.on('/find', () => ({ status: 404 }));
      const script = [
        calls('search_documents', { query: 'due' }),
        calls('ask_user', { question: 'Which cost centre?' }),
        calls('erp__find', { name: 'Example' }),
        calls('erp__book', { amount: 10 }),
        finishes({ number: 'RE-1' }),
      ];
      model.script(...script);
      const key = await api.deploy(clerk('Book invoices when they are due.'));
      const asking = await api.run(key, { invoice: (await api.upload('test/fixtures/files/notes.csv')).id });
      await api.decide(await api.decide(asking, { answer: '4100' }), {
        decision: 'approve',
        input: { amount: 9 },
      });
      const told = model.requests;

      await api.ok('PUT', '/documents/terms', { title: 'Terms', text: 'Invoices are due at once.' });
      model.script(...script);
      expect((await rehearse(world, key)).items).toMatchObject([
        { verdict: 'same', turns: { reused: 5, asked: 0 } },
      ]);
      const [unasked] = (await rehearse(world, key, clerk('Book invoices when they are due.', false))).items;
      expect(unasked?.changes).toMatchObject([
        { values: [{ before: 9, after: 10 }] },
        { type: 'approval', effect: 'removed' },
      ]);
      expect(model.requests).toEqual([]);

      expect(verdictsOf(await rehearse(world, key, clerk('Book all invoices that are due.')))).toEqual([
        'same',
      ]);
      expect(model.toldBefore(2)).toContain('due at once');
      expect(model.requests[4]?.messages.slice(-5)).toEqual(told[4]?.messages.slice(-5));

      model.script(calls('ask_user', { question: 'Which supplier?' }));
      expect((await rehearse(world, key)).items).toMatchObject([
        { verdict: 'incomplete', reason: expect.stringContaining('Which supplier?') },
      ]);
    });

    test('replays a responsibility check and a supervisor with its children', async () => {
      const { api, model } = world;
      const ticket = (team: string) => ({
        name: 'Ticket',
        trigger: form({ topic: 'text' }),
        steps: [action('open', 'erp.book', { topic: '{{ topic }}', team }, { approval: true })],
      });
      const workflow = await api.deploy(ticket('IT'));
      const key = await api.deploy({
        trigger: { ...form({ request: 'text' }), responsibility: 'Requests for help.' },
        steps: [
          {
            id: 'route',
            kind: 'supervisor',
            goal: 'Help.',
            reads: ['request'],
            workflows: [{ workflow }],
            into: 'routing',
          },
        ],
      });
      model.script(
        calls('decide', { responsible: true, reason: 'It is one.' }),
        calls('workflow_ticket', { reason: 'First.', input: { topic: 'Chair' } }),
        calls('workflow_ticket', { reason: 'Second.', input: { topic: 'VPN' } }),
        says({ content: 'One is open.', refusal: null }),
      );
      await api.decide(await api.decide(await api.run(key, { request: 'No VPN' }), { decision: 'reject' }));
      model.script();
      expect((await rehearse(world, key)).items).toMatchObject([
        { verdict: 'same', changes: [], turns: { reused: 4 } },
      ]);

      await api.deploy(ticket('Service desk'), workflow);
      expect((await rehearse(world, key)).items).toMatchObject([
        {
          verdict: 'changed',
          changes: [{ type: 'write', within: workflow, values: [{ path: 'team', after: 'Service desk' }] }],
        },
      ]);
    });
  });
}
