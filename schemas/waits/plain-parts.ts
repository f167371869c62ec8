import { FileRef } from '../definitions/fields.ts';
import { isJsonObject, textOrJson, type Json } from '../json.ts';
import type { JsonPath } from '../runs/evidence.ts';
import type { ShownValue } from './description.ts';
import { remarkOnText, writeForReader } from './plain-values.ts';
import { translatorFor, type Reader } from './reader.ts';
import { namesAt, partLabelsOf } from './values.ts';

export interface PlainPart {
  /** Such as "Lines 2 › Price". */
  label: string;
  text: string;
  /** The text is Stellwerk's word for a value, such as "None", which a user's text must not pass for. */
  isWord?: boolean;
}

/** What is said in place of true, false, null, an empty text or an empty list. */
export function wordFor(value: Json, reader: Pick<Reader, 'language'>): string | undefined {
  const t = translatorFor(reader);
  if (typeof value === 'boolean') return value ? t('Yes', 'Ja') : t('No', 'Nein');
  if (value === null) return t('No value', 'Kein Wert');
  if (value === '') return t('Empty', 'Leer');
  return Array.isArray(value) && value.length === 0 ? t('None', 'Keine') : undefined;
}

/** For front ends that draw only text: each plain value inside a shown one, under a label of its own. Nothing is left out. */
export function plainParts(
  shown: Pick<ShownValue, 'name' | 'label' | 'labels' | 'value'>,
  reader: Reader,
  { label, value, path }: { label: string; value: Json; path: JsonPath } = { ...shown, path: [] },
): PlainPart[] {
  const word = wordFor(value, reader);
  if (word !== undefined) return [{ label, text: word, isWord: true }];
  const file = FileRef.strict().safeParse(value).data;
  if (file) return [{ label, text: file.name }];
  const within = (key: string | number, partLabel: string, part: Json) =>
    plainParts(shown, reader, { label: partLabel, value: part, path: [...path, key] });
  if (Array.isArray(value))
    return value.flatMap((item, index) => within(index, `${label} ${index + 1}`, item));
  if (isJsonObject(value) && Object.keys(value).length > 0) {
    const labels = partLabelsOf(shown, path, Object.keys(value));
    return Object.entries(value).flatMap(([key, part]) =>
      within(key, [label, labels.get(key)].filter(Boolean).join(' › '), part),
    );
  }
  const names = namesAt(shown, path);
  const remark = remarkOnText(value, names, reader);
  const text = writeForReader(value, names, reader) ?? textOrJson(value);
  return [{ label: remark ? `${label} (${remark})` : label, text }];
}
