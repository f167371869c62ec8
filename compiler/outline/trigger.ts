import { builtInFields } from '../../schemas/definitions/triggers.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { declaredFills } from './keys.ts';
import { textOf } from './loose.ts';
import type { Fill, TriggerOutline } from './types.ts';

export function outlineTrigger(raw: JsonObject): TriggerOutline {
  const type = textOf(raw.type);
  const builtIn = Object.entries(own(builtInFields, type ?? '') ?? {});
  const fills: Fill[] = [
    ...builtIn.map(([name, field]) => ({ name, path: ['trigger'], type: field.type, optional: false })),
    ...declaredFills(raw.fields, ['trigger', 'fields']),
  ];
  const foreign = fills.flatMap((fill): TriggerOutline['foreign'] => {
    const source = foreignSourceOf(fill, type);
    return source ? [[fill.name, source]] : [];
  });
  return { raw, type, fills, foreign };
}

function foreignSourceOf({ name, type }: Fill, trigger: string | undefined): Phrase | undefined {
  if (trigger === 'webhook') return phrase(`the webhook's "${name}"`, `„${name}“ aus dem Webhook`);
  if (trigger === 'integration') return phrase("the trigger's event", 'das Ereignis des Auslösers');
  if (trigger === 'public_form')
    return phrase(`the public form's "${name}"`, `„${name}“ aus dem öffentlichen Formular`);
  return type === 'file' || type === 'files'
    ? phrase(`the upload "${name}"`, `die hochgeladene Datei „${name}“`)
    : undefined;
}
