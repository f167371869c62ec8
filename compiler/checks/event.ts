import { didYouMean, type Issue } from '../../schemas/check.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import { isJsonObject } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { objectOf } from '../outline/loose.ts';
import type { Outline } from '../outline/types.ts';
import { templatesIn } from '../templates/references.ts';
import { inspectToolInput } from '../tool-input.ts';

export function* checkEvent({ trigger: { type, raw } }: Outline, { events }: Catalog): Iterable<Issue> {
  if (type !== 'integration' || typeof raw.event !== 'string') return;
  const event = events?.get(raw.event);
  if (!event) {
    const names = [...(events?.keys() ?? [])];
    const remedy = didYouMean(
      raw.event,
      names,
      phrase(`The events are ${names.join(', ')}`, `Die Ereignisse sind ${names.join(', ')}`),
    );
    yield {
      path: ['trigger', 'event'],
      message: phrase(
        `"${raw.event}" is not a known event. ${en(remedy)}`,
        `„${raw.event}“ ist kein bekanntes Ereignis. ${de(remedy)}`,
      ),
    };
    return;
  }
  if (!isJsonObject(raw.input ?? {})) return;
  const parent = ['trigger', 'input'];
  for (const { path, text } of templatesIn(raw.input, parent)) {
    if (/\{[{%]/.test(text))
      yield {
        path,
        message: phrase(
          'cannot be a template, since no field has a value yet',
          'kann keine Vorlage sein, da noch kein Feld einen Wert hat',
        ),
      };
  }
  for (const { path, message } of inspectToolInput(event.input, objectOf(raw.input)).issues)
    yield { path: [...parent, ...path], message };
}
