import { beforeEach, describe, expect, test } from '@jest/globals';
import { stopRun } from '../../../engine/stopping.ts';
import { calls, finishes } from '../../support/model.ts';
import type { TestEngine } from '../support/engine.ts';
import { Desk, engineWith } from './support.ts';

let engine: TestEngine;
beforeEach(() => void (engine = engineWith('a', 'b', 'c', 'boss')));

const fields = { amount: { type: 'number' }, who: { type: 'text', required: false } };
const trigger = { type: 'form', fields };
const twoIfLarge = (amount: string) => `{% if ${amount} > 10000 %}2{% else %}1{% endif %}`;
const paid = () => engine.erp.received('/payments').map(({ json }) => json);

async function start(approval: object, input: object = {}, rest: object = {}): Promise<Desk> {
  const pay = {
    id: 'pay',
    kind: 'action',
    tool: 'erp.pay',
    input: { amount: '{{ amount }}', iban: 'DE02', to: '{{ who | default: nil }}' },
    approval: { approvers: ['a', 'b', 'c'], ...approval },
    fills: { all: '{{ approval.all }}', last: '{{ approval.by }}' },
    ...rest,
  };
  return new Desk(engine, await engine.start({ trigger, steps: [pay] }, { amount: 9000, ...input }));
}

describe('count', () => {
  test('the write waits for that many different people, and its fills name them all', async () => {
    const desk = await start({ count: 2 });
    await desk.approve('a');
    await expect(desk.approve('a')).rejects.toThrow('a cannot decide');
    expect([desk.run.status, desk.run.wait?.deciders, paid()]).toEqual(['waiting', ['b', 'c'], []]);
    await desk.approve('c');
    expect(paid()).toEqual([{ amount: 9000, iban: 'DE02' }]);
    expect(desk.run.fields).toMatchObject({ all: { value: ['a', 'c'] }, last: { value: 'c' } });
  });

  test('one rejection rejects', async () => {
    const desk = await start({ count: 2 });
    await desk.approve('a');
    await desk.reject('b');
    expect([desk.run.reason, paid()]).toEqual(['Rejected by b.', []]);
  });

  test('of two votes on the same reading of the run, one has to be given again', async () => {
    const desk = await start({ count: 2 });
    const open = await desk.open();
    expect(await desk.store(open, await desk.turnoutOf(open, 'a'))).toBe(true);
    expect(await desk.store(open, await desk.turnoutOf(open, 'b'))).toBe(false);
    expect(desk.approvedBy).toEqual(['a']);
  });

  test('an outcome without enough votes behind it writes nothing', async () => {
    const desk = await start({ count: 2 });
    await desk.approve('a');
    await expect(desk.run.approve({ by: 'a' })).rejects.toThrow('does not cover the write');
    expect(paid()).toEqual([]);
  });

  test('votes, edits and reassignments outlast a failure and its retry', async () => {
    const desk = await start({ count: 2 });
    await desk.approve('a', { iban: 'DE89' });
    await desk.reassign('b', 'boss');
    const { id } = desk;
    await stopRun(engine.ports, desk.run.state, 'Its execution was terminated.');
    await engine.rest();
    await desk.run.retry();
    expect([desk.id, desk.approvedBy, await desk.deciders()]).toEqual([id, ['a'], ['boss', 'c']]);
    await desk.approve('boss');
    expect(paid()).toEqual([{ amount: 9000, iban: 'DE89' }]);
  });

  test.each(['0', '1.5', 'two', '51'])('a template that gives %s fails the step', async (who) => {
    const { run } = await start({ count: '{{ who }}' }, { who });
    expect(run.error?.message).toContain('"count" must give a whole number from 1 to 50');
  });

  test("it holds in a branch of a called workflow, where the root's starter is excluded", async () => {
    const approval = { approvers: ['owner', 'a', 'b'], count: 2, exclude: ['{{ run.startedBy }}'] };
    const pay = { id: 'pay', kind: 'action', tool: 'erp.pay', input: { amount: 5 }, approval };
    const other = { id: 'other', kind: 'set', fills: { done: true } };
    engine.publish('child', {
      trigger: { type: 'manual' },
      steps: [{ id: 'fork', kind: 'parallel', branches: ['pay', 'other'] }, pay, other],
    });
    const root = await engine.start({
      trigger: { type: 'manual' },
      steps: [{ id: 'call', kind: 'call', workflow: 'child' }],
    });
    const desk = new Desk(
      engine,
      root.children[0]!.children.find(({ wait }) => wait)!,
    );
    await desk.approve('a');
    expect([root.status, await desk.deciders(), paid()]).toEqual(['waiting', ['b'], []]);
    await desk.approve('b');
    expect([root.status, paid()]).toEqual(['completed', [{ amount: 5 }]]);
  });

  test("it holds for an agent's tool", async () => {
    engine.model.script(calls('erp__pay', { amount: 20_000 }), finishes({}));
    const approval = {
      approvers: ['a', 'b'],
      count: twoIfLarge('input.amount'),
      title: 'Pay {{ input.amount }}',
    };
    const work = { id: 'work', kind: 'agent', instruction: 'Pay.', tools: [{ tool: 'erp.pay', approval }] };
    const desk = new Desk(engine, await engine.start({ trigger, steps: [work] }, { amount: 1 }));
    await desk.approve('a', { amount: 30_000 });
    expect([paid(), await desk.request()]).toMatchObject([[], { title: 'Pay 30000' }]);
    await desk.approve('b');
    expect([desk.run.status, paid()]).toEqual(['completed', [{ amount: 30_000 }]]);
  });
});

