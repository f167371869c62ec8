import { Refusal } from '../../../domain/errors.ts';
import type { FormField } from '../../../schemas/definitions/fields.ts';
import { takeItemInputs } from '../../../schemas/definitions/item-inputs.ts';
import type { Json, JsonObject } from '../../../schemas/json.ts';
import { limits } from '../../../schemas/limits.ts';
import { phrase } from '../../../schemas/phrase.ts';

const isFilled = (value: Json) => typeof value !== 'string' || value.trim() !== '';

/** Gathers the inputs of each list into its items. The page has spare items, so those left blank are dropped. */
export function withItems(fields: Record<string, FormField>, inputs: JsonObject): JsonObject {
  let values = inputs;
  for (const [name, { type }] of Object.entries(fields)) {
    // A list that is also given whole keeps its inputs, which are then refused as unknown.
    if (type !== 'list' || Object.hasOwn(values, name)) continue;
    const { items, others } = takeItemInputs(name, values);
    const filled = items.map(([, item]) => item).filter((item) => Object.values(item).some(isFilled));
    if (filled.length > limits.itemsPerFormPage)
      throw new Refusal(
        'too_large',
        phrase(
          `"${name}" has more than ${limits.itemsPerFormPage} items. Send it as JSON.`,
          `„${name}“ hat mehr als ${limits.itemsPerFormPage} Einträge. Senden Sie die Liste als JSON.`,
        ),
      );
    values = filled.length > 0 ? { ...others, [name]: filled } : others;
  }
  return values;
}
