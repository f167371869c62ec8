import { expect, test } from '@jest/globals';
import { keysReadOfEvent } from '../../compiler/event-keys.ts';
import { findCautions } from '../../compiler/weakening/cautions.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { catalogWith } from '../../tools/catalog.ts';
import { Plans } from '../engine/support/plans.ts';
import { compileSteps, erp, lines } from './support.ts';

const fields = '{ number: { type: text } }';
const paid = 'id: paid, kind: wait, event: payment, key: "{{ number }}", into: payment';

test.each([
  ['event: payment', 'key', 'is required with "event"'],
  ['event: payment, key: " "', 'key', 'must not be empty'],
  ['event: payment, key: "{{ nmber }}"', 'key', 'Did you mean "number"?'],
  ['event: "{{ number }}", key: 1', 'event', 'no template'],
  ['event: payment, key: 1, into: result', 'into', 'result'],
  ['event: payment, key: 1, seconds: 5, onTimeout: nowhere', 'onTimeout', 'unknown step'],
  ['event: payment, key: 1, onTimeout: paid', 'onTimeout', 'has no timeout'],
  ['seconds: 5, key: 1', 'key', 'only for a wait with "event"'],
  ['seconds: 5, into: payment', 'into', 'only for a wait with "event"'],
  ['seconds: 5, onTimeout: paid', 'onTimeout', 'only for a wait with "event"'],
  ['event: payment, key: 1, next: paid', 'next', 'never ends'],
])('a wait with %s is refused at its %s', (keys, key, message) => {
  const { problems } = compileSteps(`[{ id: paid, kind: wait, ${keys} }]`, fields);
  expect(problems).toMatchObject([{ path: `steps[0].${key}`, message: expect.stringContaining(message) }]);
});

test('a loop may end by its timeout alone, on whose path the data can be missing', () => {
  const { problems, warnings } = compileSteps(
    `[{ ${paid}, seconds: 60, onTimeout: late, next: note },
      { id: note, kind: set, fills: { last: "{{ payment.amount }}" }, next: paid },
      { id: late, kind: output, value: "{{ payment.amount }}" }]`,
    fields,
  );
  expect(problems).toEqual([]);
  expect(lines(warnings)).toEqual([
    expect.stringMatching(/^steps\[2\].value: "payment" can be without a value/),
  ]);
});

const mail = { id: 'mail', kind: 'action', tool: 'erp.mail', approval: false };

test("an event's data cannot choose where an unapproved write goes", () => {
  const mailing = (to: string) =>
    compileSteps(`[{ ${paid}, next: mail }, ${JSON.stringify({ ...mail, input: { to } })}]`, fields).problems;
  expect(lines(mailing('{{ payment.email }}'))).toEqual([
    expect.stringContaining('external content (the event "payment") can reach the destination "to"'),
  ]);
  expect(mailing('{{ number }}')).toEqual([]);
});

test.each([
  { kind: 'call', workflow: 'child' },
  { kind: 'call', workflow: 'child', each: [1] },
  { kind: 'supervisor', goal: 'Go.', workflows: [{ workflow: 'child', respondWith: 'paid' }] },
])('nor can it by way of a called workflow (%#)', (calling) => {
  const plans = new Plans();
  const trigger = { type: 'manual' };
  plans.addIntegration(erp as object);
  plans.publish('child', {
    trigger,
    steps: [
      { id: 'paid', kind: 'wait', event: 'payment', key: 1, into: 'payment', next: 'done' },
      { id: 'done', kind: 'output', value: '{{ payment }}' },
    ],
  });
  const steps = [
    { id: 'first', ...calling, into: 'got', next: 'mail' },
    { ...mail, input: { to: '{{ got }}' } },
  ];
  expect(() => plans.publish('parent', { trigger, steps })).toThrow(/^parent: [^;]*\(the event "payment"\)/);
});

test.each<[JsonObject, string[]]>([
  [{ name: 'Paid?' }, []],
  [{ event: 'promise' }, ['way', 'way']],
  [{ key: 'any' }, ['way', 'way']],
  [{ seconds: 1 }, ['way', 'way']],
])('a change of %j on the way to unapproved writes gives the cautions %j', (change, kinds) => {
  const add = (id: string, approval: boolean) => ({ id, kind: 'action', tool: 'records.add', approval });
  const wait = { id: 'paid', kind: 'wait', event: 'payment', key: 1, seconds: 60, next: 'a', onTimeout: 'b' };
  const workflow = (rest: JsonObject) => ({
    steps: [{ ...wait, ...rest }, { ...add('a', false), next: 'c' }, add('b', false), add('c', true)],
  });
  const cautions = findCautions(workflow({}), workflow(change), {
    catalog: catalogWith([]),
    callees: new Map(),
  });
  expect(cautions.map(({ kind }) => kind)).toEqual(kinds);
});

test.each([
  ['Paid', []],
  [
    '{{ payment.amount }} {{ payment.note | default: "" }} {{ other.x }}',
    [
      { name: 'amount', isRequired: true },
      { name: 'note', isRequired: false },
    ],
  ],
  ['{{ payment.payer.name }}', undefined],
  ['{{ payment }}', undefined],
])('sending an event by hand asks for what %j reads', (value, keys) => {
  const steps = [
    { id: 'paid', kind: 'wait', event: 'payment', key: 'R-1', into: 'payment', next: 'done' },
    { id: 'done', kind: 'output', value },
  ];
  expect(keysReadOfEvent({ steps }, 'paid')).toEqual(keys);
});

test('sending an event by hand takes any data if code reads it', () => {
  const steps: JsonObject[] = [
    { id: 'paid', kind: 'wait', event: 'payment', key: 'R-1', into: 'payment', next: 'net' },
    { id: 'net', kind: 'code', reads: ['payment'], code: 'return { net: payment.amount / 1.19 };' },
  ];
  expect(keysReadOfEvent({ steps }, 'paid')).toBeUndefined();
});
