import { listOf, objectOf } from '../../../compiler/outline/loose.ts';
import { follow } from '../../../compiler/scope.ts';
import { stringifyJson, type Json, type JsonObject } from '../../../schemas/json.ts';
import { exitsOfStep, type StepExit } from '../workflows/step-kinds.ts';
import { withJoins } from './joins.ts';

/** The trigger, or the index of a step. */
export type Place = 'trigger' | number;

/** A line of the graph. It has no label, so that typing in a rule does not lay the graph out anew. */
export interface Exit extends Omit<StepExit, 'label'> {
  from: Place;
  /** The index of the step that it leads to. None at an open end. */
  to: number | undefined;
  /** For the end of a branch: the index of the `parallel` step at whose join it arrives. */
  joinOf?: number;
}

/** Empty for whatever is no text, since a draft may have any shape. */
export const textOf = (value: Json | undefined): string =>
  typeof value === 'string' ? value : typeof value === 'number' ? stringifyJson(value) : '';

export const stepsOf = (definition: JsonObject): JsonObject[] => listOf(definition.steps).map(objectOf);

export function exitsOf(definition: JsonObject): Exit[] {
  const steps = stepsOf(definition);
  // Of two steps with one id, the first counts.
  const indexes = new Map(steps.map(({ id }, index) => [textOf(id), index] as const).reverse());
  indexes.delete('');
  return withJoins([
    { from: 'trigger', path: [], type: 'next', to: steps.length ? 0 : undefined },
    ...steps.flatMap((step, from) =>
      exitsOfStep(step).map(({ path, type }) => ({
        from,
        path,
        type,
        to: indexes.get(textOf(follow(step, path))),
      })),
    ),
  ]);
}

/** The exit at this path of the definition, such as `steps[1].onTimeout`, even if it is not drawn yet. */
export function exitAt(definition: JsonObject, [, index, ...path]: Exit['path']): Exit {
  const from = Number(index);
  const drawn = exitsOf(definition).find((exit) => exit.from === from && exit.path.join() === path.join());
  return drawn ?? { from, path, type: 'side', to: undefined };
}

export function labelOf({ path }: Exit, step: JsonObject | undefined): string {
  return exitsOfStep(step ?? {}).find((exit) => exit.path.join() === path.join())?.label ?? '';
}
