import { beforeEach, describe, expect, test } from '@jest/globals';
import { lookUpAgain } from '../../engine/control.ts';
import { termsOfRun, termsOfSearch, termsOfValue } from '../../engine/search-terms.ts';
import { causeOfKey, describeCause } from '../../schemas/runs/causes.ts';
import { rehearseRun } from '../rehearsals/in-memory.ts';
import { tools, write } from '../support/orders.ts';
import { moveTo } from './moving/support.ts';
import { TestEngine } from './support/engine.ts';
import { owner } from './support/ports.ts';
import type { TestRun } from './support/run.ts';
import { workflowOf } from './support/workflow.ts';

let engine: TestEngine;
beforeEach(() => void (engine = new TestEngine(tools)));

const trigger = {
  type: 'form',
  fields: { number: { type: 'text' }, data: { type: 'json', required: false } },
};
const end = { id: 'end', kind: 'output', value: 1 };
const titled = (title: string, input: object = {}, ...steps: object[]) =>
  engine.start({ title, trigger, steps: steps.length > 0 ? steps : [end] }, { number: 'RE-4711', ...input });

describe("a run's title", () => {
  test('it comes as soon as its fields have values', async () => {
    const run = await titled('{{ number }} as {{ booking }}', {}, write('ask', { approval: true }));
    expect(run.state.title).toBeUndefined();
    await run.approve();
    expect(run.state.title).toBe('RE-4711 as R-1');
  });

  test('a default names the run until the field is filled', async () => {
    const title = 'No. {{ run.number }}: {{ booking | default: "open" }}';
    const run = await titled(title, {}, write('ask', { approval: true }));
    expect(run.state.title).toBe('No. 1: open');
    await run.approve();
    expect(run.state.title).toBe('No. 1: R-1');
  });

  test('a run that keeps waiting after a move gets the title of its new version', async () => {
    const steps = [write('ask', { approval: true })];
    const run = await titled('{{ number }}', {}, ...steps);
    const { id } = run.wait!;
    expect(await moveTo(engine, run, { title: 'Invoice {{ number }}', trigger, steps })).toEqual([]);
    expect([run.state.title, run.wait?.id]).toEqual(['Invoice RE-4711', id]);
  });

  test('it is one short line of text', async () => {
    expect((await titled('{{ data }}', { data: 17 })).state.title).toBe('17');
    expect((await titled('{{ data.text }}', { data: { text: 'a\n\tb' } })).state.title).toBe('a b');
    const long = await titled('{{ data.text }}', { data: { text: '😀'.repeat(500) } });
    expect(long.state.title).toBe(`${'😀'.repeat(199)}…`);
  });

  test('a title that cannot be rendered does not stop the run', async () => {
    const run = await titled('{{ number | plus: 1 }}');
    expect([run.status, run.state.title]).toEqual(['completed', undefined]);
  });

  test('a rehearsal shows the title of the draft, and is not cut short by one that needs an unknown value', async () => {
    const run = await titled('{{ number }}', {}, write('ask'));
    const draft = { title: 'Booked {{ number }} as {{ booking }}', trigger, steps: [write('ask')] };
    expect(await rehearseRun(engine, run, draft)).toMatchObject({
      verdict: 'same',
      title: 'Booked RE-4711 as R-1',
    });
    const unrecorded = await rehearseRun(engine, run, { ...draft, steps: [write('note')] });
    expect(unrecorded).toMatchObject({
      verdict: 'changed',
      title: undefined,
      after: { end: { status: 'completed' } },
    });
  });

  test('publishing refuses an unknown field and a broken template', async () => {
    await expect(titled('{{ numbr }}')).rejects.toThrow(/"numbr.*unknown field/);
    await expect(titled('{{ number')).rejects.toThrow('title');
  });
});

describe('search terms', () => {
  const finds = ({ state }: TestRun, text: string) => {
    const [terms, { wholes, words }] = [termsOfRun(state), termsOfSearch(text)];
    return (
      wholes.some((whole) => terms.includes(whole)) ||
      (words.length > 0 && words.every((word) => terms.includes(word)))
    );
  };

  test('a run is found as people type it, and not by a part of a value', async () => {
    const data = {
      iban: 'DE89370400440532013000',
      lines: [{ name: 'Toner, black', net: 1428.5 }],
      paid: true,
    };
    const run = await titled('Invoice {{ number }}/27 (Müller, Hauptstraße)', { data });
    const found = [
      '1',
      're-4711',
      'RE‑4711',
      '4711',
      'MÜLLER',
      'Mu\u0308ller',
      'HAUPTSTRASSE',
      'müller invoice',
    ];
    const values = ['toner,  BLACK', '1428.5', '1.428,50 €', 'DE89 3704 0044 0532 0130 00'];
    expect([...found, ...values].filter((text) => !finds(run, text))).toEqual([]);
    const others = ['2', 'RE-471', 'RE-27', 'toner', 'true', 'invoice 4712', '.*', '"'];
    expect(others.filter((text) => finds(run, text))).toEqual([]);
  });

  test("a shop's order number in a title is a term with its sign", async () => {
    expect(termsOfRun((await titled('Order #1001.')).state)).toContain('#1001');
  });

  test('of a huge value, what is nearest to its top counts', () => {
    const lines = Array.from({ length: 50_000 }, (_, index) => ({ position: `P-${index}` }));
    const terms = termsOfValue({ lines, text: 'x'.repeat(101), number: 'RE-1' });
    expect([terms.length, terms[0], terms[1]]).toEqual([300, 're-1', 'p-0']);
  });
});

describe('the cause of a stopped run', () => {
  const read = { id: 'read', kind: 'action', tool: 'erp.find' };
  const causeOf = ({ state }: TestRun) => state.cause;

  test('runs that a service has turned away share it across workflows, with their parents and branches', async () => {
    engine.erp.on('/orders', (_request, count) => ({ status: 401, text: `Request ${count} answered 500` }));
    engine.erp.on('/found', () => ({ status: 401 }));
    engine.publish('child', workflowOf(write('ask')));
    const runs = [
      await engine.start('child'),
      await engine.start(workflowOf(write('repeat', { id: 'other' }))),
      await engine.start(workflowOf({ id: 'call', kind: 'call', workflow: 'child' })),
      await engine.start(workflowOf({ id: 'call', kind: 'call', workflow: 'child', each: [1, 2] })),
      await engine.start(workflowOf(read)),
      await engine.start(
        workflowOf({ id: 'both', kind: 'parallel', branches: ['write', 'read'] }, write('ask'), read),
      ),
    ];
    expect(runs.map(causeOf)).toEqual(Array(6).fill('failed/erp/401'));
  });

  test('a parent that is interrupted through its child has the cause of that', async () => {
    engine.erp.on('/orders', () => ({ status: 500 }));
    engine.publish('child', workflowOf(write('ask')));
    const run = await engine.start(workflowOf({ id: 'call', kind: 'call', workflow: 'child' }));
    expect([run, ...run.children].map(causeOf)).toEqual(['outcome_unknown/erp', 'outcome_unknown/erp']);
  });

  test('any other failure is grouped by its step, and no value gets into the cause', async () => {
    const value = 'erp.order failed: the service answered 401';
    const run = await titled('A', {}, { ...end, value, fail: true });
    expect(causeOf(run)).toBe('failed///main/end');
  });

  test('a call that is no longer allowed names its service', async () => {
    engine.forbidden.add('erp.find');
    expect(causeOf(await engine.start(workflowOf(read)))).toBe('permission/erp');
  });

  test.each([
    ['failed/erp/401', 'erp answered 401', 'erp hat mit 401 geantwortet'],
    ['failed///main/end', 'Failed in main, step end', 'Fehlgeschlagen in main, Schritt end'],
    ['no_credit', 'The credit is used up', 'Das Guthaben ist aufgebraucht'],
  ])('%s is worded in both languages', (cause, ...texts) => {
    const group = { ...causeOfKey(cause), cause, count: 1, message: '', since: '' };
    expect((['en', 'de'] as const).map((language) => describeCause(group, { language }))).toEqual(texts);
  });

  test('a step goes by its name, if it has one', () => {
    const cause = 'failed///main/end';
    const group = { ...causeOfKey(cause), cause, count: 1, message: '', since: '', stepName: 'Give up' };
    expect(describeCause(group, { language: 'en' })).toBe('Failed in main, step “Give up”');
  });
});

describe('discarding a failed run', () => {
  const failing = { ...end, fail: true };

  test('it ends as cancelled, and cannot be retried', async () => {
    const run = await titled('A', {}, failing);
    await expect(run.cancel()).rejects.toThrow('already ended as failed');
    await run.discard();
    expect(run.status).toBe('cancelled');
    await expect(run.retry()).rejects.toThrow('this one is cancelled');
  });

  test('a child is left to its parent', async () => {
    engine.publish('child', workflowOf(failing));
    const run = await engine.start(workflowOf({ id: 'call', kind: 'call', workflow: 'child' }));
    await expect(run.children[0]!.discard()).rejects.toThrow('already ended as failed');
  });
});

describe('looking up a write in doubt again', () => {
  async function lookUp(run: TestRun) {
    const objection = await lookUpAgain(engine.ports, run.state, owner);
    await engine.rest();
    return objection?.type;
  }
  const sent = () => engine.erp.received('/orders').length;
  beforeEach(() => {
    engine.erp.on('/orders', (_request, count) => (count === 1 ? 'drop' : {}));
    engine.erp.on('/found', () => ({ body: { items: [] } }));
  });

  test('it asks again until the write is found, and never sends it', async () => {
    engine.publish('child', workflowOf(write('lookup')));
    const run = await engine.start(workflowOf({ id: 'call', kind: 'call', workflow: 'child' }));
    expect([await lookUp(run), await lookUp(run)]).toEqual([undefined, undefined]);
    expect(run.children[0]?.wait).toMatchObject({ reason: 'outcome_unknown' });
    expect(engine.erp.received('/found')).toHaveLength(3);

    engine.erp.on('/found', () => ({ body: { items: [{ id: 'B-3' }] } }));
    await lookUp(run);
    expect([run.status, sent()]).toEqual(['completed', 1]);
    expect(await lookUp(run)).toBe('moved');
  });

  test.each([
    ['done', 1],
    ['not_done', 2],
  ] as const)('a person can still say %s afterwards', async (outcome, writes) => {
    const run = await engine.start(workflowOf(write('lookup')));
    await lookUp(run);
    await run.resume({ outcome });
    expect([run.status, sent()]).toEqual(['completed', writes]);
  });

  test('a tool without a lookup is refused, and its question stays', async () => {
    const run = await engine.start(workflowOf(write('ask')));
    const { id } = run.wait!;
    expect([await lookUp(run), run.wait?.id]).toEqual(['no_lookup', id]);
  });
});
