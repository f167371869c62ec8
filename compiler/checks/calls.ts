import { closest, didYouMean, type Issue } from '../../schemas/check.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import { isJsonObject, type Json } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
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
        const remedy = didYouMean(
          name,
          catalog.keys(),
          phrase(
            'Add its integration first, or correct the name',
            'Fügen Sie zuerst seine Integration hinzu oder korrigieren Sie den Namen',
          ),
        );
        yield {
          path: [...call.path, 'tool'],
          message: phrase(
            `"${name}" is an unknown tool. ${en(remedy)}`,
            `„${name}“ ist kein bekanntes Werkzeug. ${de(remedy)}`,
          ),
        };
      }
      yield* checkValues(call, step, outline);
    }
  }
}

export function isBlank(value: Json | undefined): boolean {
  return isEmpty(value) || (isJsonObject(value) && Object.keys(value).length === 0);
}

export function describeEmptyFixed(key: string): Phrase {
  return phrase(
    `the fixed value "${key}" is empty. Give it a value, or remove it to let the model choose`,
    `der feste Wert „${key}“ ist leer. Geben Sie einen Wert an oder entfernen Sie ihn, damit das Modell wählt`,
  );
}

function* checkValues(
  { raw, path, tool, valuesKey, values }: Call,
  step: StepOutline,
  outline: Outline,
): Iterable<Issue> {
  const isFixed = valuesKey === 'fixed';
  const filled = Object.entries(values).filter(([, value]) => !isFixed || !isBlank(value));
  for (const key of isFixed ? Object.keys(values).filter((key) => isBlank(values[key])) : []) {
    yield { path: [...path, valuesKey, key], message: describeEmptyFixed(key) };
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
          message: phrase(
            `is not a parameter that the tool names. Did you mean "${meant}"?`,
            `ist kein Parameter, den das Werkzeug nennt. Meinten Sie „${meant}“?`,
          ),
        };
    }
  }
}
