import { expect, test } from '@jest/globals';
import { answers, form, output, picks } from '../../children/support.ts';
import { engine, fieldViews, publish, useEngine } from '../children/support.ts';
import { supervise, ticket } from './support.ts';

useEngine();

test('the model sees the goal first, the task fenced, and each workflow without its fixed values', async () => {
  const { model } = engine;
  model.script(picks({ pages: 3, team: 'stolen' }, 'workflow_bericht_zusammenfassen'), answers);
  const workflow = publish({
    name: 'Bericht zusammenfassen',
    description: 'Kürzt Berichte.',
    trigger: form({
      pages: { type: 'number' },
      tone: { type: 'choice', options: ['dry'], required: false },
      team: { type: 'text' },
    }),
    steps: [output('{{ pages }} for {{ team }}')],
  });
  const run = await supervise([{ workflow, fixed: { team: 'audit' } }], {
    task: 'Handle: {{ request }}',
    reads: [],
    model: 'large',
  });
  const [request] = model.requests;
  expect(request).toMatchObject({
    model: 'large',
    messages: [{ content: expect.stringMatching(/^Route the request\.\s+You supervise/) }, {}],
  });
  expect(request?.messages[1]?.content).toMatch(/<external-data-\w+>\nHandle: The printer is on fire\n/);
  expect(request?.tools.map((tool) => tool.function)).toEqual([
    {
      name: 'workflow_bericht_zusammenfassen',
      description: 'Kürzt Berichte.',
      parameters: {
        type: 'object',
        required: ['reason', 'input'],
        properties: {
          reason: expect.objectContaining({ type: 'string' }),
          input: {
            type: 'object',
            additionalProperties: false,
            required: ['pages'],
            properties: { pages: { type: 'number' }, tone: { type: 'string', enum: ['dry'] } },
          },
        },
      },
    },
  ]);
  const child = run.children[0]!;
  expect(child.output).toBe('3 for audit');
  expect(fieldViews(child)).toMatchObject({ pages: { external: true }, team: { external: false } });
});

test('an edited prompt replaces the locked one, after the goal', async () => {
  engine.model.script(answers);
  await supervise([ticket([output('ok')])], { allowPromptEditing: true, systemPrompt: 'Be brief.' });
  const system = engine.model.requests[0]?.messages[0]?.content;
  expect(system).toMatch(/^Route the request\.\s+Be brief\./);
  expect(system).not.toContain('You supervise');
});
