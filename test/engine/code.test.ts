import { beforeEach, describe, expect, test } from '@jest/globals';
import { runCode, type CodeJob } from '../../engine/code/run-code.ts';
import { fieldViewsOf } from '../../engine/fields.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { compileSteps, lines } from '../compiler/support.ts';
import { rehearseRun } from '../rehearsals/in-memory.ts';
import { worded } from '../support/languages.ts';
import { TestEngine } from './support/engine.ts';

const job: CodeJob = {
  reads: [],
  values: {},
  fills: { x: { type: 'json' } },
  files: [],
  timezone: 'Europe/Berlin',
  locale: 'de-DE',
  now: new Date('2027-03-27T23:30:00Z'),
  seed: 'seed',
};

/** The value of the field `x`, or the message of the failure. */
async function outcomeOf(code: string, changes: Partial<CodeJob> = {}, seconds?: number) {
  const outcome = worded(
    await runCode(code, { ...job, reads: Object.keys(changes.values ?? {}), ...changes }, seconds),
  );
  if ('error' in outcome) return outcome.error.message;
  return 'value' in outcome.fields.x! ? outcome.fields.x.value : outcome.fields.x;
}
const valueOf = (expression: string, values?: JsonObject) =>
  outcomeOf(`return { x: ${expression} }`, values && { values });

