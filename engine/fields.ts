import { phrase, type Phrase } from '../schemas/phrase.ts';
import { evidenceOf } from '../schemas/runs/evidence.ts';
import type { Fields, FieldState, FieldView } from '../schemas/runs/fields.ts';
import { isBlob, type RunOwned } from './records.ts';
import { storedName, type RunState, type StoredField } from './run-state.ts';
import type { Values } from './run-store.ts';
import { termsOfValue } from './search-terms.ts';

/** The fields as a run's state keeps them. */
export async function storeFields(
  values: Pick<Values, 'store'>,
  fields: Fields,
  holder: RunOwned,
): Promise<RunState['fields']> {
  const storing = Object.entries(fields).map(async ([name, field]): Promise<[string, StoredField]> => {
    if (!('value' in field)) return [storedName(name), field];
    const value = await values.store(field.value, holder);
    const trace = field.trace && { trace: await values.store(field.trace, holder) };
    const terms = isBlob(value) && { terms: termsOfValue(field.value) };
    return [storedName(name), { value, origins: field.origins, ...trace, ...terms }];
  });
  return Object.fromEntries(await Promise.all(storing));
}

export async function loadFields(values: Values, run: RunState, names: readonly string[]): Promise<Fields> {
  const fields: Fields = {};
  for (const name of new Set(names)) {
    const field = run.fields[storedName(name)];
    if (!field) continue;
    fields[name] =
      'value' in field
        ? {
            value: await values.load(field.value),
            origins: field.origins,
            ...(field.trace && { trace: await values.load(field.trace) }),
          }
        : field;
  }
  return fields;
}

export function mergeOrigins(...lists: readonly (readonly string[])[]): string[] {
  return [...new Set(lists.flat())];
}

export function originsOfFields(run: RunState, names: readonly string[]): string[] {
  return originsAmong(names.map((name) => run.fields[storedName(name)]));
}

/** The origins of those of these fields that have a value. */
export function originsAmong(fields: (StoredField | FieldState | undefined)[]): string[] {
  return mergeOrigins(...fields.map((field) => (field && 'origins' in field ? field.origins : [])));
}

function fieldViewOf(field: FieldState): FieldView {
  if (!('value' in field)) return field;
  const { value, origins, trace: { extractions } = { extractions: [] } } = field;
  const traced = extractions.length > 0 && { evidence: evidenceOf(extractions), extractions };
  return { value, external: origins.length > 0, origins, ...traced };
}

export function fieldViewsOf(fields: Fields): Record<string, FieldView> {
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, fieldViewOf(field)]));
}

/**
 * What a step leaves in its fields when the run takes a side exit. A field that was filled before keeps its value,
 * so that a loop which leads back can use it.
 */
export function unfilledOnSideExit(run: RunState, names: readonly string[], reason: Phrase): Fields {
  return withoutValues(
    names.filter((name) => !run.fields[storedName(name)]),
    reason,
  );
}

export const neverFilled = phrase('No step has filled it.', 'Kein Schritt hat es gefüllt.');

export function withoutValues(names: readonly string[], reason: Phrase): Fields {
  return Object.fromEntries(names.map((name) => [name, { noValue: reason }]));
}
