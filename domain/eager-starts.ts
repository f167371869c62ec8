/**
 * An eager start hands a new execution straight to a worker of this process, and so saves the hop through Temporal's queue.
 *
 * None may be under way while a worker is created or shut down. The SDK holds a lock while it asks JavaScript for a
 * slot, and takes the same lock on the main thread for those two, so the process would freeze.
 */
export class EagerStarts {
  private isOpen = false;
  private readonly underWay = new Set<Promise<unknown>>();

  /** For when the workers have been created. */
  open(): void {
    this.isOpen = true;
  }

  /** Once this has settled, the workers can be shut down. */
  async close(): Promise<void> {
    this.isOpen = false;
    await Promise.allSettled(this.underWay);
  }

  /** Makes a call to Temporal, and tells it whether it may ask for an eager start. */
  offer<T>(start: (isEager: boolean) => Promise<T>): Promise<T> {
    if (!this.isOpen) return start(false);
    const call = start(true).finally(() => this.underWay.delete(call));
    this.underWay.add(call);
    return call;
  }
}
