import type { Issue } from '../../schemas/check.ts';
import { canonicalJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { parseCode, undeclaredNamesIn } from '../code/parse.ts';
import { firstOf, sourcesOfAllFills } from '../origins/sources.ts';
import { declaredFields, exit, fieldNames, setting } from '../outline/keys.ts';
import { textOf } from '../outline/loose.ts';
import type { Outline, StepOutline } from '../outline/types.ts';
import type { StepKindOf } from './kind.ts';

export const code: StepKindOf<'code'> = {
  keys: { next: exit, reads: fieldNames, code: setting, fills: declaredFields },
  dependencies: () => [],
  // Nothing says which result the code makes of which field, so each can hold what any of them held.
  originsOfFills: (step, trace) =>
    sourcesOfAllFills(
      step,
      firstOf(step.named, ({ name }) => trace.sourcesAt(step).get(name)),
    ),
  // A later condition may test what it computes.
  routingTerms: ({ raw }) => [canonicalJson([raw.reads, raw.code, raw.fills])],
  chooses: false,
  hasResult: true,
  problems: checkSyntax,
  warnings: warnOfUnreadFields,
};

function parsed({ raw }: StepOutline) {
  const text = textOf(raw.code) ?? '';
  // The shape check refuses longer code.
  return parseCode(text.length > limits.codeCharacters ? '' : text);
}

function* checkSyntax(step: StepOutline): Iterable<Issue> {
  const read = parsed(step);
  if (!('fault' in read)) return;
  const { line = 1, message } = read.fault;
  yield {
    path: [...step.path, 'code'],
    message: phrase(
      `has a syntax error in line ${line}: ${en(message)}`,
      `hat einen Syntaxfehler in Zeile ${line}: ${de(message)}`,
    ),
    codeLine: line,
  };
}

function* warnOfUnreadFields(step: StepOutline, { fields }: Outline): Iterable<Issue> {
  const read = parsed(step);
  if ('fault' in read) return;
  for (const [name, line] of undeclaredNamesIn(read.program)) {
    if (!fields.has(name) || step.named.some((each) => each.name === name)) continue;
    const message = phrase(
      `uses the field "${name}" in line ${line}, which fails the step. List it in "reads"`,
      `verwendet in Zeile ${line} das Feld „${name}“, woran der Schritt scheitert. Führen Sie es in „reads“ auf`,
    );
    yield { path: [...step.path, 'code'], message };
  }
}
