import type { JsonObject } from '../../schemas/json.ts';
import { textOf } from './loose.ts';
import { declaredFills } from './step.ts';
import type { TriggerOutline } from './types.ts';

export function outlineTrigger(raw: JsonObject): TriggerOutline {
  const fills = declaredFills(raw.fields, ['trigger', 'fields']);
  const uploads = fills.filter(({ type }) => type === 'file' || type === 'files');
  return {
    raw,
    type: textOf(raw.type),
    fills,
    foreign: uploads.map(({ name }) => [name, `the upload "${name}"`]),
  };
}
