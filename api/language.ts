import type { Request } from 'express';
import { Language } from '../schemas/phrase.ts';

/** English, unless `Accept-Language` prefers German. */
export function languageOf(request: Request): Language {
  return (request.acceptsLanguages(Language.options) || 'en') as Language;
}
