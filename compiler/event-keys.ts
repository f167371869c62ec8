import type { JsonObject } from '../schemas/json.ts';
import { usesOf, type Use } from './outline/uses.ts';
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
  // Code or a model that lists the field under `reads` may take any value of it.
  const isWhole = ({ key, optional, by }: Use) => by === 'list' || (key === undefined && !optional);
  if (uses.some((use) => isWhole(use) || use.itemKeys?.length)) return undefined;
  const names = new Set(uses.flatMap(({ key }) => key ?? []));
  return [...names].map((name) => ({
    name,
    isRequired: uses.some(({ key, optional }) => key === name && !optional),
  }));
}
