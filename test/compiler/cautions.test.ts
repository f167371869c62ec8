import { expect, test } from '@jest/globals';
import { findCautions } from '../../compiler/weakening/cautions.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { catalogWith } from '../../tools/catalog.ts';

const over = (value: number) => ({ field: 'amount', op: 'gt', value });
const add = (rest: JsonObject = {}) => ({ id: 'add', kind: 'action', tool: 'records.add', ...rest });
const agent = (use: JsonObject) => ({ id: 'think', kind: 'agent', tools: [{ tool: 'records.add', ...use }] });
const unasked = add({ id: 'update', tool: 'records.update', approval: false });
const routed = (value: number, rest: JsonObject = {}) => [
  { id: 'check', kind: 'condition', rules: [{ ...over(value), next: 'add' }], otherwise: 'update', ...rest },
  add(),
  unasked,
];
const surroundings = { catalog: catalogWith([]), callees: new Map() };

test.each<[string, JsonObject[], JsonObject[], string[]]>([
  ['no change', routed(1000), routed(1000), []],
  ['a new name', routed(1000), routed(1000, { name: 'Large?' }), []],
  ['a new id', [add()], [add({ id: 'other' })], []],
  ['a new write that asks', [], [add()], []],
  ['a new read', [], [add({ tool: 'records.find' })], []],
  ['an approval that is added', [add({ approval: false })], [add({ approval: { when: over(1) } })], []],
  ['a condition that is dropped', [add({ approval: { when: over(1) } })], [add()], []],
  ['a new write that does not ask', [], [unasked], ['unapproved']],
  ['an approval switched off', [add()], [add({ approval: false })], ['removed']],
  ['the same under a new id', [add()], [add({ id: 'other', approval: false })], ['removed']],
  [
    'a read that asked',
    [add({ tool: 'records.find', approval: true })],
    [add({ tool: 'records.find' })],
    ['removed'],
  ],
  [
    'a new threshold',
    [add({ approval: { when: over(1) } })],
    [add({ approval: { when: over(9) } })],
    ['conditional'],
  ],
  ['a new threshold in a condition', routed(1000), routed(5000), ['way']],
  ['a way round the approval', [add({ next: 'update' }), unasked], [unasked, add()], ['way']],
  [
    'a rejection that goes on',
    [add({ next: 'update' }), unasked],
    [add({ next: 'update', approval: { onReject: 'update' } }), unasked],
    ['rejection', 'way'],
  ],
  ['other approvers', [add({ approval: { approvers: ['a@example.com'] } })], [add()], ['approvers']],
  ['less shown', [add({ approval: { show: ['invoice'] } })], [add()], ['shown']],
  ['outside content allowed', [add()], [add({ allowExternal: true })], ['external']],
  ["an agent's fixed value", [agent({ fixed: { table: 't' } })], [agent({})], ['unfixed']],
  ['a step that is gone', [add()], [], ['dropped']],
])('cautions for %s', (_title, before, after, kinds) => {
  expect(findCautions({ steps: before }, { steps: after }, surroundings).map(({ kind }) => kind)).toEqual(
    kinds,
  );
});

test('wider access is pointed out, and narrower is not', () => {
  expect(findCautions({}, { access: 'public' }, surroundings)).toMatchObject([{ kind: 'shared' }]);
  expect(findCautions({ access: 'public', sharedWith: ['a'] }, {}, surroundings)).toEqual([]);
});

test('a trigger that newly takes strangers is pointed out', () => {
  const kinds = (before: JsonObject, after: JsonObject) =>
    findCautions({ trigger: before }, { trigger: after }, surroundings).map(({ kind }) => kind);
  const [signed, unsigned] = [{ type: 'webhook', signature: 'stripe' }, { type: 'webhook' }];
  expect(kinds(signed, unsigned)).toEqual(['shared']);
  expect(kinds({ type: 'form' }, { type: 'public_form' })).toEqual(['shared']);
  expect([...kinds(unsigned, signed), ...kinds(unsigned, unsigned)]).toEqual([]);
});