describe('what code computes', () => {
  const id = 12345678901234567891n;
  const values = {
    id,
    order: { id },
    'order-id': 7,
    class: 'A',
    rate: 1.1 * 3,
    größe: 'L',
    text: 'a\0b\ud800 😀 1234567890123456789',
  };

  test.each<[string, Json]>([
    ['[id + 1n, order, 5n]', [id + 1n, { id }, 5]],
    [`JSON.parse('{"id":${id}}').id`, id],
    ['JSON.stringify(order)', `{"id":${id}}`],
    ['[fields["order-id"], fields.class, größe, text]', [7, 'A', 'L', values.text]],
    ['[0.1 + 0.2, 1000.1 - 1000, 0.1 + 0.2 - 0.3, 19.99 * 0.19]', [0.3, 0.1, 0, 3.7981]],
    ['[1 / 3, 1e-12, 0.1234567, 2 ** 53 - 1]', [1 / 3, 1e-12, 0.1234567, 2 ** 53 - 1]],
    ['[1 / 3e9, 1 / 16129, (1000.1 - 1000 - 0.1), 12345678.91 - 12345678.9]', [1 / 3e9, 1 / 16129, 0, 0.01]],
    ['[rate, rate * 2]', [values.rate, 6.6]],
    ['[round(1.005, 2), round(-2.5), round(1.15 * 3, 1), round("1.428,505", 2)]', [1.01, -3, 3.5, 1428.51]],
    ['[new Date(), Date.now() === +new Date()]', ['2027-03-27T23:30:00.000Z', true]],
    ['[new Date("3.4.2027"), new Date("2027-04-03") instanceof Date]', ['2027-04-03', true]],
    ['[new Date("3. Dezember 2027"), isNaN(new Date("Rechnung 5"))]', ['2027-12-03', true]],
    ['new Date("2027-04-03 09:00:00+02")', '2027-04-03T07:00:00.000Z'],
    ['[filters.date("now", "%F"), filters.date_add("2027-01-31", 1, "month")]', ['2027-03-28', '2027-02-28']],
    ['[(1234.5).toLocaleString(), new Date().toLocaleDateString()]', ['1.234,5', '28.3.2027']],
    ['["Zander", "Ärger"].sort((a, b) => a.localeCompare(b))', ['Ärger', 'Zander']],
  ])('%s', async (expression, expected) => {
    expect(await valueOf(expression, values)).toEqual(expected);
  });

  const changed = (date: string, change: string) => `((date) => (date.${change}, date))(new Date(${date}))`;
  test.each<[string, Json, Json]>([
    ['[new Date().getDate(), new Date().getDay(), new Date().getHours()]', [28, 0, 0], [27, 6, 19]],
    ['new Date().getTimezoneOffset()', -60, 240],
    ['Date()', 'Sun Mar 28 2027 00:30:00 GMT+0100', 'Sat Mar 27 2027 19:30:00 GMT-0400'],
    ['new Date("2027-04-03T00:00:00Z").getHours()', 2, 20],
    [
      'new Date(new Date("2027-04-03T02:00:00+02:00"))',
      '2027-04-03T00:00:00.000Z',
      '2027-04-03T00:00:00.000Z',
    ],
    ['new Date("2027-04-03 09:00")', '2027-04-03T07:00:00.000Z', '2027-04-03T13:00:00.000Z'],
    ['new Date("April 3, 2027 09:00")', '2027-04-03T07:00:00.000Z', '2027-04-03T13:00:00.000Z'],
    ['new Date(2027, 3, 3, 9)', '2027-04-03T07:00:00.000Z', '2027-04-03T13:00:00.000Z'],
    [changed('"2027-04-03"', 'setHours(9)'), '2027-04-03T07:00:00.000Z', '2027-04-03T13:00:00.000Z'],
    [changed('', 'setDate(29)'), '2027-03-28T22:30:00.000Z', '2027-03-29T23:30:00.000Z'],
  ])("%s goes by the workflow's zone", async (expression, inBerlin, inNewYork) => {
    const code = `return { x: ${expression} }`;
    expect([await outcomeOf(code), await outcomeOf(code, { timezone: 'America/New_York' })]).toEqual([
      inBerlin,
      inNewYork,
    ]);
  });

  test.each(['Europe/Berlin', 'America/New_York'])('a day stays the same day in %s', async (timezone) => {
    const days = [
      '"2027-04-0" + new Date("2027-04-03").getDate()',
      'new Date(2027, 3, 3).toISOString().slice(0, 10)',
      'new Date("April 3, 2027")',
      'new Date("2027/04/03")',
      'new Date("Sat Apr 03 2027")',
      'new Date(Date.parse("2027-03-04") + 30 * 864e5)',
      changed('"2027-03-04"', 'setDate(34)'),
    ];
    expect(await outcomeOf(`return { x: [${days.join()}] }`, { timezone })).toEqual(
      days.map(() => '2027-04-03'),
    );
  });

  test('a field without a value is undefined, and only null gives none', async () => {
    expect(await outcomeOf('return { x: note ?? "none" }', { reads: ['note'] })).toBe('none');
    expect(await valueOf('null')).toEqual({ noValue: 'The code gave null for it.' });
    expect(await valueOf('{}.totl')).toContain('its result has no "x"');
  });

  test('results are read by their declared types, and text stays as it was made', async () => {
    const as = (x: CodeJob['fills'][string], expression: string) =>
      outcomeOf(`return { x: ${expression} }`, {
        fills: { x },
        files: [{ id: 'f1', name: 'a.pdf', type: 'application/pdf', size: 3 }],
      });
    const rows = { type: 'list', items: { net: { type: 'number', required: true } } } as const;
    expect(await as({ type: 'text' }, '"  7\\r\\n"')).toBe('  7\r\n');
    expect(await as({ type: 'number' }, '(2.5).toFixed(2)')).toBe(2.5);
    expect(await as({ type: 'number' }, '"soon"')).toContain('"x": "soon" is not a number');
    expect(await as(rows, '[{ net: 1 }, {}]')).toContain('"x[1].net": is required');
    expect(await as({ type: 'file' }, '{ id: "f1", name: "b.exe" }')).toMatchObject({ name: 'a.pdf' });
    expect(await as({ type: 'file' }, '"of_another_run"')).toContain('needs one file of this run');
  });

  test('keeps a bounded log, also of code that fails', async () => {
    const code = 'console.log("sum", 1n, { a: [1] }); for (let i = 0; i < 500; i++) console.log(i); null.x';
    const { logs } = await runCode(code, job);
    expect([logs[0], logs.length]).toEqual(['sum 1 {"a":[1]}', 100]);
  });
});

