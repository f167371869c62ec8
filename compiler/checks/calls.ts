import { closest, didYouMean, type Issue } from '../../schemas/check.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import { isJsonObject, type Json } from '../../schemas/json.ts';
import { propertyNames } from '../json-schema/navigate.ts';
import { textOf } from '../outline/loose.ts';
import type { Call, Outline, StepOutline } from '../outline/types.ts';
import { isEmpty } from '../rules.ts';
import { declaredType } from './fields.ts';
import { checkTemplatedInput } from './input.ts';

export function* checkCalls(outline: Outline, catalog: Catalog): Iterable<Issue> {
  for (const step of outline.steps) {
    for (const call of [...step.calls, ...step.undos]) {
      const name = textOf(call.raw.tool);
      if (name !== undefined && !call.tool) {
        const remedy = didYouMean(name, catalog.keys(), 'Add its integration first, or correct the name');
        yield { path: [...call.path, 'tool'], message: `"${name}" is an unknown tool. ${remedy}` };
      }
      yield* checkValues(call, step, outline);
    }
  }
}

export function isBlank(value: Json | undefined): boolean {
  return isEmpty(value) || (isJsonObject(value) && Object.keys(value).length === 0);
}

function* checkValues(
  { raw, path, tool, valuesKey, values }: Call,
  step: StepOutline,
  outline: Outline,
): Iterable<Issue> {
  const isFixed = valuesKey === 'fixed';
  const filled = Object.entries(values).filter(([, value]) => !isFixed || !isBlank(value));
  for (const key of isFixed ? Object.keys(values).filter((key) => isBlank(values[key])) : []) {
    const message = `the fixed value "${key}" is empty. Give it a value, or remove it to let the model choose`;
    yield { path: [...path, valuesKey, key], message };
  }
  if (!tool || !isJsonObject(raw[valuesKey] ?? {})) return;
  yield* checkTemplatedInput(Object.fromEntries(filled), tool.input, [...path, valuesKey], {
    typeOf: (name) => declaredType(name, outline),
    // The model adds what is not fixed.
    isExcused: (key) => isFixed || step.unread.has(key),
  });
}

/** A schema that takes any key also takes a misspelt one, and the parameter that was meant would get no value. */
export function* warnOfMisspeltParameters({ steps }: Outline): Iterable<Issue> {
  for (const { path, tool, valuesKey, values } of steps.flatMap(({ calls, undos }) => [...calls, ...undos])) {
    if (!tool || tool.input.additionalProperties === false) continue;
    const known = [...propertyNames(tool.input, tool.input), ...tool.destinations];
    const unused = known.filter((name) => !Object.hasOwn(values, name));
    for (const key of Object.keys(values)) {
      const meant = known.includes(key) ? undefined : closest(key, unused);
      if (meant)
        yield {
          path: [...path, valuesKey, key],
          message: `is not a parameter that the tool names. Did you mean "${meant}"?`,
        };
    }
  }
}
