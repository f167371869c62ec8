import { beforeEach, describe, expect, test } from '@jest/globals';
import type { TestEngine } from '../support/engine.ts';
import { action, doubled, end, flow, moveTo, newEngine } from './support.ts';

// Each test is of something for which a move is refused, or of a harmless change that looks like it.

let engine: TestEngine;
beforeEach(() => {
  engine = newEngine();
});

const start = (...steps: object[]) => engine.start(flow(...steps), { amount: 5 });
const gate = (next?: string) => ({ id: 'gate', kind: 'ask', fields: { ok: { type: 'text' } }, next });
const first = action('book', 'book', { next: 'gate' });
const isLarge = (next: string) => ({
  id: 'size',
  kind: 'condition',
  rules: [{ field: 'amount', op: 'gt', value: 1, next }],
});
const other = action('notify', 'book', { input: { note: 'Booked.' } });

test.each<[string, object[], string]>([
  ['put after the step', [gate('book'), action('book', 'book')], 'book'],
  ['renamed', [gate('enter'), action('enter', 'book', doubled)], 'enter'],
  ['given a renamed tool too', [gate('enter'), action('enter', 'book_too')], 'enter'],
  ['copied', [first, gate('again'), action('again', 'book')], 'again'],
  [
    'given another id and another tool',
    [gate('enter'), action('enter', 'pay', { input: { to: 'us' } })],
    'enter',
  ],
  [
    'copied with other spaces',
    [first, gate('again'), action('again', 'book', { input: { amount: '{{amount}}' } })],
    'again',
  ],
  [
    'left to an agent as well',
    [first, gate('work'), { id: 'work', kind: 'agent', instruction: 'Book.', tools: [{ tool: 'erp.book' }] }],
    'work',
  ],
  [
    'put into a branch',
    [gate('all'), { id: 'all', kind: 'parallel', branches: ['enter'] }, action('enter', 'book', doubled)],
    'enter',
  ],
  [
    'split',
    [
      { ...first, input: {} },
      gate('rest'),
      action('rest', 'pay', { input: { to: 'us', sum: '{{ amount | abs }}' } }),
    ],
    'rest',
  ],
  [
    'now on another path',
    [
      { ...isLarge('gate'), otherwise: 'book' },
      action('book', 'book'),
      gate('large'),
      action('large', 'book', doubled),
    ],
    'large',
  ],
  ['put into a called workflow', [gate('sub'), { id: 'sub', kind: 'call', workflow: 'sub' }], 'sub'],
  [
    'in a new loop',
    [
      first,
      gate('loop'),
      { id: 'loop', kind: 'condition', rules: [{ field: 'ok', op: 'empty', next: 'book' }] },
    ],
    'book',
  ],
  [
    'swapped with a later one',
    [{ ...other, id: 'book', next: 'gate' }, gate('notify'), action('notify', 'book')],
    'notify',
  ],
  [
    'merged into a later one',
    [gate('notify'), { ...other, input: { note: 'Booked.', total: '{{ amount | round }}' } }],
    'notify',
  ],
  [
    'partly merged into a later one',
    [
      { ...first, input: { note: 'Seen.' } },
      gate('notify'),
      { ...other, input: { note: 'Booked.', total: '{{ amount | round }}' } },
    ],
    'notify',
  ],
])('a finished write that is %s', async (_how, steps, step) => {
  engine.publish('sub', { trigger: { type: 'manual' }, steps: [action('inner', 'book', { input: {} })] });
  const run = await start(first, gate('notify'), other);
  expect(await moveTo(engine, run, flow(...steps))).toEqual([
    { type: 'write_again', step, tool: 'erp.book', written: 'book' },
  ]);
});

test.each<[string, object[]]>([
  ['changed', [first, gate('notify'), { ...other, input: { note: 'Done.' } }]],
  ['renamed, as is the finished one', [{ ...first, id: 'enter' }, gate('tell'), { ...other, id: 'tell' }]],
  [
    'added, while the finished one is renamed',
    [{ ...first, id: 'enter' }, gate('more'), action('more', 'book', { input: { fee: 1 } })],
  ],
  [
    'added, while the finished one is mended',
    [{ ...first, ...doubled }, gate('more'), action('more', 'book', { input: { fee: 1 } })],
  ],
  [
    'given another tool, as is the finished one',
    [{ ...first, tool: 'erp.take_back' }, gate('notify'), { ...other, tool: 'erp.take_back' }],
  ],
  ['kept, while the finished one is dropped', [gate('notify'), other]],
  ['added', [first, gate('more'), action('more', 'book', { input: { fee: 1 }, next: 'notify' }), other]],
])('but not another write that is %s', async (_how, steps) => {
  const run = await start(first, gate('notify'), other);
  expect(await moveTo(engine, run, flow(...steps))).toEqual([]);
});

test('a write that one move has dropped and a second brings back', async () => {
  const run = await start(first, gate());
  expect(await moveTo(engine, run, flow(gate()))).toEqual([]);
  expect(await moveTo(engine, run, flow(gate('late'), action('late', 'book')))).toMatchObject([
    { type: 'write_again' },
  ]);
});

test('a write that a loop led back to, and that now follows in any case', async () => {
  const rework = (next: string) => ({
    id: 'rework',
    kind: 'condition',
    rules: [{ field: 'ok', op: 'eq', value: 'no', next }],
  });
  const run = await start(first, gate('rework'), rework('book'));
  expect(
    await moveTo(engine, run, flow(gate('book'), { ...first, next: 'rework' }, rework('gate'))),
  ).toMatchObject([{ type: 'write_again' }]);
  expect(await moveTo(engine, run, flow({ ...first, ...doubled }, gate('rework'), rework('book')))).toEqual(
    [],
  );
});

