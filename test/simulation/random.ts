/** Seeded chance (SplitMix32). A simulated run draws from one of these alone, so its seed fixes all that happens. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed | 0;
    // Otherwise neighbouring seeds would begin alike.
    this.state = (this.fraction() * 2 ** 32) | 0;
  }

  /** At least 0, and below 1. */
  fraction(): number {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** A whole number, both ends included. */
  between(least: number, most: number): number {
    return least + Math.floor(this.fraction() * (most - least + 1));
  }

  /** A time in which each order of magnitude is as likely as the next, so that near and far races both occur. */
  duration(leastMs: number, mostMs: number): number {
    return Math.round(leastMs * (mostMs / leastMs) ** this.fraction());
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)]!;
  }
}
