import { beforeEach, describe, expect, test } from '@jest/globals';
import { fieldViewsOf } from '../../engine/fields.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { TestEngine } from './support/engine.ts';
import { workflowOf } from './support/workflow.ts';

const tools = {
  mail: { method: 'POST', path: '/mails' },
  list: { method: 'GET', path: '/list', readOnly: true },
};

let engine: TestEngine;
beforeEach(() => void (engine = new TestEngine(tools)));

const form = (fields: object) => ({ type: 'form', fields });
const output = (id: string, value: unknown) => ({ id, kind: 'output', value });
const runSteps = (...steps: object[]) => engine.start(workflowOf(...steps));

describe('conditions and templates', () => {
  async function branch(op: string, value: unknown, input: object) {
    const rules = [{ field: 'given', op, value, next: 'yes' }];
    const steps = [
      { id: 'check', kind: 'condition', rules, otherwise: 'no' },
      output('yes', true),
      output('no', false),
    ];
    const trigger = form({ given: { type: 'json', required: false } });
    const run = await engine.start({ trigger, steps }, input as JsonObject);
    return run.error?.message ?? run.output;
  }

  test.each([
    [42, 'eq', '42', true],
    ['9', 'gt', 10, false],
    ['007', 'eq', '7', false],
    ['1.428,50', 'gt', 1000, true],
    ['soon', 'gt', 1000, expect.stringContaining('"given"')],
    [null, 'gt', 1000, expect.stringContaining('"given"')],
    [[], 'empty', undefined, true],
    [0, 'empty', undefined, false],
    [false, 'contains', 'x', false],
  ])('%j %s %j', async (given, op, value, expected) => {
    expect(await branch(op, value, { given })).toEqual(expected);
  });

  test('a field that the branch did not fill fails the step by name, and no mail is sent', async () => {
    const rules = [{ field: 'long', op: 'eq', value: true, next: 'sum' }];
    const steps = [
      { id: 'check', kind: 'condition', rules, otherwise: 'send' },
      { id: 'sum', kind: 'set', fills: { summary: 'Short' }, next: 'send' },
      {
        id: 'send',
        kind: 'action',
        tool: 'erp.mail',
        input: { text: 'Info: {{ summary }}' },
        approval: false,
      },
    ];
    const run = await engine.start({ trigger: form({ long: { type: 'boolean' } }), steps }, { long: 'No' });
    expect(run.error).toEqual({ step: 'send', message: expect.stringContaining('summary') });
    expect(engine.erp.requests).toEqual([]);
  });

  test('what a step makes from outside content is external, and what it makes from nothing is not', async () => {
    const run = await runSteps(
      {
        id: 'read',
        kind: 'action',
        tool: 'erp.list',
        fills: { id: '{{ result.id }}', gone: '{{ result.nothing }}' },
        next: 'set',
      },
      { id: 'set', kind: 'set', fills: { label: 'No. {{ id }}', own: 'Ours' } },
    );
    expect(fieldViewsOf(run.fields)).toEqual({
      id: { value: 'R-1', external: true, origins: ['erp.list'] },
      gone: { noValue: expect.stringContaining('result.nothing') },
      label: { value: 'No. R-1', external: true, origins: ['erp.list'] },
      own: { value: 'Ours', external: false, origins: [] },
    });
  });
});

describe('failures', () => {
  test('an output with fail ends the run with its message', async () => {
    const run = await runSteps({ ...output('stop', 'No order found'), fail: true });
    expect(run).toMatchObject({
      status: 'failed',
      output: undefined,
      error: { step: 'stop', message: 'No order found' },
    });
  });

  test('onFailure: continue turns a failure into no value', async () => {
    engine.erp.on('/list', () => ({ status: 404, text: 'Gone' }));
    const read = {
      id: 'read',
      kind: 'action',
      tool: 'erp.list',
      fills: { id: '{{ result.id }}' },
      onFailure: 'continue',
      next: 'end',
    };
    const run = await runSteps(read, output('end', '{{ id | default: "none" }}'));
    expect(run).toMatchObject({
      status: 'completed',
      output: 'none',
      fields: { id: { noValue: expect.stringContaining('404: Gone') } },
    });
  });
});

describe('a loop', () => {
  const countingLoop = (rounds: number, maxVisits?: number) => [
    { id: 'count', kind: 'set', fills: { n: '{{ n | default: 0 | plus: 1 }}' }, maxVisits, next: 'more' },
    {
      id: 'more',
      kind: 'condition',
      maxVisits,
      rules: [{ field: 'n', op: 'lt', value: rounds, next: 'count' }],
      otherwise: 'end',
    },
    output('end', '{{ n }}'),
  ];

  test('that does not end fails at maxVisits', async () => {
    const run = await runSteps(...countingLoop(1000));
    expect(run.error).toEqual({ step: 'count', message: expect.stringContaining('maxVisits') });
    expect(run.steps.filter(({ step }) => step === 'count')).toHaveLength(25);
  });

  test('of hundreds of rounds finishes', async () => {
    const run = await runSteps(...countingLoop(510, 510));
    expect([run.output, run.steps.length]).toEqual([510, 1021]);
  });
});
