import { describe, expect, test } from '@jest/globals';
import { resultFillsOf } from '../../compiler/result-needs.ts';
import { findCautions } from '../../compiler/weakening/cautions.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { catalogWith } from '../../tools/catalog.ts';
import { compile, lines } from './support.ts';

const all = (branches: string[], rest: JsonObject = {}) => ({
  id: 'all',
  kind: 'parallel',
  branches,
  ...rest,
});
const set = (id: string, fills: JsonObject = { [id]: 1 }, next?: string) => ({
  id,
  kind: 'set',
  fills,
  ...(next && { next }),
});
const done = (value = 'Done.') => ({ id: 'done', kind: 'output', value });
const when = (id: string, field: string, next: string, op = 'empty') => ({
  id,
  kind: 'condition',
  rules: [{ field, op, next }],
});
const toDone = { next: 'done' };
const trigger = { type: 'form', fields: { name: { type: 'text' }, note: { type: 'text', required: false } } };
const check = (...steps: object[]) => compile({ key: 'test', trigger, steps });

test.each<[string, object[], RegExp]>([
  ['no branch', [all([])], /^steps\[0\].branches: /],
  [
    'an unknown step',
    [all(['a', 'nowhere']), set('a')],
    /^steps\[0\].branches\[1\]: "nowhere" is an unknown step/,
  ],
  ['a branch that is listed twice', [all(['a', 'a']), set('a')], /branches\[1\]: "a" is listed twice/],
  ['an empty branch', [all([''])], /^steps\[0\].branches\[0\]: has no step yet/],
  [
    'a first step that is also reached outside the branches',
    [all(['a'], { onFailure: { next: 'a' } }), set('a')],
    /branches\[0\]: "a" begins a branch, but the run also comes to it outside/,
  ],
  ['the step as its own branch', [all(['all'])], /"all" is this step itself/],
  [
    'the join as a branch',
    [all(['a', 'b'], { next: 'b' }), set('a'), set('b')],
    /"b" is the step that comes after/,
  ],
  [
    'a shared step',
    [all(['a', 'b']), set('a', {}, 'c'), set('b', {}, 'c'), set('c')],
    /^steps\[2\].next: the branches "a" and "b" share the step "c"/,
  ],
  [
    'a branch that begins inside another',
    [all(['a', 'b']), set('a', {}, 'b'), set('b')],
    /branches\[1\]: the branches "a" and "b" share the step "b"/,
  ],
  [
    'a way into the join',
    [all(['a'], toDone), set('a', {}, 'done'), done()],
    /^steps\[1\].next: the branch "a" leads to "done".*Remove this "next"/,
  ],
  [
    'a way back out',
    [all(['a']), when('a', 'note', 'all')],
    /rules\[0\].next: the branch "a" leads out of itself/,
  ],
  [
    'a failure path that leads out',
    [all(['a'], { next: 'b' }), { ...set('a'), onFailure: { next: 'c' } }, set('b', {}, 'c'), set('c')],
    /onFailure.next: the branch "a" leads out of itself/,
  ],
  [
    'an output',
    [all(['a']), set('a', {}, 'done'), done()],
    /^steps\[2\]: an output step cannot be in a branch/,
  ],
  [
    'the same field twice',
    [all(['a', 'b']), set('a', { x: 1 }), set('b', { x: 2 })],
    /^steps\[2\].fills.x: the branches "a" and "b" both fill the field "x"/,
  ],
  [
    'the same field in a branch further inside',
    [all(['a', 'b']), set('a', { x: 1 }), all(['c'], { id: 'b' }), set('c', { x: 2 })],
    /both fill the field "x"/,
  ],
  [
    "a read of a sibling's field",
    [all(['a', 'b']), set('a'), set('b', { b: '{{ a | default: 0 }}' })],
    /^steps\[2\].fills.b: "a" is filled by the branch "a"/,
  ],
  [
    'an endless loop around it',
    [all(['a'], { next: 'b' }), set('a'), set('b', {}, 'all')],
    /the loop all → b → all passes no condition/,
  ],
  ['an endless loop inside it', [all(['a']), set('a', {}, 'a')], /the loop a → a passes no condition/],
])('publishing refuses %s', (_what, steps, message) => {
  expect(lines(check(...steps).problems)).toEqual([expect.stringMatching(message)]);
});

test('publishing refuses branches that are too many or too deep', () => {
  const ids = (count: number) => Array.from({ length: count }, (_, index) => `s${index}`);
  const wide = (count: number) => check(all(ids(count)), ...ids(count).map((id) => set(id))).problems;
  const deep = (count: number) =>
    check(...ids(count).map((id, index) => all([`s${index + 1}`], { id })), set(`s${count}`)).problems;
  expect([wide(limits.branchesPerStep), deep(limits.parallelDepth)]).toEqual([[], []]);
  expect(lines(wide(limits.branchesPerStep + 1))).toEqual([
    expect.stringContaining(`${limits.branchesPerStep}`),
  ]);
  expect(lines(deep(limits.parallelDepth + 2))).toEqual([
    expect.stringContaining('the limit of their depth'),
  ]);
});

test('a branch may read a field from before that its sibling fills anew, and each may have a failure path', () => {
  const failing = (id: string) => ({ onFailure: { next: id } });
  const told = (id: string) => set(id, { [id]: '{{ failure.message }}' });
  const steps = [
    all(['a', 'b']),
    { ...set('a', { name: 'new' }), ...failing('c') },
    { ...set('b', { b: '{{ name }}' }), ...failing('d') },
    told('c'),
    told('d'),
  ];
  expect(check(...steps)).toMatchObject({ problems: [], warnings: [] });
});