describe('code that fails', () => {
  test.each([
    ['const a = {};\n\nreturn a.b.c', "in line 3: TypeError: cannot read property 'c' of undefined."],
    ['[1].map(() =>\r\n  amount)', "in line 2: ReferenceError: 'amount' is not defined."],
    ['\nthrow new Error("No lines!")', 'The code failed in line 2: No lines!'],
    ['\nif (true) throw "no lines"', 'in line 2: no lines.'],
    ['\n\nthrow{ code: 7 }', 'in line 3: {"code":7}.'],
    ['\nlet = = 1', 'in line 2: SyntaxError'],
    ['}); (function () {', 'in line 1: SyntaxError'],
    ['\nnew Date("03/04/2027")', 'in line 2: "03/04/2027" has two readings'],
    ['\nfilters.plus("soon", 1)', 'in line 2: In filters.plus, "soon" is not a number'],
    ['\nround(undefined * 2)', 'in line 2: TypeError: a value is NaN'],
    ['filters.regex_find("a", /a/)', 'Give a pattern as text'],
    ['const x = 1 // and no return', 'it returns nothing. End it with: return { x }'],
    ['return { x: { net: undefined + 1 } }', '"net" is NaN'],
    [
      'if (false) return { x: 1 };\nreturn{ y: [1].map(() => {\nreturn 1 }) }',
      'in line 2: its result has no "x"',
    ],
    ['\nreturn ({ x: 0 / 0 })', 'in line 2: TypeError: "x" is NaN'],
    ['return { x: new Set([1]) }', '"x" is no list'],
    ['new Date("3.4.2027 09:00 GMT")', 'is not a date'],
    ['return { x: new Date("") }', '"x" is an invalid date'],
    ['return { x: new Date("soon") }', '"x" is an invalid date'],
    ['return (async () => ({ x: 1 }))()', 'Code cannot wait'],
    ['return { x: Number(12345678901234567891n) }', 'too long to be exact'],
    ['const x = {}; x.x = x; return x', 'circular'],
    ['let x = []; for (let i = 0; i < 100; i++) x = [x]; return { x }', 'nested deeper than 64'],
    ['\nconst f = () => f() + 1; f()', 'in line 2: its calls or values are nested too deeply'],
    ['eval("(".repeat(1e5))', 'nested too deeply'],
    ['const all = []; for (;;) try { all.push(new ArrayBuffer(1e7)) } catch {}', 'limit of 128 MiB'],
    ['return { x: "0123456789".repeat(100).repeat(9000) }', 'its result is larger than the limit of 8 MiB'],
  ])('%j', async (code, message) => {
    expect(await outcomeOf(code)).toContain(message);
  });

  test.each(['\nfor (;;) try { for (;;); } catch {}', '\n/^(a+)+$/.test("a".repeat(50) + "b")'])(
    '%j is stopped at its time',
    async (code) => {
      expect(await outcomeOf(code, {}, 0.1)).toContain('it needs more than the limit of 0.1 s');
    },
  );
});

describe('the sandbox', () => {
  test('has nothing of its host', async () => {
    const names = ['process', 'require', 'fetch', 'setTimeout', 'std', 'os', 'WebAssembly', 'host'];
    const probe = `${JSON.stringify(names)}.filter((name) => round.constructor("return typeof " + name)() !== "undefined")`;
    expect(await valueOf(probe)).toEqual([]);
  });

  test.each(['return { x: 1 }', 'throw 1', 'for (;;);', 'eval("(".repeat(1e5))', 'new ArrayBuffer(3e7)'])(
    'carries nothing over from code that ends with %s',
    async (end) => {
      const leaving =
        'left = Object.prototype.left = 1; round = null; Promise.resolve().then(() => (left = 2));';
      await outcomeOf(leaving + end, {}, 0.05);
      expect(await valueOf('[typeof left, [].left ?? null, round(1.5)]')).toEqual(['undefined', null, 2]);
    },
  );
});