describe('an edit', () => {
  test('makes a new approval, on which only the editor has approved', async () => {
    const desk = await start({ count: 2 });
    const first = desk.id;
    await desk.approve('a');
    await desk.approve('b', { iban: 'DE89' });
    expect([desk.id === first, desk.approvedBy, paid()]).toEqual([false, ['b'], []]);
    expect(await desk.request()).toMatchObject({
      input: { iban: 'DE89' },
      edit: { by: 'b', before: { iban: 'DE02' } },
    });
    await desk.approve('a');
    expect(paid()).toEqual([{ amount: 9000, iban: 'DE89' }]);
  });

  test.each(['input.amount', 'amount'])('raises a count over %s', async (amount) => {
    const desk = await start({ count: twoIfLarge(amount), editable: ['amount'] });
    await desk.approve('a', { amount: 90_000 });
    expect([desk.run.status, paid()]).toEqual(['waiting', []]);
    await desk.approve('b');
    expect(paid()).toEqual([{ amount: 90_000, iban: 'DE02' }]);
  });

  test('is refused if the count rests on a field that cannot be worked out again', async () => {
    const input = { cents: '{{ amount | times: 100 }}' };
    const desk = await start({ count: twoIfLarge('amount'), editable: ['cents'] }, {}, { input });
    await expect(desk.approve('a', { cents: 9_000_000 })).rejects.toThrow(
      /input.cents.*"count" depends on it/,
    );
  });

  test('that names other approvers goes to them, without the vote of its editor', async () => {
    const desk = await start({ approvers: ['{{ input.to }}'] }, { who: 'a' });
    await expect(desk.approve('a', { to: 'nobody' })).rejects.toThrow(
      /None of the approvers is a member.* An admin can invite them/,
    );
    await desk.approve('a', { to: 'b' });
    expect([desk.approvedBy, await desk.deciders(), paid()]).toEqual([[], ['b'], []]);
  });

  test('excludes whom the edited values name, and frees nobody whom a field names', async () => {
    const overInput = await start({ exclude: ['{{ input.to }}'] }, { who: 'a' });
    await overInput.approve('b', { to: 'b' });
    expect(await overInput.deciders()).toEqual(['a', 'c']);
    const overField = await start({ exclude: ['{{ who }}'], count: 2 }, { who: 'a' });
    await overField.approve('b', { to: 'boss' });
    expect([await overField.deciders(), paid()]).toEqual([['c'], []]);
  });

  test('is refused for what editable leaves out, also inside a value and for a value that is added', async () => {
    const input = { values: { note: 'x', iban: 'DE02' }, table: 'bills' };
    const desk = await start({ editable: ['values.note'] }, {}, { input });
    expect(desk.run.wait).toMatchObject({ fixed: ['table'] });
    await expect(desk.approve('a', { values: { note: 'x', iban: 'DE89' } })).rejects.toThrow(
      /input.values.iban.*locked/,
    );
    await expect(desk.approve('a', { bcc: 'x' })).rejects.toThrow(/input.bcc.*locked/);
    await desk.approve('a', { values: { note: 'y', iban: 'DE02' } });
    expect(paid()).toEqual([{ values: { note: 'y', iban: 'DE02' }, table: 'bills' }]);
  });

  test('cannot be repeated without end', async () => {
    const desk = await start({ count: 2 });
    for (let edit = 1; edit <= 20; edit++) await desk.approve(edit % 2 ? 'a' : 'b', { amount: edit });
    await expect(desk.approve('c', { amount: 21 })).rejects.toThrow('the limit is 20 edits');
    await desk.approve('c');
    expect(paid()).toEqual([{ amount: 20, iban: 'DE02' }]);
  });
});

