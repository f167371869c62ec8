import { inLanguage, phrase, type Language } from '../phrase.ts';

/** An email as people are shown it. Someone else may have made an account whose email is not verified. */
export function markIfUnverified(
  email: string,
  unverified: boolean | undefined,
  language: Language = 'en',
): string {
  if (!unverified) return email;
  return `${email} (${inLanguage(phrase('unverified email', 'Adresse nicht bestätigt'), language)})`;
}
