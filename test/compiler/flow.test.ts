import { expect, test } from '@jest/globals';
import { compile, compileSteps, lines, paths } from './support.ts';

const branches = (value: string) => `
- { id: check, kind: condition, rules: [{ field: long, op: eq, value: true, next: sum }], otherwise: keep }
- { id: sum, kind: set, fills: { summary: Short }, next: end }
- { id: keep, kind: set, fills: { original: Long }, next: end }
- { id: end, kind: output, value: "${value}" }`;

test('a field that only one branch fills gives a warning, and the workflow still publishes', () => {
  const { plan, warnings } = compileSteps(branches('Info: {{ summary }}'), 'long: { type: boolean }');
  expect(plan).toBeDefined();
  expect(lines(warnings)).toEqual([
    'steps[3].value: "summary" can be without a value here, which fails the step. Give it a default, or fill it on every path',
  ]);
});

test.each([
  '{{ summary | upcase | default: 0 }}',
  '{% if summary %}{{ summary }}{% endif %}',
  '{{ summary | default: original }}',
])('there is no warning for %s', (value) => {
  const { problems, warnings } = compileSteps(branches(value), 'long: { type: boolean }');
  expect([...problems, ...warnings]).toEqual([]);
});

test.each([
  ['{ field: n, op: gt, value: 1, next: end }', ['steps[0].rules[0].field']],
  ['{ field: n, op: empty, next: none }, { field: n, op: gt, value: 1, next: end }', []],
  ['{ all: [{ field: n, op: not_empty }, { field: n, op: gt, value: 1 }], next: end }', []],
  ['{ any: [{ field: n, op: empty }, { field: n, op: gt, value: 1 }], next: end }', ['steps[1].value']],
])('an optional amount under the rules %s', (rules, warned) => {
  const steps = `
- { id: check, kind: condition, rules: [${rules}], otherwise: none }
- { id: end, kind: output, value: "{{ n }}" }
- { id: none, kind: output, value: none }`;
  expect(paths(compileSteps(steps, 'n: { type: number, required: false }').warnings)).toEqual(warned);
});

test('a rejected or failed action leaves its fields unfilled', () => {
  const steps = (onFailure: string) => `
- { id: a, kind: action, tool: erp.find_invoice, fills: { id: "{{ result.id }}" }, onFailure: ${onFailure}, approval: { onReject: no }, next: ok }
- { id: ok, kind: output, value: "{{ id }}" }
- { id: no, kind: output, value: { why: "{{ rejection.comment }}", id: "{{ id }}" } }`;
  expect(paths(compileSteps(steps('fail')).warnings)).toEqual(['steps[2].value.id']);
  expect(paths(compileSteps(steps('continue')).warnings)).toEqual(['steps[1].value', 'steps[2].value.id']);
});

test.each([
  ['kind: agent, instruction: "Double {{ n }}"', 'steps[0].instruction'],
  [
    'kind: agent, instruction: Go, tools: [{ tool: erp.create_invoice, fixed: { amout: 1 } }]',
    'steps[0].tools[0].fixed.amout',
  ],
])('a likely slip gives a warning: %s', (step, path) => {
  expect(paths(compileSteps(`[{ id: a, ${step} }]`, 'n: { type: number }').warnings)).toEqual([path]);
});

const bounded = '{ n: { type: number }, day: { type: date }, any: { type: json }, word: { type: text } }';

test.each([
  ['n', 'gt', '1,000', 'has two readings'],
  ['any', 'gt', '1,000', 'has two readings'],
  ['n', 'eq', '1,000', 'has two readings'],
  ['n', 'lte', 'a lot', 'is not a number'],
  ['day', 'lt', 'tomorrow', 'the field is a date'],
  ['any', 'lt', '03/04/2027', 'has two readings'],
  ['n', 'gt', '1.000,50', undefined],
  ['word', 'gt', 'M', undefined],
])('publishing judges the rule %s %s "%s"', (field, op, value, cause) => {
  const step = `[{ id: a, kind: condition, rules: [{ field: ${field}, op: ${op}, value: "${value}", next: a }] }]`;
  const messages = compileSteps(step, bounded).problems.map(({ message }) => message);
  expect(messages).toEqual(cause ? [expect.stringContaining(cause)] : []);
});

