import type { CustomSlotSupplier, SlotPermit, WorkflowSlotInfo } from '@temporalio/worker';

interface TaskSlotTerms {
  inAll: number;
  /** Whether tasks that the worker has taken are waiting for the processor. */
  hasBacklog: () => boolean;
  /**
   * With a backlog, one more task is still taken this often, so that long tasks cannot keep the queue standing.
   * Those take half of the slots at most, since they may come in faster than the backlog is worked off.
   */
  trickleMs: number;
}

/**
 * A worker's slots for workflow tasks. A worker with a backlog of its own leaves further tasks in Temporal's queue,
 * which serves the workspaces in turn and lets another worker take them. That also keeps slots free for eager starts.
 */
export class TaskSlots implements CustomSlotSupplier<WorkflowSlotInfo> {
  readonly type = 'custom';
  private reserved = 0;
  private readonly waitingPolls = new Set<() => void>();
  private isTrickleDue = false;

  constructor(private readonly terms: TaskSlotTerms) {}

  /** The SDK reserves a slot before each poll of Temporal's queue. */
  reserveSlot(_context: unknown, abort: AbortSignal): Promise<SlotPermit> {
    return new Promise((resolve, reject) => {
      const grant = () => resolve({});
      this.waitingPolls.add(grant);
      abort.addEventListener('abort', () => this.waitingPolls.delete(grant) && reject(abort.reason as Error));
      this.grantPolls();
    });
  }

  /** For an eager start, which is asked for by duties and by workspaces without a backlog. */
  tryReserveSlot(): SlotPermit | null {
    if (this.reserved >= this.terms.inAll) return null;
    this.reserved++;
    return {};
  }

  markSlotUsed(): void {
    // A slot counts from its reservation on.
  }

  releaseSlot(): void {
    this.reserved--;
    this.grantPolls();
  }

  private grantPolls(): void {
    if (!this.terms.hasBacklog()) while (this.grantOldestPoll());
    if (this.waitingPolls.size === 0 || this.isTrickleDue) return;
    this.isTrickleDue = true;
    setTimeout(() => {
      this.isTrickleDue = false;
      if (this.reserved < this.terms.inAll / 2) this.grantOldestPoll();
      this.grantPolls();
    }, this.terms.trickleMs).unref();
  }

  private grantOldestPoll(): boolean {
    const [grant] = this.waitingPolls;
    if (!grant || !this.tryReserveSlot()) return false;
    this.waitingPolls.delete(grant);
    grant();
    return true;
  }
}
