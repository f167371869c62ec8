/** An email as people are shown it. Someone else may have made an account whose email is not verified. */
export function markIfUnverified(email: string, unverified: boolean | undefined, language = 'en'): string {
  if (!unverified) return email;
  return `${email} (${language === 'de' ? 'Adresse nicht bestätigt' : 'unverified email'})`;
}
