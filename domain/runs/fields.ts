import type { Purpose } from '../../capacity/disk-room.ts';
import type { Fields, FieldState, FieldView } from '../../schemas/runs/fields.ts';
import { slot, type RunRecord, type StoredField } from '../../store/runs/runs.ts';
import { loadValue, storeValue, type RunOwned } from '../../store/runs/values.ts';

/** Each field with its slot in the run's record. */
export function storeFields(
  fields: Fields,
  holder: RunOwned,
  purpose?: Purpose,
): Promise<[string, StoredField][]> {
  return Promise.all(
    Object.entries(fields).map(async ([name, field]): Promise<[string, StoredField]> => [
      slot(name),
      'value' in field ? { ...field, value: await storeValue(field.value, holder, purpose) } : field,
    ]),
  );
}

export async function loadFields(run: RunRecord, names: readonly string[]): Promise<Fields> {
  const fields: Fields = {};
  for (const name of new Set(names)) {
    const field = run.fields[slot(name)];
    if (field) fields[name] = 'value' in field ? { ...field, value: await loadValue(field.value) } : field;
  }
  return fields;
}

export function mergeOrigins(...lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists.flat())];
}

export function originsOfFields(run: RunRecord, names: readonly string[]): string[] {
  const fields = names.map((name) => run.fields[slot(name)]);
  return mergeOrigins(...fields.map((field) => (field && 'origins' in field ? field.origins : [])));
}

function fieldViewOf(field: FieldState): FieldView {
  return 'value' in field
    ? { value: field.value, external: field.origins.length > 0, origins: field.origins }
    : field;
}

export function fieldViewsOf(fields: Fields): Record<string, FieldView> {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, fieldViewOf(field)]));
}

export function withoutValues(names: readonly string[], reason: string): Fields {
  return Object.fromEntries(names.map((name) => [name, { noValue: reason }]));
}
