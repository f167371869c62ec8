/** Remembers results by key, within a budget of key characters. The least recently used go first. */
export class BoundedCache<T extends object> {
  private readonly entries = new Map<string, T>();
  private characters = 0;

  constructor(private readonly bounds: { entries: number; characters: number }) {}

  has(key: string): boolean {
    return this.entries.has(key);
  }

  get(key: string, compute: () => T): T {
    const known = this.entries.get(key);
    const value = known ?? compute();
    if (known) this.entries.delete(key);
    else this.characters += key.length;
    this.entries.set(key, value);
    for (const oldest of this.entries.keys()) {
      if (this.entries.size <= this.bounds.entries && this.characters <= this.bounds.characters) break;
      this.entries.delete(oldest);
      this.characters -= oldest.length;
    }
    return value;
  }
}
