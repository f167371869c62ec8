/** Finds the records of a table without a scan, so that a long run's steps do not get slower and slower. */
export class Index {
  private readonly idsByKey = new Map<string, string[]>();
  /** The place of each id in the order in which they were added. */
  private readonly places = new Map<string, number>();

  /** The keys of a record never change, so an id that was added before is left as it is. */
  add(id: string, keys: (string | undefined)[]): void {
    if (this.places.has(id)) return;
    this.places.set(id, this.places.size);
    for (const key of keys.filter((each) => each !== undefined)) {
      const ids = this.idsByKey.get(key) ?? [];
      ids.push(id);
      this.idsByKey.set(key, ids);
    }
  }

  count(key: string): number {
    return this.idsByKey.get(key)?.length ?? 0;
  }

  /** The records that have any of these keys, oldest first. */
  find<T>(table: Map<string, T>, keys: string[]): T[] {
    const ids = [...new Set(keys.flatMap((key) => this.idsByKey.get(key) ?? []))];
    const placeOf = (id: string) => this.places.get(id) ?? 0;
    if (keys.length > 1) ids.sort((a, b) => placeOf(a) - placeOf(b));
    return ids.map((id) => table.get(id)).filter((record) => record !== undefined);
  }
}