test('other writes ahead of a run that comes from a backup', async () => {
  const run = await start(gate('notify'), other);
  engine.tables.runs.set(run.id, { ...run.state, restored: true });
  expect(await moveTo(engine, run, flow(gate('book'), { ...first, next: 'notify' }, other))).toEqual([
    { type: 'restored' },
  ]);
  expect(await moveTo(engine, run, flow(gate('notify'), { ...other, next: 'end' }, end))).toEqual([]);
});

describe('a check that the run would skip', () => {
  const sign = { id: 'sign', kind: 'ask', to: ['anna'], fields: { note: { type: 'text' } }, next: 'gate' };
  const [free, gated] = [action('book', 'book'), action('book', 'book', { approval: true })];
  const large = { ...gated, id: 'large' };

  test.each<[string, object[], object[], string]>([
    ['an approval has become an earlier sign-off', [gate('book'), gated], [sign, gate('book'), free], 'sign'],
    ['a new write comes with a sign-off', [gate()], [sign, gate('book'), free], 'sign'],
    [
      'a condition comes earlier',
      [gate('size'), { ...isLarge('large'), otherwise: 'book' }, free, large],
      [{ ...isLarge('large'), otherwise: 'gate' }, gate('book'), free, large],
      'size',
    ],
  ])('%s', async (_how, before, after, step) => {
    expect(await moveTo(engine, await start(...before), flow(...after))).toEqual([
      { type: 'check_skipped', step, write: 'book' },
    ]);
  });

  test.each<[string, object[], object[]]>([
    ['a later approval is dropped', [gate('book'), gated], [gate('book'), free]],
    ['a sign-off is added', [gate('book'), free], [sign, gate('book'), free]],
    [
      'checks are renamed',
      [isLarge('gate'), gate('large'), { ...large, next: 'book' }, free],
      [{ ...isLarge('gate'), id: 'check' }, gate('big'), { ...large, id: 'big', next: 'book' }, free],
    ],
  ])('but not if %s', async (_how, before, after) => {
    expect(await moveTo(engine, await start(...before), flow(...after))).toEqual([]);
  });
});

test.each<[object, object, boolean]>([
  [
    { type: 'choice', options: ['approved', 'rejected'] },
    { value: '{{ verdict | default: "approved" }}' },
    true,
  ],
  [{ type: 'boolean' }, { value: '{{ verdict }}' }, true],
  [{ type: 'file' }, { value: '{{ verdict }}' }, true],
  [{ type: 'choice', options: ['yes', 'no', 'later'] }, { value: '{{ verdict }}' }, false],
  [{ type: 'boolean' }, {}, false],
])('a value under the new declaration %j, with the output %j: %s', async (declared, output, isRefused) => {
  const asking = (verdict: object) => ({
    trigger: { type: 'form', fields: { verdict } },
    steps: [gate('end'), { ...end, ...output }],
  });
  const run = await engine.start(asking({ type: 'text' }), { verdict: 'no' });
  expect(await moveTo(engine, run, asking(declared))).toEqual(
    isRefused ? [{ type: 'field_unfit', step: 'end', field: 'verdict' }] : [],
  );
});

const risk = { id: 'rate', kind: 'set', fills: { risk: 'high' }, next: 'gate' };
const rule = (op: string) => ({ field: 'risk', op, ...(op === 'eq' && { value: 'high' }), next: 'end' });

test.each<[object[], boolean]>([
  [[{ ...end, value: '{{ risk }}' }], true],
  [[{ id: 'use', kind: 'condition', rules: [rule('eq')] }, end], true],
  [[{ ...end, value: '{{ risk | default: "low" }}' }], false],
  [[{ id: 'use', kind: 'condition', rules: [rule('empty'), rule('eq')] }, end], false],
  [
    [
      { ...risk, id: 'use', next: 'end' },
      { ...end, value: '{{ risk }}' },
    ],
    false,
  ],
])('a field of a new earlier step that is read by %j: %s', async (steps, isRefused) => {
  const run = await start(gate('end'), end);
  const step = (steps[0] as { id: string }).id;
  expect(await moveTo(engine, run, flow(risk, gate(step), ...steps))).toEqual(
    isRefused ? [{ type: 'field_missing', step, field: 'risk' }] : [],
  );
});

test('outside content that the new version takes for its own', async () => {
  const look = action('find', 'look', { fills: { account: '{{ result.id }}' }, next: 'gate' });
  const run = await start(look, gate());
  const own = { id: 'find', kind: 'set', fills: { account: 'ours' }, next: 'gate' };
  const pay = action('pay', 'pay', { input: { to: '{{ account }}' } });
  expect(await moveTo(engine, run, flow(own, gate('pay'), pay))).toEqual([
    { type: 'outside_content', step: 'pay' },
  ]);
});

test('a step that is gone, a write in doubt, and a run that has ended', async () => {
  expect(await moveTo(engine, await start(gate()), flow(end))).toEqual([
    { type: 'step_missing', step: 'gate' },
  ]);
  engine.erp.on('/bookings', () => 'drop');
  expect(await moveTo(engine, await start(action('book', 'book')), flow(end))).toEqual([
    { type: 'write_in_doubt', tool: 'erp.book' },
  ]);
  expect(await moveTo(engine, await start(end), flow(end))).toEqual([{ type: 'ended' }]);
});
