// A server tries users' computation on its main thread first, because most of it takes microseconds. Code whose
// cost depends on users' input announces that cost here before it does the work. If the total outgrows a short
// slice, the attempt is abandoned, and the server repeats it in another process. Outside a slice, as in that
// process, the CLI and the browser, nothing is counted.

/** A unit is about what one pass over one character costs, so a slice is roughly 20 ms of work. */
const unitsPerSlice = 500_000;
/** Catches what the estimates miss. */
const longestMs = 150;
const unitsPerNode = 8;

/** Runs `work`, and throws if it has to be cut off. */
export type Watchdog = <T>(work: () => T) => T;

interface Slice {
  unitsLeft: number;
  endsAt: number;
  watchdog: Watchdog;
  isOver: boolean;
}

let current: Slice | undefined;

/** Gives the result of `work`, or undefined if it needs more than a slice. `work` must be synchronous. */
export function withinSlice<T>(work: () => T, watchdog: Watchdog): { value: T } | undefined {
  const slice = { unitsLeft: unitsPerSlice, endsAt: performance.now() + longestMs, watchdog, isOver: false };
  current = slice;
  // The flag decides, since libraries wrap the error that ends a slice, and callers may catch it.
  try {
    const value = work();
    return slice.isOver ? undefined : { value };
  } catch (error) {
    if (slice.isOver) return undefined;
    throw error;
  } finally {
    current = undefined;
  }
}

function end(slice: Slice): never {
  slice.isOver = true;
  throw new Error('The work does not fit a slice.');
}

/** Do not call this where the error that it throws could be cached as a result. */
export function spend(units: number): void {
  if (!current) return;
  if (units > 0) current.unitsLeft -= units;
  if (current.unitsLeft < 0 || performance.now() > current.endsAt) end(current);
}

/** Announces work that grows with the size of `value`. */
export function spendOn(value: unknown, unitsPerCharacter = 1): void {
  if (current) spend(sizeOf(value, current.unitsLeft / unitsPerCharacter) * unitsPerCharacter);
}

/** Announces the parsing of a text, which mostly costs for each token. `marks` finds what begins one. */
export function spendOnParsing(text: string, marks: RegExp, unitsPerMark: number): void {
  spend(200 + 5 * text.length);
  if (current) spend(unitsPerMark * (text.match(marks)?.length ?? 0));
}

/** Announces a search for `part` in `whole`, which at worst grows with the product of their sizes. */
export function spendOnSearch(whole: unknown, part: unknown): void {
  if (!current) return;
  const partSize = sizeOf(part, current.unitsLeft);
  spend(partSize);
  spendOn(whole, 1 + partSize / 64);
}

/**
 * For work whose cost cannot be estimated, such as matching a pattern. It may be cut off at any instruction,
 * without its `finally` blocks, so it must change no state that outlives it.
 */
export function underWatchdog<T>(work: () => T): T {
  if (!current) return work();
  spend(2000);
  try {
    return current.watchdog(work);
  } catch {
    return end(current);
  }
}

/** Roughly the length of a value as text. Counting stops beyond `enough`, so a huge value costs no more. */
export function sizeOf(value: unknown, enough: number, perNode = unitsPerNode): number {
  if (typeof value === 'string') return perNode + value.length;
  if (typeof value !== 'object' || value === null) return perNode;
  let size = perNode;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && size <= enough; index++)
      size += sizeOf(value[index], enough - size, perNode);
    return size;
  }
  for (const key of Object.keys(value)) {
    if (size > enough) break;
    size += key.length + sizeOf((value as Record<string, unknown>)[key], enough - size, perNode);
  }
  return size;
}
