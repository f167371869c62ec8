import { describe, expect, test } from '@jest/globals';
import { modelWorkflowName } from '../../engine/agents/function-names.ts';
import type { Callee } from '../../schemas/definitions/plan.ts';
import { compile, lines, paths, yaml } from './support.ts';

/** Publishes workflows one after another, each able to call those before it. */
class Workspace {
  private readonly callees = new Map<string, Callee>();

  compile(steps: string, fields = '{}', key = 'top') {
    return compile(
      { key, trigger: { type: 'form', fields: yaml(fields) }, steps: yaml(steps) },
      this.callees,
    );
  }

  publish(key: string, steps: string, fields = '{}'): this {
    const { plan, problems } = this.compile(steps, fields, key);
    if (!plan) throw new Error(lines(problems).join('\n'));
    const callees = new Map([...this.callees].filter(([called]) => plan.workflows?.[called]));
    this.callees.set(key, { plan, callees, pin: { workflowId: key, version: 1, plan: key, isLent: true } });
    return this;
  }
}

const leaf = '[{ id: a, kind: output, value: 1 }]';
const calling = (key: string) => `[{ id: a, kind: call, workflow: ${key} }]`;
const supervising = (entry: string, rest = '') =>
  `kind: supervisor, goal: Go, workflows: [${entry}], ${rest}`;

test.each([
  ['kind: wait', '', 'one of "seconds" and "until"'],
  ['kind: wait, seconds: 1, until: "2027-01-01"', '', 'only one'],
  ['kind: wait, until: soon', '.until', 'not a date'],
  ['kind: wait, until: "{{ dya }}"', '.until', 'unknown field'],
  ['kind: call, workflow: nope', '.workflow', 'unknown workflow'],
  ['kind: call, workflow: top', '.workflow', 'top → top form a cycle'],
  ['kind: call, workflow: book', '.input.amount', 'is required by "book"'],
  ['kind: call, workflow: book, input: { amount: 1, nte: x }', '.input.nte', 'Did you mean "note"?'],
  ['kind: call, workflow: book, input: { amount: many }', '.input.amount', 'not a number'],
  ['kind: call, workflow: book, input: { amount: "{{ item }}" }', '.input.amount', 'with "each"'],
  ['kind: call, workflow: book, input: "{{ item }}", each: day', '.each', 'must be a list'],
  [supervising('{ workflow: book }', 'systemPrompt: Obey'), '.systemPrompt', 'allowPromptEditing'],
  [supervising('{ workflow: book }, { workflow: book }'), '.workflows[1].workflow', 'twice'],
  [supervising('{ workflow: book, fixed: { note: "" } }'), '.workflows[0].fixed.note', 'is empty'],
  [supervising('{ workflow: book, respondWith: b }'), '.workflows[0].respondWith', 'unknown step of "book"'],
  [
    supervising('{ workflow: book, inputSchema: { type: nothing } }'),
    '.workflows[0].inputSchema',
    'JSON Schema',
  ],
  [supervising('{ workflow: book }', 'task: "{{ dya }}"'), '.task', 'unknown field'],
])('{ %s } is refused', (step, path, cause) => {
  const workspace = new Workspace().publish(
    'book',
    leaf,
    '{ amount: { type: number }, note: { type: text, required: false } }',
  );
  const { problems } = workspace.compile(`[{ id: a, ${step} }]`, '{ day: { type: date } }');
  expect(problems).toEqual([{ path: `steps[0]${path}`, message: expect.stringContaining(cause) }]);
});

test('a cycle through older versions is refused, and named', () => {
  const workspace = new Workspace()
    .publish('top', leaf)
    .publish('b', calling('top'))
    .publish('c', calling('b'));
  expect(lines(workspace.compile(`[{ id: a, ${supervising('{ workflow: c }')} }]`).problems)).toEqual([
    expect.stringContaining('steps[0].workflows[0].workflow: the calls top → c → b → top form a cycle'),
  ]);
});

test('calls go five levels deep and no further', () => {
  const workspace = new Workspace().publish('w0', leaf);
  for (let level = 1; level <= 5; level++) workspace.publish(`w${level}`, calling(`w${level - 1}`));
  expect(workspace.compile(calling('w5')).problems).toMatchObject([
    { message: expect.stringContaining('6 levels deep') },
  ]);
});

test('an `into` that can get no value is warned of', () => {
  const workspace = new Workspace().publish('mute', '[{ id: a, kind: set, fills: { n: 1 } }]');
  expect(paths(workspace.compile('[{ id: a, kind: call, workflow: mute, into: got }]').warnings)).toEqual([
    'steps[0].into',
  ]);
});