test('publishing judges the comparisons in templates as it does rules', () => {
  const compiled = (condition: string, fields = bounded) =>
    compileSteps(`[{ id: a, kind: output, value: '{% if ${condition} %}yes{% endif %}' }]`, fields);
  for (const wrong of ['n > "1,000"', '"soon" <= day', 'any.sum < "1.000"'])
    expect(paths(compiled(wrong).problems)).toEqual(['steps[0].value']);
  expect(compiled('n > "1000" and day < "3.4.2027" and word.size > "3"').problems).toEqual([]);

  const optional = 'n: { type: number, required: false }';
  expect(paths(compiled('n > 5', optional).warnings)).toEqual(['steps[0].value']);
  expect(compiled('n and n > 5', optional).warnings).toEqual([]);
});

test.each([
  [{}, { timezone: 'Europe/Berlin' }, 'Europe/Berlin'],
  [{ timezone: 'UTC' }, { timezone: 'Europe/Berlin' }, 'UTC'],
  [{}, {}, 'UTC'],
])('a workflow with %j and a schedule with %j is in %s', (own, ofSchedule, zone) => {
  const trigger = { type: 'schedule', cron: '@daily', ...ofSchedule };
  const { plan } = compile({ key: 'a', ...own, trigger, steps: [{ id: 'a', kind: 'output', value: 1 }] });
  expect(plan?.workflow.timezone).toBe(zone);
});

const form = '{ own: { type: email }, upload: { type: file } }';
const mailTo = (to: string, permissions: string) => `
- { id: find, kind: action, tool: erp.find_supplier, input: { q: "{{ own }}" }, fills: { found: "{{ result.mail }}", asked: "{{ input.q }}" }, next: read }
- { id: read, kind: agent, instruction: Go, reads: [upload], fills: { read: { type: email } }, next: copy }
- { id: copy, kind: set, fills: { copied: "{{ read | downcase }}", found2: "{{ found }}", found: a@b.de }, next: mail }
- { id: mail, kind: action, tool: erp.mail, input: { to: "{{ ${to} }}", text: "{{ read }}" }, ${permissions} }`;

test.each([
  ['found2', 'approval: false', 'the result of erp.find_supplier'],
  ['copied', 'approval: false', 'the upload "upload"'],
  ['copied', 'approval: { when: { field: own, op: empty } }', 'the upload "upload"'],
])('a stranger may not choose the recipient through %s with %s', (to, permissions, source) => {
  expect(compileSteps(mailTo(to, permissions), form).problems).toEqual([
    {
      path: 'steps[3].input.to',
      message: expect.stringContaining(`(${source}) can reach the destination "to"`),
    },
  ]);
});

test.each([
  ['own', 'approval: false'],
  ['asked', 'approval: false'],
  ['found', 'approval: false'],
  ['copied', 'name: Waits by default'],
  ['copied', 'approval: { timeoutSeconds: 60 }'],
  ['copied', 'approval: false, allowExternal: true'],
])('the recipient %s is fine with %s', (to, permissions) => {
  expect(compileSteps(mailTo(to, permissions), form).problems).toEqual([]);
});

test('an agent that reads an upload may mail unapproved only to a fixed recipient', () => {
  const agent = (fixed: string) =>
    compileSteps(
      `[{ id: a, kind: agent, instruction: Go, reads: [upload], tools: [{ tool: erp.mail, approval: false, fixed: ${fixed} }] }]`,
      form,
    );
  expect(paths(agent('{}').problems)).toEqual(['steps[0].tools[0]']);
  expect(paths(agent('{ to: "{{ upload.name }}" }').problems)).toEqual(['steps[0].tools[0].fixed.to']);
  expect(agent('{ to: "{{ own }}" }').problems).toEqual([]);
});

test('outside content is followed around a loop', () => {
  const steps = `
- { id: mail, kind: action, tool: erp.mail, approval: false, input: { to: "{{ own }}" }, fills: { own: "{{ result.next }}" }, next: more }
- { id: more, kind: condition, rules: [{ field: own, op: not_empty, next: mail }] }`;
  expect(paths(compileSteps(steps, form).problems)).toEqual(['steps[0].input.to']);
});
