import type { JsonObject } from '../../schemas/json.ts';
import { follow } from '../scope.ts';
import { kindOf } from '../steps/table.ts';
import { objectOf, textOf } from './loose.ts';
import type { Dependency } from './types.ts';

/** The tools, models and workflows that a step names. It parses no template, and so is cheaper than an outline. */
export function dependenciesOf(step: JsonObject): (Dependency & { holder: JsonObject; name?: string })[] {
  return kindOf(step)
    .dependencies(step)
    .map((dependency) => {
      const holder = objectOf(follow(step, dependency.where));
      return { ...dependency, holder, name: textOf(holder[dependency.type]) };
    });
}
