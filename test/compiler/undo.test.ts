import { expect, test } from '@jest/globals';
import { findCautions } from '../../compiler/weakening/cautions.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { compile, lines, yaml } from './support.ts';

const trigger = { type: 'form', fields: { amount: { type: 'number' } } };
const book = { id: 'book', kind: 'action', tool: 'erp.create_invoice', input: { amount: '{{ amount }}' } };
const workflowWith = (undo: string, step: object = {}, rest: object = {}) =>
  ({ key: 'test', trigger, steps: [{ ...book, undo: yaml(undo), ...step }], ...rest }) as JsonObject;
const problemsWith = (...args: Parameters<typeof workflowWith>) =>
  lines(compile(workflowWith(...args)).problems);
const mailing = (more = '') =>
  `{ tool: erp.mail, input: { to: a@example.com, text: "{{ result.id }}" }, ${more} }`;

test("the undo's tool is pinned", () => {
  expect(Object.keys(compile(workflowWith(mailing())).plan?.tools ?? {})).toContain('erp.mail');
});

test.each([
  ['{ tool: erp.mial }', /^steps\[0\].undo.tool: "erp.mial" is an unknown tool/],
  ['{ tool: erp.find_invoice }', /^steps\[0\].undo.tool: erp.find_invoice only reads/],
  ['{ tool: erp.mail }', /^steps\[0\].undo.input.to: is required/],
  [
    '{ tool: erp.mail, input: { to: "{{ boss }}" } }',
    /^steps\[0\].undo.input.to: "boss" is an unknown field/,
  ],
  [mailing('approval: { onReject: book }'), /^steps\[0\].undo.approval.onReject: does not apply/],
  [mailing('approval: { when: { field: input.to, op: empty } }'), /"to" is not in this call's input/],
])('%s is refused', (undo, message) => {
  expect(problemsWith(undo)).toEqual([expect.stringMatching(message)]);
});

test('a read has nothing to take back', () => {
  expect(problemsWith(mailing(), { tool: 'erp.find_invoice' }).join()).toContain('nothing to take back');
});

test('outside content cannot choose where an undo goes unasked, whether its rules are its own or inherited', () => {
  const toResult = (more = '') => `{ tool: erp.mail, input: { to: "{{ result.email }}" }, ${more} }`;
  const exposed = [expect.stringMatching(/^steps\[0\].undo.input.to: external content/)];
  expect(problemsWith(toResult('approval: false'))).toEqual(exposed);
  expect(problemsWith(toResult(), { approval: false })).toEqual(exposed);
  expect(problemsWith(toResult())).toEqual([]);
  expect(problemsWith(toResult('allowExternal: true'), { approval: false })).toEqual([]);
  const throughFill = '{ tool: erp.mail, input: { to: "{{ email }}" }, approval: false }';
  expect(problemsWith(throughFill, { fills: { email: '{{ result.email }}' } })).toEqual(exposed);
});

test('a field that may mean the value before or after the write is refused', () => {
  const undo = '{ tool: erp.mail, input: { to: a@example.com, text: "Of {{ amount }}" } }';
  expect(problemsWith(undo)).toEqual([]);
  expect(problemsWith(undo, { fills: { amount: '{{ result.amount }}' } }).join()).toContain(
    'before or after',
  );
});

test('undoOn names ends, and publishing warns if it has nothing to take back', () => {
  expect(problemsWith(mailing(), {}, { undoOn: ['completed'] })).toEqual([
    expect.stringMatching(/^undoOn\[0\]/),
  ]);
  const { warnings } = compile({ key: 'test', trigger, steps: [book], undoOn: ['failed'] });
  expect(lines(warnings)).toEqual([expect.stringMatching(/^undoOn: takes nothing back/)]);
});

test('a proposal gets a caution if an undo asks less, or begins to go unasked by itself', () => {
  const surroundings = {
    catalog: new Map(Object.entries(compile(workflowWith(mailing())).plan!.tools)),
    callees: new Map(),
  };
  const kinds = (before: JsonObject, after: JsonObject) =>
    findCautions(before, after, surroundings).map(({ kind, subject }) => `${kind} ${subject}`);
  const unasked = workflowWith(mailing('approval: false'));
  expect(kinds(workflowWith(mailing()), unasked)).toEqual(['removed erp.mail']);
  expect(kinds(unasked, { ...unasked, undoOn: ['failed'] })).toEqual(['way erp.mail']);
  expect(kinds(unasked, unasked)).toEqual([]);
});
