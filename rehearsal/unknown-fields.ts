import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import { isBlob } from '../engine/records.ts';
import { nameOfStored, type RunState, type StoredField } from '../engine/run-state.ts';
import type { Values } from '../engine/run-store.ts';
import { de, en, phrase, Phrase } from '../schemas/phrase.ts';

// A field whose value the record does not tell is stored as a blob, of which a store in memory has no others.
// Loading it ends the replay, for the reason that stands in the place of its id.
// So a run goes on for as long as no step needs the field.

export function unknownField(name: string, cause: Phrase): StoredField {
  const need = phrase(
    `It needs the field "${name}", ${en(cause)}.`,
    `Nötig ist das Feld „${name}“, ${de(cause)}.`,
  );
  return { value: { blob: JSON.stringify(need) }, origins: [] };
}

export function refusingUnknown(values: Values): Values {
  return {
    ...values,
    load: (stored) =>
      'blob' in stored
        ? Promise.reject(new Unrecorded(Phrase.parse(JSON.parse(stored.blob))))
        : values.load(stored),
  };
}

/** The names of a run's unknown fields, and its fields without those values. A reason for "no value" is kept. */
export function separateUnknown(run: RunState): { unknown: string[]; fields: RunState['fields'] } {
  const unknown: string[] = [];
  const fields: RunState['fields'] = {};
  for (const [key, field] of Object.entries(run.fields)) {
    const isUnknown = 'value' in field && isBlob(field.value);
    if (isUnknown) unknown.push(nameOfStored(key));
    if ('noValue' in field) fields[key] = { noValue: field.noValue };
    else if (!isUnknown) fields[key] = field;
  }
  return { unknown, fields };
}
