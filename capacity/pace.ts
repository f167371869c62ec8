import pLimit, { type LimitFunction } from 'p-limit';

export interface PaceTerms {
  /** How many pieces of one workspace's work are under way at a time. More share their commands to MongoDB better. */
  atOnce: number;
  /**
   * The same while it has a backlog, or another workspace is at work. Fewer leave the event loop quick to answer.
   * While both are true, it has one under way.
   */
  atOnceIfCrowded: number;
  /** For how long the event loop has had nothing to do, in all. */
  idleMs: () => number;
}

/** How long after its last piece a workspace still counts as being at work. It bridges the gaps between a run's steps. */
const presenceMs = 500;
const reviewEveryMs = 50;
const longestCountMs = 500;
/** If the event loop was idle for this share of the time, it has room for more. */
const spareShare = 0.25;

/** Knows whether several workspaces are at work in this process. */
export class Presence {
  private lastWorkspace?: string;
  private sharedUntil = 0;

  note(workspace: string): void {
    if (workspace !== (this.lastWorkspace ?? workspace)) this.sharedUntil = Date.now() + presenceMs;
    this.lastWorkspace = workspace;
  }

  isShared(): boolean {
    return Date.now() < this.sharedUntil;
  }
}

/**
 * Keeps one workspace's burst from filling the event loop. Node.js shares the processor equally among all work that
 * has begun, so beside a hundred runs, another workspace's run would get a hundredth of it.
 */
export class Pace {
  private readonly queues = new Map<string, LimitFunction>();

  constructor(
    private readonly terms: PaceTerms,
    private readonly presence: Presence,
  ) {}

  /** Begins the work once its workspace has room for it. */
  run<T>(workspace: string, work: () => Promise<T>): Promise<T> {
    this.presence.note(workspace);
    const queue = this.queues.get(workspace) ?? pLimit(1);
    queue.concurrency = this.roomFor(workspace);
    this.queues.set(workspace, queue);
    return new Promise((resolve, reject) => {
      void queue(async () => {
        await this.whileItCounts(Promise.resolve().then(work).then(resolve, reject));
        if (queue.activeCount + queue.pendingCount === 1) this.queues.delete(workspace);
      });
    });
  }

  hasBacklog(workspace: string): boolean {
    return (this.queues.get(workspace)?.pendingCount ?? 0) > 0;
  }

  hasAnyBacklog(): boolean {
    return [...this.queues.keys()].some((workspace) => this.hasBacklog(workspace));
  }

  private roomFor(workspace: string): number {
    const [hasBacklog, isShared] = [this.hasBacklog(workspace), this.presence.isShared()];
    if (hasBacklog && isShared) return 1;
    return hasBacklog || isShared ? this.terms.atOnceIfCrowded : this.terms.atOnce;
  }

  /**
   * A piece counts until it ends, unless it is waiting for something other than the processor, such as a slow
   * service. That shows in an event loop with time to spare.
   */
  private whileItCounts(work: Promise<void>): Promise<void> {
    const idleBefore = this.terms.idleMs();
    return new Promise((resolve) => {
      let ageMs = 0;
      const review = setInterval(() => {
        ageMs += reviewEveryMs;
        if (ageMs >= longestCountMs || this.terms.idleMs() - idleBefore >= ageMs * spareShare) end();
      }, reviewEveryMs);
      const end = () => {
        clearInterval(review);
        resolve();
      };
      void work.then(end);
    });
  }
}

const idleMs = () => performance.eventLoopUtilization().idle;
const presence = new Presence();

/** For starting a run, the relay's check of it, and each of its short steps. */
export const pace = new Pace({ atOnce: 20, atOnceIfCrowded: 5, idleMs }, presence);

/** For accepting a run. It is apart, so that a flood of new runs cannot keep the accepted ones from their steps. */
export const intakePace = new Pace({ atOnce: 20, atOnceIfCrowded: 2, idleMs }, presence);