describe('a code step', () => {
  let engine: TestEngine;
  beforeEach(() => void (engine = new TestEngine({})));

  const trigger = {
    type: 'form',
    fields: { lines: { type: 'json' }, secret: { type: 'text', required: false } },
  };
  const step = (code: string, rest: object = {}) => ({
    id: 'total',
    kind: 'code',
    reads: ['lines'],
    code,
    fills: { total: { type: 'number' } },
    ...rest,
  });
  const summing = 'return { total: lines.reduce((sum, line) => sum + line.net, 0) }';
  const done = { id: 'done', kind: 'output', value: '{{ total }}' };
  const input = { lines: [{ net: 0.1 }, { net: 0.2 }], secret: 'unread' };

  test('fills fields with the origins of those that it reads, and sees no others', async () => {
    const fixed = step('return { kind: typeof secret }', {
      id: 'fixed',
      reads: [],
      fills: { kind: { type: 'text' } },
    });
    const run = await engine.start({ trigger, steps: [step(summing, { next: 'fixed' }), fixed] }, input);
    expect(fieldViewsOf(run.fields)).toMatchObject({
      total: { value: 0.3, external: true, origins: ['trigger'] },
      kind: { value: 'undefined', external: false },
    });
  });

  test('that fails can lead to a path for failures', async () => {
    const failing = step('\nthrow new Error("No lines")', { onFailure: { next: 'done' } });
    const run = await engine.start(
      { trigger, steps: [failing, { ...done, value: '{{ failure.message }}' }] },
      input,
    );
    expect(run.output).toBe('The code failed in line 2: No lines.');
  });

  test('has the same time and random numbers when it is done again or rehearsed, and others in another run', async () => {
    const drawing = (factor: number) => ({
      trigger,
      steps: [
        step(`return { total: ${factor} * (Date.now() % 1e6 + Math.random()) }`, { next: 'done' }),
        done,
      ],
    });
    const { compute } = engine.ports.worker;
    const results: unknown[] = [];
    engine.ports.worker.compute = async (run, name, args) => {
      if (name !== 'runCode') return compute(run, name, args);
      results.push(await compute(run, name, args));
      await engine.ports.clock.sleep(1234);
      results.push(await compute(run, name, args));
      return compute(run, name, args);
    };
    const run = await engine.start(drawing(1), input);
    expect(results).toEqual(Array(2).fill({ fields: { total: { value: run.output } }, logs: [] }));
    const other = await engine.start(drawing(1), input);
    expect((Number(other.output) % 1).toFixed(6)).not.toBe((Number(run.output) % 1).toFixed(6));
    expect(await rehearseRun(engine, run, drawing(1))).toMatchObject({ verdict: 'same' });
    expect(await rehearseRun(engine, run, drawing(2))).toMatchObject({ verdict: 'changed' });
  });
});

describe('publishing', () => {
  const compiled = (step: object, ...more: object[]) =>
    compileSteps(
      JSON.stringify([{ id: 'a', kind: 'code', ...step }, ...more]),
      '{ net: { type: number }, tax: { type: number } }',
    );

  test('names the line of a syntax error, and takes no braces for a template', () => {
    const { problems } = compiled({ code: 'const a = 1;\nconst b = await a;' });
    expect(problems[0]?.codeLine).toBe(2);
    expect(lines(problems)).toEqual([
      'steps[0].code: has a syntax error in line 2: Unexpected token. Code cannot use "await"',
    ]);
    expect(compiled({ code: 'if (true) {{ return "{{ nothing }}" }}' }).problems).toEqual([]);
  });

  test('refuses an unknown field in "reads", and warns of a field that is missing there', () => {
    expect(lines(compiled({ code: '1', reads: ['nett'] }).problems)).toEqual([
      expect.stringContaining('"nett" is an unknown field'),
    ]);
    expect(lines(compiled({ code: 'const tax = 1;\nreturn { net, tax }' }).warnings)).toEqual([
      'steps[0].code: uses the field "net" in line 2, which fails the step. List it in "reads"',
    ]);
  });

  test('follows outside content through code to the address of an unapproved write', () => {
    const mailing = (reads: string[]) =>
      compileSteps(`
- { id: find, kind: action, tool: erp.find_supplier, fills: { found: '{{ result }}' }, next: pick }
- { id: pick, kind: code, reads: [${reads.join()}], code: 'return {}', fills: { to: { type: email } }, next: mail }
- { id: mail, kind: action, tool: erp.mail, approval: false, input: { to: '{{ to }}' } }`).problems;
    expect(lines(mailing(['found']))).toEqual([expect.stringContaining('the result of erp.find_supplier')]);
    expect(mailing([])).toEqual([]);
  });
});
