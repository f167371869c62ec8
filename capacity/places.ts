type Leave = () => void;

/** Counts who holds how many of a fixed number of places. Nobody waits here: whoever gets none goes elsewhere. */
export class Places {
  private readonly held = new Map<string, number>();
  private free: number;

  constructor(private readonly bounds: { inAll: number; perHolder?: number }) {
    this.free = bounds.inAll;
  }

  /**
   * Undefined if the holder has its share. A holder never gets more places than are still free, so however
   * many one takes, as many are left for the others.
   */
  take(holder: string): Leave | undefined {
    const count = this.held.get(holder) ?? 0;
    if (count >= Math.min(this.free, this.bounds.perHolder ?? Infinity)) return undefined;
    this.change(holder, 1);
    return () => this.change(holder, -1);
  }

  private change(holder: string, by: number): void {
    const count = (this.held.get(holder) ?? 0) + by;
    if (count === 0) this.held.delete(holder);
    else this.held.set(holder, count);
    this.free -= by;
  }
}
