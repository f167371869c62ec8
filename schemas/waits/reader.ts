import type { Language } from '../phrase.ts';

/** The language of the person who reads a description, and how their front end writes times and money. */
export interface Reader {
  language: Language;
  /** How they write numbers and dates, such as `de-CH`. By default as their language does. */
  locale?: string;
  formatTime: (instant: string) => string;
  formatEuros: (euros: number) => string;
}

export type Translate = (english: string, german: string) => string;

/** Short for `inLanguage(phrase(english, german), reader.language)`, where the reader is known at once. */
export function translatorFor({ language }: Pick<Reader, 'language'>): Translate {
  return (english, german) => ({ en: english, de: german })[language];
}
