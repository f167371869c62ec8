import { describe, expect, test } from '@jest/globals';
import { calls, finishes } from '../support/model.ts';
import { useWorld } from '../support/world.ts';

const world = useWorld({
  mail: { method: 'POST', path: '/mails' },
  list: { method: 'GET', path: '/list', readOnly: true },
});

const form = (fields: object) => ({ type: 'form', fields });
const output = (id: string, value: unknown) => ({ id, kind: 'output', value });
const runSteps = async (...steps: object[]) => world.api.run(await world.api.deploy({ steps }));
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

describe('conditions and templates', () => {
  async function branch(op: string, value: unknown, input: object) {
    const check = {
      id: 'check',
      kind: 'condition',
      rules: [{ field: 'given', op, value, next: 'yes' }],
      otherwise: 'no',
    };
    const steps = [check, output('yes', true), output('no', false)];
    const run = await world.api.run(
      await world.api.deploy({ trigger: form({ given: { type: 'json', required: false } }), steps }),
      input,
    );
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

  test('a field that the branch did not fill gives a warning, then fails the step by name and sends no mail', async () => {
    const { api, erp } = world;
    const key = await api.deploy({
      trigger: form({ long: { type: 'boolean' } }),
      steps: [
        {
          id: 'check',
          kind: 'condition',
          rules: [{ field: 'long', op: 'eq', value: true, next: 'sum' }],
          otherwise: 'send',
        },
        { id: 'sum', kind: 'set', fills: { summary: 'Short' }, next: 'send' },
        {
          id: 'send',
          kind: 'action',
          tool: 'erp.mail',
          input: { text: 'Info: {{ summary }}' },
          approval: false,
        },
      ],
    });
    expect((await api.ok('POST', `/workflows/${key}/publish`)).warnings).toMatchObject([
      { path: 'steps[2].input.text' },
    ]);
    expect((await api.run(key, { long: 'No' })).error).toEqual({
      step: 'send',
      message: expect.stringContaining('summary'),
    });
    expect(erp.requests).toEqual([]);
  });

  test('values stay values, with every digit, from form to service and back', async () => {
    const { api, erp } = world;
    erp.on('/mails', () => ({
      text: '{"id": 9007199254740993, "$set": {"a.b": 1}, "__proto__": {"x": 1}}',
    }));
    const key = await api.deploy({
      trigger: form({ constructor: { type: 'text' }, big: { type: 'number' } }),
      steps: [
        {
          id: 'constructor',
          kind: 'action',
          tool: 'erp.mail',
          approval: false,
          input: { text: '{{ constructor }}', big: '{{ big }}' },
          fills: { all: '{{ result }}' },
          next: 'end',
        },
        output('end', '{{ all }}'),
      ],
    });
    const input = '{"input": {"constructor": "\\"}, {{ big }} $& ✓", "big": 12345678901234567890}}';
    const { text } = await api.request('POST', `/workflows/${key}/runs?wait=60`, input);
    expect(erp.requests[0]?.text).toBe('{"text":"\\"}, {{ big }} $& ✓","big":12345678901234567890}');
    expect(text).toContain('"output":{"id":9007199254740993,"$set":{"a.b":1},"__proto__":{"x":1}}');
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
    expect(run.fields).toEqual({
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
      output: null,
      error: { step: 'stop', message: 'No order found' },
    });
  });

  test('onFailure: continue turns a failure into no value', async () => {
    world.erp.on('/list', () => ({ status: 404, text: 'Gone' }));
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

  test('a loop that does not end fails at maxVisits', async () => {
    const run = await runSteps(...countingLoop(1000));
    expect(run.error).toEqual({ step: 'count', message: expect.stringContaining('maxVisits') });
    expect(run.steps.filter(({ id }) => id === 'count')).toHaveLength(25);
  });
});

describe('size', () => {
  test('a loop of hundreds of rounds finishes, across several executions', async () => {
    const run = await runSteps(...countingLoop(510, 510));
    expect([run.output, run.steps.length]).toEqual([510, 1021]);
    expect(await world.instance.history(run)).toContain('continuedExecutionRunId');
    const [listed] = (await world.api.ok('GET', `/runs?workflow=${run.workflow}`)).items;
    expect([listed.abridged, listed.steps.length]).toEqual([true, 100]);
  });

  test('a result of many megabytes passes through, and one beyond the limit fails the step by name', async () => {
    const { api, erp } = world;
    erp.on('/list', (_request, count) => ({
      body: { text: 'x'.repeat(count === 1 ? 6_000_000 : 17 * 1024 * 1024) },
    }));
    const run = await runSteps(
      { id: 'read', kind: 'action', tool: 'erp.list', fills: { text: '{{ result.text }}' }, next: 'send' },
      { id: 'send', kind: 'action', tool: 'erp.mail', input: { text: '{{ text }}' }, approval: false },
    );
    expect([run.status, erp.received('/mails')[0]?.text.length]).toEqual(['completed', 6_000_011]);
    expect((await api.run(run.workflow)).error?.message).toContain('limit of 16 MiB');
  });

  test('with 800 KB of context and 100 reads of 5 KB, history grows by a small constant per call', async () => {
    const { api, erp, model, instance } = world;
    erp.on('/list', () => ({ body: { text: 'r'.repeat(5000) } }));
    model.script((request) => (request.messages.length < 202 ? calls('erp__list', {}) : finishes({})));
    const work = {
      id: 'work',
      kind: 'agent',
      instruction: 'Read all.',
      reads: ['context'],
      tools: [{ tool: 'erp.list' }],
      maxTurns: 101,
    };
    const key = await api.deploy({ trigger: form({ context: { type: 'text' } }), steps: [work] });
    const run = await api.until(await api.start(key, { context: 'c'.repeat(800_000) }), 'completed', 150_000);
    expect(erp.requests).toHaveLength(100);
    const { historySize } = await instance.temporal.describe(run);
    expect(historySize! / 100).toBeLessThan(2500);
  }, 180_000);
});

describe('records', () => {
  const records = (id: string, tool: string, input: object, rest: object = {}) => ({
    id,
    kind: 'action',
    tool: `records.${tool}`,
    input,
    approval: false,
    fills: { [id]: '{{ result }}' },
    ...rest,
  });

  test('of ten copies at once, exactly one is new', async () => {
    const { api } = world;
    const add = records(
      'added',
      'add',
      { table: 'copies', values: { number: 'RE-7' }, unique: 'number' },
      { next: 'end' },
    );
    const key = await api.deploy({ steps: [add, output('end', '{{ added.created }}')] });
    const runs = await Promise.all(Array.from({ length: 10 }, () => api.run(key)));
    expect(runs.map(({ output }) => output).sort()).toEqual([...Array(9).fill(false), true]);
    expect((await api.ok('GET', '/records')).items).toContainEqual({ name: 'copies', rows: 1 });
  });

  test('a row is updated and found, keeps its origins, and cannot become a twin of another', async () => {
    const table = 'orders';
    const run = await runSteps(
      { id: 'read', kind: 'action', tool: 'erp.list', fills: { number: '{{ result.id }}' }, next: 'first' },
      records(
        'first',
        'add',
        { table, values: { number: '{{ number }}', state: 'open' }, unique: ['number'] },
        { next: 'second' },
      ),
      records(
        'second',
        'add',
        { table, values: { number: 'R-2', state: 'open' }, unique: ['number'] },
        { next: 'paid' },
      ),
      records(
        'paid',
        'update',
        { table, id: '{{ first.id }}', values: { state: 'paid' } },
        { next: 'found' },
      ),
      records('found', 'find', { table, where: { state: 'Paid' } }, { next: 'twin' }),
      records('twin', 'update', { table, id: '{{ second.id }}', values: { number: 'r-1' } }),
    );
    expect(run.fields.found).toMatchObject({
      value: { items: [{ values: { number: 'R-1', state: 'paid' } }], next: null },
      origins: ['erp.list'],
    });
    expect(run.error).toEqual({
      step: 'twin',
      message: 'records.update failed: another row has the same number.',
    });
  });
});
