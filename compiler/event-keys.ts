import type { JsonObject } from '../schemas/json.ts';
import { usesOf } from './outline/uses.ts';
import { outlineAlone } from './renaming/rename.ts';

export interface ReadKey {
  name: string;
  /** Some step cannot do without it. */
  isRequired: boolean;
}

/**
 * The values that a workflow reads of the event for which this step waits.
 * Undefined if a list of plain values cannot say it, since a step uses the data as a whole or reaches deeper.
 */
export function keysReadOfEvent(definition: JsonObject, step: string): ReadKey[] | undefined {
  const { steps, stepsById } = outlineAlone(definition);
  const into = stepsById.get(step)?.raw.into;
  const uses = steps.flatMap(usesOf).filter(({ name }) => name === into);
  if (uses.some(({ key, itemKeys, optional }) => itemKeys?.length || (key === undefined && !optional)))
    return undefined;
  const names = new Set(uses.flatMap(({ key }) => key ?? []));
  return [...names].map((name) => ({
    name,
    isRequired: uses.some(({ key, optional }) => key === name && !optional),
  }));
}
