import type { Json } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Call, Fill, StepOutline } from '../outline/types.ts';
import { referencesIn } from '../templates/references.ts';

/** The fields that can hold content from anyone but the run's owner, each with one such source. */
export type Sources = ReadonlyMap<string, Phrase>;
export type Source = [field: string, source: Phrase];

export function sourceOfResult({ tool, values }: Call, sources: Sources): Phrase | undefined {
  // Records are written by any member's runs.
  const isForeign = tool && (tool.external || tool.name.startsWith('records.'));
  return isForeign
    ? phrase(`the result of ${tool.name}`, `das Ergebnis von ${tool.name}`)
    : sourceIn(values, sources);
}

export function sourceIn(template: Json | undefined, sources: Sources): Phrase | undefined {
  return firstOf(referencesIn(template), ({ name }) => sources.get(name));
}

/** The step's fills for which `sourceOf` gives a source. */
export function sourcesOfFills(
  { fills }: StepOutline,
  sourceOf: (fill: Fill) => Phrase | undefined,
): Source[] {
  return fills.flatMap((fill): Source[] => {
    const source = sourceOf(fill);
    return source === undefined ? [] : [[fill.name, source]];
  });
}

/** For a step whose fills all come from one place, such as a model. */
export function sourcesOfAllFills(step: StepOutline, source: Phrase | undefined): Source[] {
  return sourcesOfFills(step, () => source);
}

export function firstOf<T>(
  items: readonly T[],
  sourceOf: (item: T) => Phrase | undefined,
): Phrase | undefined {
  return items.map(sourceOf).find((source) => source !== undefined);
}
