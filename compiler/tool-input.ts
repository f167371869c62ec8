import { toProblems, type Checked } from '../schemas/check.ts';
import type { Json, JsonObject } from '../schemas/json.ts';
import { de, en, phrase, phraseOf, type Phrase } from '../schemas/phrase.ts';
import { describeErrors, type InputIssue } from './json-schema/issues.ts';
import { childSchema, typesOf } from './json-schema/navigate.ts';
import { validatorFor, withDoubles } from './json-schema/validator.ts';
import { sizeOf, underWatchdog } from './slice.ts';
import { readNumber } from './values/numbers.ts';
import { readBoolean } from './values/booleans.ts';
import { printValue, type Reading } from './values/text.ts';

const reportedErrors = 200;
/** A check of this many steps takes a few milliseconds at most, and is spared the cost of a watchdog. */
const cheapSteps = 5_000_000;

/** Checks a call's values against the tool's schema, after converting typed text at the top level. */
export function checkToolInput(schema: JsonObject, input: JsonObject): Checked<JsonObject> {
  const { value, issues } = inspectToolInput(schema, input);
  return issues.length ? { ok: false, problems: toProblems(issues) } : { ok: true, value };
}

export function inspectToolInput(
  schema: JsonObject,
  input: JsonObject,
): { value: JsonObject; issues: InputIssue[] } {
  const unreadable = new Map<PropertyKey | undefined, Phrase>();
  const value = Object.fromEntries(
    Object.entries(input).map(([key, given]) => {
      const reading = convert(given, typesOf(childSchema(schema, key, schema), schema));
      if ('problem' in reading) unreadable.set(key, reading.problem);
      return [key, 'value' in reading ? reading.value : given];
    }),
  );
  const issues = validate(schema, value).map((issue) => ({
    ...issue,
    message: (issue.keyword === 'type' ? unreadable.get(issue.path[0]) : undefined) ?? issue.message,
  }));
  return { value, issues };
}

function validate(schema: JsonObject, value: JsonObject): InputIssue[] {
  const unusable = (cause: Phrase): InputIssue[] => {
    const message = phrase(
      `the tool's input schema cannot be used: ${en(cause)}`,
      `das Eingabeschema des Werkzeugs ist nicht verwendbar: ${de(cause)}`,
    );
    return [{ path: [], subject: [], keyword: 'schema', isAlternative: false, message }];
  };
  const validator = validatorFor(schema);
  if (validator instanceof Error) return unusable(phraseOf(validator));
  const check = () => validator(withDoubles(value));
  const isCheap = sizeOf(value, cheapSteps / validator.cost) * validator.cost <= cheapSteps;
  try {
    if (isCheap ? check() : underWatchdog(check)) return [];
  } catch (error) {
    if (error instanceof RangeError)
      return unusable(phrase('it refers to itself without end', 'es verweist endlos auf sich selbst'));
    throw error;
  }
  const errors = validator.errors?.slice(0, reportedErrors) ?? [];
  // The validator is cached, and its errors hold the caller's values.
  validator.errors = null;
  return describeErrors(errors, value, schema);
}

function convert(given: Json, types: string[]): Reading<Json> {
  const takesNumber = types.includes('number') || types.includes('integer');
  if (typeof given === 'string' && !types.includes('string')) {
    const readings = [
      ...(takesNumber ? [readNumber(given)] : []),
      ...(types.includes('boolean') ? [readBoolean(given)] : []),
    ];
    return readings.find((reading) => 'value' in reading) ?? readings[0] ?? { value: given };
  }
  const isNumber = typeof given === 'number' || typeof given === 'bigint';
  return { value: isNumber && types.includes('string') && !takesNumber ? printValue(given) : given };
}
