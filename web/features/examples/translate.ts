import { isJsonObject, own, type Json, type JsonObject } from '../../../schemas/json.ts';

/** german.yaml: for each line of an example's texts, the German one. */
export type Translations = Record<string, string>;

/**
 * Under these keys stand names that programs read. Any other string with words in it counts as a text, so a key
 * that is forgotten here makes a test fail, and leaves no text in English.
 */
const technicalKeys = new Set(
  `key id kind type tool workflow event access timezone locale undoOn cron privacyUrl next otherwise onReject onTimeout
  onFailure branches respondWith into field op reads show editable table unique baseUrl hosting method path required
  idempotencyHeader sql`.split(/\s+/),
);

/** Whether something besides Liquid's tags and addresses is left to read. */
const hasWords = (line: string) =>
  /\p{L}{2}/u.test(line.replace(/\{\{.*?\}\}|\{%.*?%\}|[\w.]+@[\w.]+|https:\S+/g, ''));

function mapLines(value: Json, change: (line: string, isText: boolean) => string, key = ''): Json {
  if (Array.isArray(value)) return value.map((item) => mapLines(item, change, key));
  if (isJsonObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([name, part]) => [name, mapLines(part, change, name)]),
    );
  // A statement is no text, but may give one.
  if (typeof value !== 'string' || (technicalKeys.has(key) && key !== 'sql')) return value;
  return value.replace(/\S.*/g, (line) => change(line, key !== 'sql' && hasWords(line)));
}

/** Each line that can be translated, and whether it has to be. */
export function linesOf(definition: JsonObject): { line: string; isText: boolean }[] {
  const lines: { line: string; isText: boolean }[] = [];
  mapLines(definition, (line, isText) => {
    lines.push({ line, isText });
    return line;
  });
  return lines;
}

/** Keys, fields, tables and columns keep their names, so that examples of both languages work together. */
export function inGerman(definition: JsonObject, german: Translations): JsonObject {
  const translated = mapLines(definition, (line) => own(german, line) ?? line) as JsonObject;
  return 'steps' in definition ? { ...translated, locale: 'de-DE' } : translated;
}
