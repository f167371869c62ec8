/** Replacing a shorter text would damage data in which it occurs by chance. */
const shortestSecret = 8;

/** Services like to quote a credential back, above all in an error. */
export function withoutSecrets(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= shortestSecret)
    .reduce((clean, secret) => clean.replace(patternOf(secret), '[secret]'), text);
}

/** Matches the secret however its signs are escaped for JSON or for an address. */
function patternOf(secret: string): RegExp {
  // Inside a longer number it is a coincidence.
  if (/^\d+$/.test(secret)) return new RegExp(`(?<![\\d.])${secret}(?!\\d)`, 'g');
  const hexOf = (unit: string) => unit.charCodeAt(0).toString(16).padStart(4, '0');
  const formsOf = (sign: string, place: number) => {
    // A run of backslashes is matched as one, with the one that may escape the next sign. If each could be
    // doubled on its own, the ways to match would multiply.
    if (sign.startsWith('\\')) return `(?:\\\\u005c|%5c|\\\\){${sign.length},${2 * sign.length + 1}}`;
    const units = sign.split('').map(hexOf);
    const inJson = units.map((hex) => `\\\\u${hex}`).join('');
    const inAddress = Buffer.from(sign).toString('hex').replace(/../g, '%$&');
    const backslash = secret[place - 1] === '\\' ? '' : '\\\\?';
    return `(?:${backslash}${units.map((hex) => `\\u${hex}`).join('')}|${inJson}|${inAddress})`;
  };
  return new RegExp(secret.replace(/\\+|[^A-Za-z0-9_-]/gu, formsOf), 'gi');
}
