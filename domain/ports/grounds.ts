import { isDeepStrictEqual } from 'node:util';

/**
 * The stored facts on which the permission for one call rests. Connecting to a service takes time, in which
 * an admin may take the permission back. So a write reads them all once more after its claim.
 */
export class Grounds {
  private readonly checks: (() => Promise<boolean>)[] = [];

  /**
   * Reads a record, and remembers how to read it again.
   * @param factsOf The parts that bear on the permission. A change of any other part does not matter.
   */
  async read<T>(load: () => Promise<T>, factsOf: (record: T) => unknown): Promise<T> {
    const record = await load();
    const facts = factsOf(record);
    this.checks.push(async () => isDeepStrictEqual(factsOf(await load()), facts));
    return record;
  }

  async areUnchanged(): Promise<boolean> {
    return (await Promise.all(this.checks.map((check) => check()))).every(Boolean);
  }
}
