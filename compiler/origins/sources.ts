import type { Json } from '../../schemas/json.ts';
import type { Call } from '../outline/types.ts';
import { referencesIn } from '../templates/references.ts';

/** The fields that can hold content from anyone but the run's owner, each with one such source. */
export type Sources = ReadonlyMap<string, string>;
export type Source = [field: string, source: string];

export function sourceOfResult({ tool, values }: Call, sources: Sources): string | undefined {
  // Records are written by any member's runs.
  const isForeign = tool && (tool.external || tool.name.startsWith('records.'));
  return isForeign ? `the result of ${tool.name}` : sourceIn(values, sources);
}

export function sourceIn(template: Json | undefined, sources: Sources): string | undefined {
  return firstOf(referencesIn(template), ({ name }) => sources.get(name));
}

export function firstOf<T>(
  items: readonly T[],
  sourceOf: (item: T) => string | undefined,
): string | undefined {
  return items.map(sourceOf).find((source) => source !== undefined);
}