describe('after the join', () => {
  const unfilled = (...steps: object[]) => {
    const { problems, warnings } = check(...steps);
    expect(problems).toEqual([]);
    return warnings.map(({ message }) => /^"(\w+)" can be without/.exec(message)?.[1]);
  };

  test('the fields of all branches have values, also of those further inside', () => {
    const steps = [
      all(['a', 'inner'], toDone),
      set('a'),
      all(['b', 'c'], { id: 'inner' }),
      set('b'),
      set('c'),
    ];
    expect(unfilled(...steps, done('{{ a }} {{ b }} {{ c }} {{ name }} {{ note }}'))).toEqual(['note']);
  });

  test('a field that only some paths of its branch fill can be without a value', () => {
    const steps = [
      all(['maybe', 'mend'], toDone),
      when('maybe', 'name', 'a'),
      set('a'),
      when('mend', 'note', 'b'),
      set('b', { note: 'none' }),
    ];
    expect(unfilled(...steps, done('{{ a }} {{ note }}'))).toEqual(['a']);
  });

  test('under onFailure, any field of a branch can be without a value', () => {
    expect(unfilled(all(['a'], { ...toDone, onFailure: 'continue' }), set('a'), done('{{ a }}'))).toEqual([
      'a',
    ]);
    expect(unfilled(all(['a'], { onFailure: toDone }), set('a'), done('{{ a }} {{ failure.step }}'))).toEqual(
      ['a'],
    );
  });

  test('a result that is needed there is asked for when its answer is lost', () => {
    const book = {
      id: 'a',
      kind: 'action',
      tool: 'erp.create_invoice',
      input: { amount: 1 },
      fills: { a: '{{ result.id }}' },
    };
    expect(resultFillsOf(check(all(['a'], toDone), book, done('{{ a }}')).plan!, 'a')).toMatchObject([
      { isNeeded: true },
    ]);
  });
});

describe('outside content', () => {
  const find = (id: string, next?: string) => ({
    id,
    kind: 'action',
    tool: 'erp.find_supplier',
    fills: { name: '{{ result.email }}' },
    next,
  });
  const mail = { id: 'mail', kind: 'action', tool: 'erp.mail', approval: false, input: { to: '{{ name }}' } };
  const clean = set('clean', { name: 'office@example.com' });
  const toMail = { next: 'mail' };

  test.each<[string, object[], boolean]>([
    ['into a branch', [find('find', 'all'), all(['mail']), mail], true],
    ['past the branches', [find('find', 'all'), all(['b'], toMail), set('b'), mail], true],
    ['out of a branch', [all(['b', 'find'], toMail), set('b'), find('find'), mail], true],
    [
      'out of a branch further inside',
      [all(['inner'], toMail), all(['find'], { id: 'inner' }), find('find'), mail],
      true,
    ],
    [
      'out of the middle of a branch that fails',
      [all(['find'], { onFailure: toMail }), find('find', 'clean'), clean, mail],
      true,
    ],
    [
      'past a branch that fails before it replaces it',
      [find('find', 'all'), all(['clean'], { ...toMail, onFailure: 'continue' }), clean, mail],
      true,
    ],
    [
      'past a branch that replaces it',
      [find('find', 'all'), all(['b', 'clean'], toMail), set('b'), clean, mail],
      false,
    ],
    ['into a sibling', [all(['find', 'mail']), find('find'), mail], false],
  ])('is followed %s', (_where, steps, isRefused) => {
    expect(lines(check(...steps).problems)).toEqual(
      isRefused ? [expect.stringContaining('external content')] : [],
    );
  });
});

test('a proposal gets a caution if the join no longer waits for an approval', () => {
  const add = { id: 'add', kind: 'action', tool: 'records.add' };
  const update = { id: 'update', kind: 'action', tool: 'records.update', approval: false };
  const before = { steps: [all(['a', 'add'], { next: 'update' }), set('a'), add, update] };
  const after = { steps: [all(['a'], { next: 'update' }), set('a'), add, { ...update, next: 'add' }] };
  const kindsOf = (changed: JsonObject) =>
    findCautions(before, changed, { catalog: catalogWith([]), callees: new Map() }).map(({ kind }) => kind);
  expect([kindsOf(before), kindsOf(after)]).toEqual([[], ['way']]);
});

describe('a failure path that leads back to its parallel step', () => {
  const write = { id: 'a', kind: 'action', tool: 'erp.create_invoice', input: { amount: 1 } };
  const again = when('again', 'note', 'all');
  const problemsOf = (keys: JsonObject, ...steps: object[]) =>
    lines(check(all(['a'], { onFailure: { next: 'note' }, ...keys }), ...steps).problems);

  test('is refused if a branch writes', () => {
    expect(problemsOf({}, write, set('note', { note: 1 }, 'again'), again)).toEqual([
      expect.stringMatching(/onFailure.next: .*could repeat a write of erp.create_invoice/),
    ]);
  });

  test('is allowed if no branch writes, or if it is the next turn of a loop', () => {
    const steps = [set('note', { note: 1 }, 'again'), again];
    expect(problemsOf({}, set('a'), ...steps)).toEqual([]);
    expect(problemsOf({ next: 'again' }, write, ...steps)).toEqual([]);
  });
});
