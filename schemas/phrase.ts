import { z } from 'zod';

// All that people read is written in both languages, side by side, where it is used. The type checker refuses
// a plain string in the place of a phrase, so no text can be missing or left over.

export const Language = z.enum(['en', 'de']);
export type Language = z.infer<typeof Language>;

/** The language for a workflow's `locale`, such as de-AT. */
export const languageOfLocale = (locale = 'en'): Language => (/^de\b/i.test(locale) ? 'de' : 'en');

/** Words that Stellwerk does not translate, such as a service's answer or what a workflow's author wrote. */
type Verbatim = string & z.$brand<'verbatim'>;

/** A text whose reader is not yet known. It is plain data, so it can be stored or sent to another process. */
export type Phrase = Readonly<Record<Language, string>> | Verbatim;

export function phrase(english: string, german: string): Phrase {
  return { en: english, de: german };
}

export function verbatim(words: string): Phrase {
  return words as Verbatim;
}

export function inLanguage(words: Phrase, language: Language): string {
  return typeof words === 'string' ? words : words[language];
}

/** For the English half of a longer phrase, and for logs, models and templates. */
export const en = (words: Phrase): string => inLanguage(words, 'en');

/** For the German half of a longer phrase. */
export const de = (words: Phrase): string => inLanguage(words, 'de');

/** Changes the text in each language alike, such as to shorten it or to take secrets out. */
export function mapPhrase(words: Phrase, change: (text: string) => string): Phrase {
  return typeof words === 'string' ? verbatim(change(words)) : phrase(change(words.en), change(words.de));
}

export function joinPhrases(parts: readonly Phrase[], separator: string): Phrase {
  return phrase(parts.map(en).join(separator), parts.map(de).join(separator));
}

/** Without repeats. Phrases are objects, so a Set would keep them. */
export function distinctPhrases(phrases: readonly Phrase[]): Phrase[] {
  return [...new Map(phrases.map((words) => [en(words), words])).values()];
}

export function isPhrase(value: unknown): value is Phrase {
  if (typeof value === 'string') return true;
  const halves = (value ?? {}) as Partial<Record<Language, unknown>>;
  return typeof halves.en === 'string' && typeof halves.de === 'string';
}

/** The API answers with a string in its place (`localize.ts`). */
export const Phrase = z.custom<Phrase>(isPhrase).meta({ type: 'string' });

/** An error that people get to read. Its `message` is the English text. */
export class PhrasedError extends Error {
  constructor(
    readonly phrase: Phrase,
    options?: ErrorOptions,
  ) {
    super(en(phrase), options);
  }
}

/** The error of a library or of the system is quoted as it is. */
export function phraseOf(error: unknown): Phrase {
  if (error instanceof PhrasedError) return error.phrase;
  return verbatim(error instanceof Error ? error.message : String(error));
}
