import { inLanguage, isPhrase, type Language } from '../../schemas/phrase.ts';

/** A copy of plain data in which each phrase is its text in one language, as the API would answer. */
export function worded<T>(value: T, language: Language = 'en'): T {
  if (isPhrase(value)) return inLanguage(value, language) as T;
  if (Array.isArray(value)) return value.map((item) => worded(item, language)) as T;
  if (typeof value !== 'object' || value === null || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, worded(part, language)])) as T;
}
