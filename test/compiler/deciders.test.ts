import { expect, test } from '@jest/globals';
import { compileIntegration, contractsOf } from '../../compiler/integration.ts';
import { findCautions } from '../../compiler/weakening/cautions.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { compileInEnglish } from './support.ts';

const input = { type: 'object', properties: { amount: { type: 'number' }, note: { type: 'string' } } };
const erp = compileIntegration({
  key: 'erp',
  baseUrl: 'https://erp.example.com',
  tools: { pay: { method: 'POST', path: '/payments', input } },
});
const catalog = new Map((erp.ok ? contractsOf(erp.value) : []).map((tool) => [tool.name, tool]));

const workflowOf = (step: JsonObject) => ({
  key: 'pay',
  trigger: { type: 'form', fields: { amount: { type: 'number' } } },
  steps: [{ id: 'pay', ...step }],
});
const paying = (approval: JsonObject) =>
  workflowOf({ kind: 'action', tool: 'erp.pay', input: { amount: '{{ amount }}' }, approval });
const problemsIn = (workflow: object) =>
  compileInEnglish(workflow, catalog).problems.map(
    ({ path, message }) => `${path.replace('steps[0].', '')}: ${message}`,
  );

const two = ['purchasing@example.com', 'finance@example.com'];
const upTo = (most: number) => `{% if input.amount > 10000 %}${most}{% else %}1{% endif %}`;

test.each<[JsonObject, RegExp]>([
  [{ count: 2 }, /^approval.count: needs 2 different people, and without "approvers"/],
  [{ approvers: two, count: 3 }, /^approval.count: needs 3 different people, and "approvers" names only 2\./],
  [{ approvers: two, count: '3' }, /^approval.count: needs 3/],
  [{ approvers: two, count: upTo(3) }, /^approval.count: needs 3/],
  [{ approvers: [two[0]!, ' Purchasing@example.com'], count: 2 }, /names only 1\./],
  [{ approvers: two, count: 2, exclude: ['FINANCE@example.com'] }, /names only 1 who are not excluded/],
  [{ approvers: two, count: 3, escalate: { afterSeconds: 1, to: ['board@example.com'] } }, /needs 3/],
  [{ approvers: two, exclude: two }, /^approval.exclude: excludes everyone/],
  [{ approvers: two, count: 'two' }, /^approval.count: must be a whole number from 1 to 50/],
  [{ approvers: two, count: 0 }, /^approval.count: /],
  [
    { approvers: two, count: upTo(2).replace('amount', 'amuont') },
    /^approval.count: "amuont" is not in this call's input/,
  ],
  [{ title: '{{ suplier }}' }, /^approval.title: "suplier" is an unknown field/],
  [{ exclude: ['{{ run.starter }}'] }, /^approval.exclude\[0\]: "run" has no "starter"/],
  [
    { escalate: { afterSeconds: 5, to: ['{{ boss }}'] } },
    /^approval.escalate.to\[0\]: "boss" is an unknown field/,
  ],
  [{ timeoutSeconds: 5, escalate: { afterSeconds: 5, to: two } }, /expires before it escalates/],
  [
    { editable: ['notes'] },
    /^approval.editable\[0\]: "notes" is not in this call's input. Did you mean "note"/,
  ],
])('publishing refuses %j', (approval, problem) => {
  expect(problemsIn(paying(approval))).toEqual([expect.stringMatching(problem)]);
});

test.each<JsonObject>([
  { approvers: two, count: upTo(2), exclude: '{{ run.startedBy }}', editable: ['note', 'amount'] },
  { approvers: ['{{ amount }}'], count: 3, editable: [] },
])('publishing takes %j', (approval) => {
  expect(problemsIn(paying(approval))).toEqual([]);
});

test("an agent's tool is checked too", () => {
  const tools = [{ tool: 'erp.pay', fixed: { amount: 5 }, approval: { count: 2, editable: ['amount'] } }];
  expect(problemsIn(workflowOf({ kind: 'agent', instruction: 'Pay.', tools })).sort()).toEqual([
    expect.stringContaining('needs 2 different people'),
    expect.stringContaining('"amount" is fixed'),
  ]);
});

test.each<[JsonObject, JsonObject, string[]]>([
  [{ count: 2 }, {}, ['fewer']],
  [{ count: 2 }, { count: upTo(2) }, ['fewer']],
  [{}, { count: upTo(2), exclude: two }, []],
  [{ exclude: two }, { exclude: two[0]! }, ['approvers']],
  [{}, { escalate: { afterSeconds: 1, to: two } }, ['approvers']],
  [{ editable: [] }, {}, ['editable']],
  [{ editable: ['note'] }, { editable: ['amount'] }, ['editable']],
  [{ editable: ['note'] }, { editable: [] }, []],
])('a proposal that turns %j into %j gets the cautions %j', (before, after, kinds) => {
  const cautions = findCautions(paying(before), paying(after), { catalog, callees: new Map() });
  expect(cautions.map(({ kind }) => kind)).toEqual(kinds);
});
