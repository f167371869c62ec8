import { parseForeignJson, type Json } from '../../../schemas/json.ts';

/** What a person says that a service answered: JSON, lines of `name: value`, or else plain text. */
export function resultIn(typed: string): Json | undefined {
  const text = typed.trim();
  if (!text) return undefined;
  try {
    return parseForeignJson(text);
  } catch {
    const lines = text.split(/\s*\n\s*/).map((line) => /^([\p{L}\w-]+) *:(?!\/\/) *(.+)$/u.exec(line));
    if (!lines.every((line) => line !== null)) return text;
    return Object.fromEntries(lines.map(([, name = '', value = '']) => [name, value]));
  }
}

/** One value of a result. A list or an object is typed as JSON. All else stays text, so that an id keeps its leading zeros. */
export function valueIn(typed: string): Json | undefined {
  const text = typed.trim();
  return /^[[{]/.test(text) ? resultIn(text) : text || undefined;
}
