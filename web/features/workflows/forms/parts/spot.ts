import { listOf, objectOf } from '../../../../../compiler/outline/loose.ts';
import { own, textOrJson, type Json, type JsonObject } from '../../../../../schemas/json.ts';

/** One place in a definition of any shape. A change copies the way to it, and leaves all else as it is. */
export class Spot {
  constructor(
    readonly value: Json | undefined,
    /** `undefined` removes the key or the item. */
    readonly set: (value: Json | undefined) => void,
    readonly path: readonly (string | number)[] = [],
  ) {}

  get object(): JsonObject {
    return objectOf(this.value);
  }

  get list(): Json[] {
    return listOf(this.value);
  }

  get items(): Spot[] {
    return this.list.map((_, index) => this.at(index));
  }

  get text(): string {
    return asText(this.value);
  }

  at(key: string | number): Spot {
    const path = [...this.path, key];
    if (typeof key === 'string')
      return new Spot(own(this.object, key), (value) => this.change({ [key]: value }), path);
    const { list } = this;
    const set = (value: Json | undefined) =>
      this.set(value === undefined ? list.toSpliced(key, 1) : list.with(key, value));
    return new Spot(list[key], set, path);
  }

  /** Changes several keys at once. */
  change(changes: Record<string, Json | undefined>): void {
    const entries = Object.entries({ ...this.object, ...changes });
    this.set(Object.fromEntries(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined)));
  }

  add(item: Json): void {
    this.set([...this.list, item]);
  }

  /** The key keeps its place among the others. */
  rename(from: string, to: string): void {
    const entries = Object.entries(this.object);
    this.set(Object.fromEntries(entries.map(([key, value]) => [key === from ? to : key, value])));
  }
}

/** A copy of `object` with this value at `path`. `undefined` removes the key. */
export function withValueAt(object: JsonObject, path: Spot['path'], value: Json | undefined): JsonObject {
  let changed = object;
  const root = new Spot(object, (whole) => (changed = objectOf(whole)));
  path.reduce<Spot>((spot, key) => spot.at(key), root).set(value);
  return changed;
}

export function asText(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return textOrJson(value);
}

export function freeName(stem: string, taken: readonly unknown[]): string {
  let name = stem;
  for (let number = 2; taken.includes(name); number++) name = `${stem}_${number}`;
  return name;
}
