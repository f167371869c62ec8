const surrogate = /[\uD800-\uDFFF]/;
/** These escapes and characters mean something else without the Unicode flag. */
const needsUnicode = /\\[pPu]|[\uD800-\uDFFF]/;

/**
 * Compiles a schema's pattern for ajv. Where V8 is told to, it leaves a match that backtracks too much to its
 * linear-time engine, but only without the Unicode flag. So the flag is left out where it changes nothing.
 */
export const compilePattern = Object.assign(
  (pattern: string) => {
    const exact = withUnicodeIfValid(pattern);
    const simple = needsUnicode.test(pattern) ? exact : new RegExp(pattern);
    return {
      test: (text: string) => (surrogate.test(text) ? exact : simple).test(text),
      // ajv tells patterns apart by this.
      toString: () => exact.toString(),
    };
  },
  { code: 'compilePattern' },
);

/** Many published patterns, such as `[\w\-]+\:`, are valid only without the Unicode flag. */
function withUnicodeIfValid(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    return new RegExp(pattern);
  }
}
