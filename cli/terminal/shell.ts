/** One word for a POSIX shell, whatever characters the text has. */
export function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
