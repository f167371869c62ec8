import { inLanguage, type Language, type Phrase } from '../../schemas/phrase.ts';

export const language: Language = (localStorage.getItem('language') ?? navigator.language).startsWith('de')
  ? 'de'
  : 'en';

/** The browser's own way to write numbers and dates, if it is one of this language. */
export const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;

/** A phrase in the app's language. */
export function read(words: Phrase): string {
  return inLanguage(words, language);
}

/** Short for `read(phrase(english, german))`. It also takes markup. */
export function t<Text>(english: Text, german: Text): Text {
  return { en: english, de: german }[language];
}

/** Reloads, since texts are chosen when their module loads. */
export function switchLanguage(chosen: Language): void {
  localStorage.setItem('language', chosen);
  location.reload();
}
