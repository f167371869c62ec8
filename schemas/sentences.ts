/** For a message that is quoted inside another sentence, which brings its own period. */
export function withoutPeriod(text: string): string {
  return text.replace(/\.$/, '');
}
