import { expect, test } from '@jest/globals';
import { findCautions } from '../../compiler/weakening/cautions.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { catalogWith } from '../../tools/catalog.ts';
import { Plans } from '../engine/support/plans.ts';
import { compileInEnglish } from './support.ts';

const catalog = catalogWith([]);
const ask = { id: 'ask', kind: 'ask', fields: { address: { type: 'email' } } };
const mail = (to: string) => ({
  id: 'mail',
  kind: 'action',
  tool: 'mail.send',
  input: { to, subject: 'Hello', text: 'Hello' },
  approval: false,
});
const definitionOf = (...steps: object[]) => ({ key: 'k', trigger: { type: 'manual' }, steps }) as JsonObject;
const compile = (...steps: object[]) => compileInEnglish(definitionOf(...steps), catalog);

test.each<[object, string, string]>([
  [{ fields: {} }, 'fields', 'at least one field'],
  [{ fields: { size: { type: 'choice' } } }, 'fields.size.options', 'is required'],
  [
    { fields: { size: { type: 'number', multiline: true } } },
    'fields.size.multiline',
    'only to the type text',
  ],
  [{ fills: { address: 'x' } }, 'fills.address', 'is in "fields" too'],
  [{ fills: { who: '{{ answer.name }}' } }, 'fills.who', '"answer" has no "name"'],
  [{ title: '{{ answer.by }}' }, 'title', 'only in the "fills" of an "ask" step'],
  [{ to: ['{{ manager }}'] }, 'to[0]', 'unknown field'],
  [{ exclude: ['{{ submitter }}'] }, 'exclude[0]', 'unknown field'],
  [{ escalate: { afterSeconds: 5, to: ['{{ boss }}'] } }, 'escalate.to[0]', 'unknown field'],
  [{ show: ['nothing'] }, 'show[0]', 'unknown field'],
  [{ onTimeout: 'ask' }, 'onTimeout', 'no time limit'],
  [{ timeoutSeconds: 5, onTimeout: 'nowhere' }, 'onTimeout', 'unknown step'],
  [{ next: 'ask' }, 'next', 'never ends'],
])('publishing refuses %j', (changes, path, message) => {
  expect(compile({ ...ask, ...changes }).problems).toEqual([
    { path: `steps[0].${path}`, message: expect.stringContaining(message) },
  ]);
});

test('it warns of a field that only an answer fills, after a timeout, and of a hidden "answer.by"', () => {
  const late = { id: 'late', kind: 'output', value: '{{ address }}' };
  const fills = { copy: '{{ address }}' };
  expect(compile({ ...ask, fills, next: 'late' }, late).warnings).toEqual([]);
  expect(compile({ ...ask, timeoutSeconds: 5, onTimeout: 'late' }, late).warnings).toMatchObject([
    { path: 'steps[1].value' },
  ]);
  const hiding = { ...ask, fields: { answer: { type: 'text' } }, fills: { who: '{{ answer.by }}' } };
  expect(compile(hiding)).toMatchObject({ problems: [], warnings: [{ path: 'steps[0].fills.who' }] });
});

test.each<[object, boolean]>([
  [{}, false],
  [{ to: ['{{ run.owner }}'] }, false],
  [{ to: ['clerk@example.com'] }, true],
  [{ escalate: { afterSeconds: 5, to: ['clerk@example.com'] } }, true],
  [{ fields: { address: { type: 'file' } } }, true],
])('with %j, whether the answer is outside content is %s', (changes, isExternal) => {
  const asking = { ...ask, fills: { copy: 'To {{ address }}' }, ...changes, next: 'mail' };
  for (const to of ['To {{ address }}', '{{ copy }}']) {
    const messages = compile(asking, mail(to)).problems.map(({ message }) => message);
    expect(messages).toEqual(
      isExternal ? [expect.stringMatching(/^external content \(the \w+ "address"\)/)] : [],
    );
  }
});

test("an answer in a called workflow is outside content in its caller's list", () => {
  const plans = new Plans();
  const done = { id: 'done', kind: 'output', value: '{{ address }}' };
  plans.publish('child', {
    trigger: { type: 'manual' },
    steps: [{ ...ask, to: ['clerk@example.com'], next: 'done' }, done],
  });
  const call = { id: 'call', kind: 'call', workflow: 'child', each: [1], into: 'all', next: 'mail' };
  const definition = definitionOf(call, mail('{{ all[0].output }}'));
  expect(
    compileInEnglish(definition, catalog, new Map([['child', plans.find('child')]])).problems,
  ).toMatchObject([{ message: expect.stringContaining('the answer "address"') }]);
});

test('a proposal gets a caution if it changes or drops the question before a write that needs no approval', () => {
  const write = mail('office@example.com');
  const before = definitionOf({ ...ask, to: ['clerk@example.com'], next: 'mail' }, write);
  const cautionsFor = (after: JsonObject) =>
    findCautions(before, after, { catalog, callees: new Map() }).map(({ kind }) => kind);
  expect(cautionsFor(before)).toEqual([]);
  expect(cautionsFor(definitionOf({ ...ask, next: 'mail' }, write))).toEqual(['way']);
  expect(cautionsFor(definitionOf(write))).toEqual(['way']);
});
