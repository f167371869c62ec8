import { withLines } from '../../compiler/source.ts';
import { own } from '../../schemas/json.ts';
import { verbatim } from '../../schemas/phrase.ts';
import { describeProblem, inEnglish, type Problem } from '../problems.ts';
import { styled, type Line } from '../terminal/text.ts';
import type { DefinitionType, Source } from './sources.ts';

/** What is known about one definition. Its lines count from the top of the file. */
export interface Findings {
  file: string;
  type: DefinitionType | null;
  key: string | null;
  problems: Problem[];
  warnings: Problem[];
}

export function keyOf({ definition }: Source): string | null {
  const key = definition && own(definition.value, 'key');
  return typeof key === 'string' ? key : null;
}

const asPhrase = (problem: Problem) => ({ ...problem, message: verbatim(inEnglish(problem).message) });

export function findingsOf(source: Source, problems: Problem[] = [], warnings: Problem[] = []): Findings {
  const { file, text, linesBefore, definition } = source;
  const placed = (found: Problem[]) =>
    (text ? withLines(text, found.map(asPhrase)) : found)
      .map(inEnglish)
      .map((problem) => (problem.line ? { ...problem, line: problem.line + linesBefore } : problem))
      .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  return {
    file,
    type: definition?.type ?? null,
    key: keyOf(source),
    problems: placed([...source.problems, ...problems]),
    warnings: placed(warnings),
  };
}

/** Of two definitions with one key, the later would silently replace the earlier. */
export function keyClashes(source: Source, all: Source[]): Problem[] {
  const key = keyOf(source);
  const first = all.find(
    (other) => keyOf(other) === key && other.definition?.type === source.definition?.type,
  );
  if (key === null || !first || first === source) return [];
  return [{ path: 'key', message: `"${key}" is also defined in ${first.file}. Give each its own key` }];
}

export function findingLines({ file, problems, warnings }: Findings): Line[] {
  const place = ({ line }: Problem) => `${file}${line ? `:${line}` : ''}: `;
  return [
    ...problems.map((problem) => [styled('red', place(problem)), describeProblem(problem)]),
    ...warnings.map((warning) => [
      styled('yellow', place(warning)),
      describeProblem({ ...warning, message: `warning: ${inEnglish(warning).message}` }),
    ]),
  ];
}