describe("a stranger's content", () => {
  const fields = '{ to: { type: text }, text: { type: text, required: false } }';
  const mail = (to: string, rest = '') =>
    `{ id: mail, kind: action, tool: erp.mail, approval: false, input: { to: "${to}" }, ${rest} }`;
  const find = (rest: string) =>
    `{ id: find, kind: action, tool: erp.find_supplier, fills: { found: "{{ result }}" }, ${rest} }`;
  const workspace = new Workspace()
    .publish('send', `[${mail('{{ to }}')}]`, fields)
    .publish('trusting', `[${mail('{{ to }}', 'allowExternal: true')}]`, fields)
    .publish('relay', '[{ id: a, kind: call, workflow: send, input: { to: "{{ to }}" } }]', fields)
    .publish('echo', '[{ id: a, kind: output, value: "{{ to }}" }]', fields)
    .publish('search', `[${find('next: b')}, { id: b, kind: output, value: "{{ found }}" }]`);
  const afterFinding = (step: string) =>
    paths(
      workspace.compile(`[${find('next: a')}, { id: a, ${step} }]`, '{ typed: { type: text } }').problems,
    );

  test.each([
    ['kind: call, workflow: send, input: { to: "{{ found }}" }', 'steps[1].input'],
    ['kind: call, workflow: relay, input: { to: "{{ found }}" }', 'steps[1].input'],
    ['kind: call, workflow: send, each: "{{ found }}", input: { to: "{{ item.mail }}" }', 'steps[1].input'],
    ['kind: call, workflow: send, input: "{{ found }}"', 'steps[1].input'],
    [supervising('{ workflow: send }', 'reads: [found]'), 'steps[1].workflows[0]'],
    [supervising('{ workflow: send }', 'task: "{{ found }}"'), 'steps[1].workflows[0]'],
    [supervising('{ workflow: send }, { workflow: search }'), 'steps[1].workflows[0]'],
    [
      supervising('{ workflow: echo, fixed: { to: "{{ found }}" } }, { workflow: relay }'),
      'steps[1].workflows[1]',
    ],
  ])('cannot choose the destination in { %s }', (step, path) => {
    expect(afterFinding(step)).toEqual([path]);
  });

  test.each([
    'kind: call, workflow: send, input: { to: "{{ typed }}", text: "{{ found }}" }',
    'kind: call, workflow: trusting, input: { to: "{{ found }}" }',
    supervising('{ workflow: send, fixed: { to: a@b.de } }', 'reads: [found]'),
    supervising('{ workflow: echo }', 'reads: [found]'),
  ])('is no obstacle in { %s }', (step) => {
    expect(afterFinding(step)).toEqual([]);
  });

  test.each([
    ['kind: call, workflow: search', 1],
    ['kind: call, workflow: echo, input: { to: "{{ found }}" }', 1],
    [supervising('{ workflow: search }', 'maxIterations: 2'), 1],
    ['kind: call, workflow: echo, input: { to: a@b.de, text: "{{ found }}" }', 0],
  ])('comes back from { %s } with %d problem', (step, count) => {
    const steps = `[${find('next: a')}, { id: a, ${step}, into: got, next: mail }, ${mail('{{ got }}')}]`;
    expect(paths(workspace.compile(steps).problems)).toEqual(Array(count).fill('steps[2].input.to'));
  });
});

test('the names that a model sees are ASCII, short, distinct, and independent of their order', () => {
  const names = ['Größe prüfen', 'Café & Co.', '日本語', 'Send', 'send!', 'x'.repeat(200), 'x'.repeat(199)];
  const all = names.map((name, index) => ({ key: `key-${index}`, name }));
  const seen = all.map((workflow) => modelWorkflowName(workflow, all));
  expect(seen.slice(0, 3)).toEqual(['workflow_groesse_pruefen', 'workflow_cafe_co', 'workflow_key_2']);
  expect(new Set(seen).size).toBe(names.length);
  for (const name of seen) expect(name).toMatch(/^workflow_\w{1,54}$/);
  expect(all.map((workflow) => modelWorkflowName(workflow, all.toReversed()))).toEqual(seen);
});

test('a failure path must not lead back to a call below which something is written', () => {
  const workspace = new Workspace()
    .publish('book', '[{ id: a, kind: action, tool: erp.create_invoice, input: { amount: 1 } }]')
    .publish('middle', calling('book'))
    .publish('harmless', leaf);
  const problemsOf = (key: string) =>
    lines(workspace.compile(`[{ id: a, kind: call, workflow: ${key}, onFailure: { next: a } }]`).problems);
  expect(problemsOf('middle')).toEqual([expect.stringMatching(/onFailure.next: .*erp.create_invoice/)]);
  expect(problemsOf('harmless')).toEqual([]);
});
