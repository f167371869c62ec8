import type { ErrorObject, Options, ValidateFunction } from 'ajv';
import formats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { Decimal } from 'decimal.js';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { BoundedCache } from '../cache.ts';
import { spend, spendOnParsing } from '../slice.ts';
import { compilePattern } from './patterns.ts';

/** `cost` bounds the steps that it takes for each character of a value. */
type Validator = ValidateFunction & { cost: number };

/** With these keywords, a small schema and a small value can take very long. */
const mayTakeLong = /"(pattern|patternProperties|format|uniqueItems|\$ref|\$dynamicRef|\$recursiveRef)":/;

const options: Options = { allErrors: true, strict: false, logger: false, ownProperties: true };
const validators = new BoundedCache<Validator | Error>({ entries: 1000, characters: 8_000_000 });
const metaValidators = new Map<typeof Ajv2019, Ajv2019>();

/** The schema's validator, or why it has none. Give it values through `withDoubles`. */
export function validatorFor(schema: JsonObject): Validator | Error {
  const text = stringifyJson(schema);
  spend(2 * text.length);
  return validators.get(text, () => {
    spend(10_000 + 40 * text.length);
    // Nothing can interrupt V8 while it compiles a pattern, which is slow for classes such as \p{L}.
    spendOnParsing(text, /\\p\{/gi, 10_000);
    // An instance of its own keeps one schema's `$id` from another's, and is freed with its cache entry.
    const ajv = new (draftOf(text))({
      ...options,
      meta: false,
      validateSchema: false,
      verbose: true,
      // Inlining would copy a definition's code to each place that refers to it.
      inlineRefs: false,
      code: { regExp: compilePattern },
    });
    formats.default(ajv, { keywords: false });
    ajv.removeKeyword('id').removeKeyword('multipleOf');
    // With doubles, 19.99 is no multiple of 0.01.
    ajv.addKeyword({
      keyword: 'multipleOf',
      type: 'number',
      schemaType: 'number',
      validate: (step: number, value: number) => isMultiple(value, step),
    });
    try {
      return Object.assign(ajv.compile(modernize(schema)), {
        cost: mayTakeLong.test(text) ? Infinity : text.length,
      });
    } catch (error) {
      return error instanceof Error ? error : new Error(String(error));
    }
  });
}

/** In whole numbers, since Decimal's arithmetic keeps a global flag that an interrupted check would leave set. */
function isMultiple(value: number, step: number): boolean {
  if (step === 0) return false;
  const places = Math.max(new Decimal(value).decimalPlaces(), new Decimal(step).decimalPlaces());
  const scaled = (number: number) => {
    const [whole = '', fraction = ''] = new Decimal(number).toFixed().split('.');
    return BigInt(whole + fraction.padEnd(places, '0'));
  };
  return scaled(value) % scaled(step) === 0n;
}

/** Where a schema breaks the rules of JSON Schema itself. */
export function metaErrors(schema: JsonObject): ErrorObject[] {
  const text = stringifyJson(schema);
  spend(20 * text.length);
  const Draft = draftOf(text);
  const ajv = metaValidators.get(Draft) ?? new Draft({ ...options, verbose: true });
  metaValidators.set(Draft, ajv);
  return ajv.validateSchema(modernize(schema)) === true ? [] : (ajv.errors ?? []);
}

export function isUsableSchema(schema: JsonObject): boolean {
  return metaErrors(schema).length === 0 && !(validatorFor(schema) instanceof Error);
}

/** A copy for ajv, which knows no bigint. It serves only the check and is never passed on. */
export function withDoubles(value: Json): Json {
  if (typeof value === 'bigint')
    return Math.max(-Number.MAX_VALUE, Math.min(Number(value), Number.MAX_VALUE));
  if (Array.isArray(value)) return value.map(withDoubles);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, withDoubles(child)]));
}

/** Draft 2019 reads the older ones too; only the tuples of 2020 need their own. */
function draftOf(schemaText: string): typeof Ajv2019 {
  return schemaText.includes('"prefixItems":[') ? Ajv2020 : Ajv2019;
}

function modernize(schema: JsonObject): JsonObject {
  const copy = withDoubles(schema) as JsonObject;
  rewriteDialects(copy);
  return copy;
}

/** Rewrites in place what draft 4 and OpenAPI spell differently. */
function rewriteDialects(node: Json): void {
  if (typeof node !== 'object' || node === null) return;
  Object.values(node).forEach(rewriteDialects);
  if (Array.isArray(node)) return;
  if (typeof node.$schema === 'string') delete node.$schema;
  if (node.$async === true) delete node.$async;
  if (typeof node.nullable === 'boolean' && node.type === undefined) delete node.nullable;
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (node[flag] === true && node[bound] !== undefined) node[flag] = node[bound];
    else if (typeof node[flag] === 'boolean') Reflect.deleteProperty(node, flag);
  }
}
