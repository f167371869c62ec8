import type { Expression, Program } from 'acorn';
import { parseCode, returnsIn, throwsIn, type CodeFault } from '../../compiler/code/parse.ts';
import { ValueError } from '../../compiler/errors.ts';
import { asSentence } from '../../compiler/values/text.ts';
import type { Field, FileRef } from '../../schemas/definitions/fields.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, en, mapPhrase, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import { readFills, type Filled } from './fills.ts';
import { helpersFor, type Notes, type Setting } from './helpers.ts';
import { withoutNoiseInside } from './noise.ts';
import { fromSandbox, toSandbox } from './transfer.ts';

/** All that the result of a piece of code depends on. */
export interface CodeJob extends Setting {
  reads: string[];
  /** Those of `reads` that have a value. */
  values: JsonObject;
  fills: Record<string, Field>;
  /** What a `file` field may be filled with. */
  files: FileRef[];
  /** The same seed gives the same random numbers. */
  seed: string;
}

export type CodeOutcome = ({ fields: Filled } | { error: CodeFault }) & { logs: string[] };

/** Runs a user's code in a sandbox. A server calls this only in a computing process, since it can take seconds. */
export async function runCode(
  code: string,
  job: CodeJob,
  seconds: number = limits.codeSeconds,
): Promise<CodeOutcome> {
  const notes: Notes = { logs: [] };
  const { logs } = notes;
  // A result that does not fit is a fault of the line that has returned it.
  const failure = ({ message, line = notes.returnLine }: CodeFault): CodeOutcome => {
    const place = line === undefined ? phrase('', '') : phrase(` in line ${line}`, ` in Zeile ${line}`);
    const failed = phrase(
      `The code failed${en(place)}: ${en(message)}`,
      `Der Code ist${de(place)} fehlgeschlagen: ${de(message)}`,
    );
    return { error: { message: asSentence(failed), line }, logs };
  };
  const parsed = parseCode(code);
  if ('fault' in parsed)
    return failure({
      ...parsed.fault,
      message: mapPhrase(parsed.fault.message, (text) => `SyntaxError: ${text}`),
    });
  const { runInSandbox } = await import('./sandbox.ts');
  try {
    const outcome = await runInSandbox({
      source: sourceOf(code, parsed.program, job.reads),
      values: bounded(
        toSandbox(job.values),
        phrase('the fields that it reads are', 'Die Felder, die er liest, sind'),
      ),
      helpers: helpersFor({ timezone: job.timezone, locale: job.locale, now: job.now }, notes),
      now: job.now,
      seed: job.seed,
      seconds,
    });
    if ('fault' in outcome) return failure(outcome.fault);
    const result = withoutNoiseInside(
      fromSandbox(bounded(outcome.result, phrase('its result is', 'Sein Ergebnis ist'))),
      job.values,
    );
    return { fields: await readFills(job.fills, result, job.files), logs };
  } catch (error) {
    if (error instanceof ValueError) return failure({ message: error.phrase });
    throw error;
  }
}

function bounded(json: string, subject: Phrase): string {
  if (Buffer.byteLength(json) <= limits.codeValueBytes) return json;
  throw new ValueError(
    phrase(
      `${en(subject)} larger than the limit of ${describeBytes(limits.codeValueBytes)}`,
      `${de(subject)} größer als die erlaubten ${describeBytes(limits.codeValueBytes)}`,
    ),
  );
}

/**
 * Wraps the code in a function without moving its lines. A field whose name JavaScript does not allow for a variable,
 * such as `order-id` or `class`, is only in `fields`.
 */
function sourceOf(code: string, program: Program, reads: string[]): string {
  const around = ({ start, end }: Expression, call: string) => [
    { at: start, text: ` ${call}(` },
    { at: end, text: '))' },
  ];
  const marks = [
    ...throwsIn(program).flatMap((value) => around(value, '$asError(')),
    ...returnsIn(program).flatMap((value) => around(value, `$returnIn(${value.loc?.start.line ?? 1}, `)),
  ];
  let from = 0;
  const pieces = marks
    .sort((a, b) => a.at - b.at)
    .map(({ at, text }) => code.slice(from, (from = at)) + text);
  const variables = [...new Set(reads)].filter((name) => 'program' in parseCode(`let ${name}`));
  const body = pieces.join('') + code.slice(from);
  return `($values, $asError, $returnIn) => { var fields = $values, { ${variables.join()} } = $values; return function () { ${body}\n} }`;
}

export function valuesOf(fields: Fields): JsonObject {
  return Object.fromEntries(
    Object.entries(fields).flatMap(([name, field]) => ('value' in field ? [[name, field.value]] : [])),
  );
}

export function seedOf(run: string, step: string, visit: number): string {
  return `${run}/${step}/${visit}`;
}
