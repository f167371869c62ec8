import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { Path } from '../../schemas/problems.ts';
import { dependenciesOf } from './dependencies.ts';
import { listOf, objectOf } from './loose.ts';

/** Every place where a definition calls a workflow. */
export function calledIn(definition: JsonObject): { key: string; path: Path }[] {
  return listOf(definition.steps)
    .slice(0, limits.stepsPerWorkflow)
    .flatMap((step, index) =>
      dependenciesOf(objectOf(step)).flatMap(({ type, name, where }) =>
        type === 'workflow' && name !== undefined
          ? [{ key: name, path: ['steps', index, ...where, type] }]
          : [],
      ),
    );
}

export function calledKeys(definition: JsonObject): string[] {
  return [...new Set(calledIn(definition).map(({ key }) => key))];
}
