import type { Request } from 'express';
import { Language } from '../schemas/phrase.ts';

/** English, unless `Accept-Language` prefers German. */
export function languageOf(request: Request): Language {
  return (request.acceptsLanguages(Language.options) || 'en') as Language;
}

/** Undefined for a program, which sends no `Accept-Language`, or one that accepts anything. */
export function statedLanguageOf(request: Request): Language | undefined {
  const stated = request.acceptsLanguages().map((tag) => tag.split('-')[0]?.toLowerCase());
  return Language.options.some((language) => stated.includes(language)) ? languageOf(request) : undefined;
}
