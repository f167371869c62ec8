/** What can be learnt of a JSON text without building its value, which takes many times its size. */
export interface JsonOutline {
  depth: number;
  /** Objects and lists. */
  containers: number;
  /** Where the numbers start and end that a double may not hold. */
  longNumbers: [start: number, end: number][];
}

/** The largest safe integer has 16 digits. */
const exactDigits = 15;

const isDigit = (character: string | undefined) =>
  character !== undefined && character >= '0' && character <= '9';

/** Text that is not JSON gives some outline too. The parser finds its fault. */
export function outlineOf(text: string): JsonOutline {
  const outline: JsonOutline = { depth: 0, containers: 0, longNumbers: [] };
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
    } else if (character === '{' || character === '[') {
      outline.containers++;
      outline.depth = Math.max(outline.depth, ++depth);
    } else if (character === '}' || character === ']') {
      depth--;
    } else if (character === '-' || isDigit(character)) {
      const start = at;
      while (isDigit(text[at + 1])) at++;
      const isLong = at + 1 - start > exactDigits;
      const wholeEnd = at + 1;
      while (isDigit(text[at + 1]) || '.eE+-'.includes(text[at + 1] ?? ' ')) at++;
      const end = at + 1;
      const isExact = end === wholeEnd ? !isLong : Number.isFinite(Number(text.slice(start, end)));
      if (!isExact) outline.longNumbers.push([start, end]);
    }
  }
  return outline;
}
