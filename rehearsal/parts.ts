import type { RecordedStep } from '../schemas/rehearsals/recording.ts';

/** One sort of a recording's parts, such as its calls or its turns. Each part is handed out once. */
export class Parts<T extends object> {
  private readonly keys = new Map<T, string | undefined>();
  /** Those that are left, in the order of the record. */
  private readonly byKey = new Map<string | undefined, Set<T>>();

  /** @param keyOf Names the question that a part answers, if it answers one. */
  constructor(
    steps: RecordedStep[],
    private readonly partsOf: (step: RecordedStep) => T[] | undefined,
    keyOf: (part: T) => string | undefined,
  ) {
    for (const part of steps.flatMap((step) => partsOf(step) ?? [])) {
      const key = keyOf(part);
      this.keys.set(part, key);
      this.byKey.set(key, (this.byKey.get(key) ?? new Set<T>()).add(part));
    }
  }

  /** A part of this visit comes first. If the visit's record has a gap, no part of another visit may fill it. */
  take(visit: RecordedStep | undefined, key: string): T | undefined {
    const own = this.takeFrom(visit, (part) => this.keys.get(part) === key);
    if (own || visit?.gap !== undefined) return own;
    const [first] = this.byKey.get(key) ?? [];
    return this.remove(first);
  }

  takeFrom(visit: RecordedStep | undefined, fits: (part: T) => boolean): T | undefined {
    return this.remove(visit && this.partsOf(visit)?.find((part) => this.keys.has(part) && fits(part)));
  }

  private remove(part: T | undefined): T | undefined {
    if (!part) return undefined;
    this.byKey.get(this.keys.get(part))?.delete(part);
    this.keys.delete(part);
    return part;
  }
}
