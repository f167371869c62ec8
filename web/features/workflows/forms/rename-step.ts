import { listOf, objectOf } from '../../../../compiler/outline/loose.ts';
import { follow } from '../../../../compiler/scope.ts';
import type { JsonObject } from '../../../../schemas/json.ts';
import { exitsOfStep } from '../step-kinds.ts';
import { asText, withValueAt } from './parts/spot.ts';

/** Also changes the exits that lead to the step. If two steps have one id, exits lead to the first. */
export function renameStep(definition: JsonObject, index: number, id: string): JsonObject {
  const steps = listOf(definition.steps).map(objectOf);
  const before = asText(steps[index]?.id);
  const isTarget = before !== '' && steps.findIndex((step) => asText(step.id) === before) === index;
  const exits = steps
    .flatMap((step, from) => exitsOfStep(step).map(({ path }) => ['steps', from, ...path]))
    .filter((path) => isTarget && asText(follow(definition, path)) === before);
  return [['steps', index, 'id'], ...exits].reduce(
    (renamed, path) => withValueAt(renamed, path, id),
    definition,
  );
}
