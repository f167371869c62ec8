import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ValueError } from '../../compiler/errors.ts';
import { compileIntegration } from '../../compiler/integration.ts';
import { matches } from '../../compiler/rules.ts';
import { parseSource, withLines } from '../../compiler/source.ts';
import { render } from '../../compiler/templates/render.ts';
import { readValue } from '../../compiler/values/read.ts';
import { Test } from '../../schemas/definitions/rules.ts';
import { stringifyJson, type Json } from '../../schemas/json.ts';
import { compile, erp, invoiceIntake, scopeOf, yaml } from './support.ts';

const seeded = { seed: 7, numRuns: 300 };
const words = fc.constantFrom(
  '',
  'constructor',
  '__proto__',
  '{{',
  '{{ amount }}',
  'check',
  'condition',
  '1,5',
  '2027-04-03',
);
const anyJson = fc.oneof(words, fc.bigInt(), fc.jsonValue({ maxDepth: 2 })) as fc.Arbitrary<Json>;

/** Replaces, or with `undefined` removes, the part that `turns` lead to. */
function mangle(value: Json, [turn, ...turns]: number[], replacement: Json | undefined): Json | undefined {
  if (turn === undefined || typeof value !== 'object' || value === null) return replacement;
  const entries = Object.entries(value)
    .map(
      ([key, child], index, all) =>
        [key, index === turn % all.length ? mangle(child, turns, replacement) : child] as const,
    )
    .filter((entry): entry is [string, Json] => entry[1] !== undefined);
  return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

/** Starts in the last key, which holds the steps or the tools. */
function mangled(definition: Json): fc.Arbitrary<unknown> {
  const first = fc.oneof(fc.constant(Object.keys(definition as object).length - 1), fc.nat(20));
  return fc
    .tuple(first, fc.array(fc.nat(20), { maxLength: 6 }), fc.option(anyJson, { nil: undefined }))
    .map(([turn, turns, replacement]) => mangle(definition, [turn, ...turns], replacement));
}

test('a mangled workflow gives a plan or problems, never a crash', () => {
  const property = fc.property(mangled(invoiceIntake), (definition) => {
    const { plan, problems } = compile(definition);
    expect(plan === undefined).toBe(problems.length > 0);
  });
  fc.assert(property, seeded);
});

test('a mangled integration never crashes the compiler', () => {
  fc.assert(
    fc.property(mangled(erp), (definition) => void compileIntegration(definition)),
    seeded,
  );
});

test('any text is read or refused, never a crash', () => {
  const pieces = fc.constantFrom(
    'a',
    ': ',
    '\n',
    '  ',
    '- ',
    '{',
    '}',
    '[',
    ']',
    '"',
    '&a ',
    '*a',
    '? ',
    ',',
    '<<',
    '!!set ',
    '|',
    '1',
  );
  const property = fc.property(fc.string({ unit: pieces, maxLength: 12 }), (text) => {
    parseSource(text);
    withLines(text, [{ path: 'a[0].b', message: '' }]);
  });
  fc.assert(property, seeded);
});

test('an integer of any length keeps its digits through YAML, typed text and arithmetic', () => {
  const property = fc.property(fc.bigInt(), (integer) => {
    const digits = String(integer);
    expect(stringifyJson(yaml(digits))).toBe(digits);
    expect(stringifyJson(readValue({ type: 'number' }, digits))).toBe(`{"value":${digits}}`);
    expect(stringifyJson(render('{{ n | times: 3 | divided_by: 3 }}', scopeOf({ n: digits })))).toBe(digits);
  });
  fc.assert(property, seeded);
});

test('a rule answers, or fails with a message for the user', () => {
  const operators = fc.constantFrom(...Test.shape.op.unwrap().options);
  const property = fc.property(anyJson, operators, anyJson, (amount, op, value) => {
    try {
      matches({ field: 'amount', op, value }, scopeOf({ amount }));
    } catch (error) {
      expect(error).toBeInstanceOf(ValueError);
    }
  });
  fc.assert(property, seeded);
});