describe('exclude', () => {
  test.each(['a', ' A ', 'Purchasing <A@example.com>', 'x@example.com; a@example.com.'])(
    'understands "%s"',
    async (who) => {
      engine.traits.set('a', { names: ['a', 'a@example.com'] });
      expect(await (await start({ exclude: '{{ who }}' }, { who })).deciders()).toEqual(['b', 'c']);
    },
  );

  test.each([
    ['{{ who }}', undefined],
    ['{{ who | default: nil }}', undefined],
    ["{{ who | default: '' }}", undefined],
    ['{{ who }}', 'Head of purchasing'],
  ])('fails the step if %s gives %s', async (template, who) => {
    const { run } = await start({ exclude: [template] }, who ? { who } : {});
    expect(run.error?.message).toMatch(/^"exclude"/);
  });

  test('may name the starter of a run that a trigger has started', async () => {
    const approval = { approvers: ['owner', 'a'], exclude: ['{{ run.startedBy }}'] };
    expect(await (await start(approval)).deciders()).toEqual(['a']);
    const run = await engine.accept('main', { amount: 1 });
    engine.tables.runs.set(run.id, { ...run.state, facts: { publicUrl: '', owner: 'owner' } });
    await engine.rest();
    expect(await new Desk(engine, run).deciders()).toEqual(['owner', 'a']);
  });
});

test('an escalation adds its members when its time has come, and has them told', async () => {
  const desk = await start({
    count: 2,
    exclude: ['c'],
    escalate: { afterSeconds: 60, to: ['boss', 'a', 'c'] },
  });
  await desk.approve('a');
  await engine.pass(59_999);
  await desk.review();
  expect([await desk.deciders(), desk.run.wait?.reviewAt]).toEqual([
    ['b'],
    new Date(engine.now.getTime() + 1),
  ]);
  await engine.pass(1);
  await desk.review();
  expect([await desk.deciders(), desk.run.wait?.reviewAt]).toEqual([['b', 'boss'], undefined]);
  expect(desk.run.state.announce).toEqual({ at: engine.now, reminder: 0 });
});

test('with too few people left it goes to the admins, and leaves them once it is reassigned', async () => {
  const desk = await start({ approvers: ['a', 'b'], count: 2 });
  await desk.approve('a');
  engine.members.delete('b');
  await desk.review();
  expect(desk.run.wait?.deciders).toContain('admins:workspace');
  await desk.reassign('boss', 'c', { asAdmin: true });
  expect(desk.run.wait?.deciders).toEqual(['c']);
  await desk.approve('c', { iban: 'DE89' });
  await desk.approve('a');
  expect(paid()).toHaveLength(1);
});

test("a title that lacks a value gives way to the step's name", async () => {
  expect((await start({ title: 'For {{ who }}' }, { who: 'x\ny' })).run.wait).toMatchObject({
    title: 'For x y',
  });
  expect((await start({ title: 'For {{ who }}' })).run.wait).not.toHaveProperty('title');
});
