import { TooMany } from '../errors.ts';

interface Job {
  workspace: string;
  /** Jobs with the same subject run one at a time, so that many runs of one bad template take only one place. */
  subject: string;
}

/** When a caller would rather come back later than wait. */
export interface Patience {
  ms: number;
  /** The number of its workspace's jobs that it will wait beside. */
  waiting: number;
}

interface Waiter extends Job {
  start: () => void;
}

const retryAfterSeconds = 5;
const busy = () =>
  new TooMany(
    'Too many large templates or definitions are being worked on. Try again shortly.',
    retryAfterSeconds,
  );

/** Shares a few places among workspaces, which are served in turn. */
export class Turns {
  private readonly running = new Set<Job>();
  /** The waiters of each workspace. A workspace that is served moves to the end of the map. */
  private readonly queues = new Map<string, Set<Waiter>>();

  constructor(private readonly places: { inAll: number; perWorkspace: number }) {}

  async take<T>(job: Job, patience: Patience, work: () => Promise<T>): Promise<T> {
    const place = await this.wait(job, patience);
    try {
      return await work();
    } finally {
      this.running.delete(place);
      this.startNext();
    }
  }

  private wait(job: Job, patience: Patience): Promise<Job> {
    const queue = this.queues.get(job.workspace) ?? new Set();
    if (queue.size >= patience.waiting && !this.mayStart(job)) return Promise.reject(busy());
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.leaveQueue(waiter);
        reject(busy());
      }, patience.ms);
      const waiter: Waiter = {
        ...job,
        start() {
          clearTimeout(timer);
          resolve(waiter);
        },
      };
      this.queues.set(job.workspace, queue.add(waiter));
      this.startNext();
    });
  }

  private mayStart({ workspace, subject }: Job): boolean {
    const own = [...this.running].filter((job) => job.workspace === workspace);
    return (
      this.running.size < this.places.inAll &&
      own.length < this.places.perWorkspace &&
      own.every((job) => job.subject !== subject)
    );
  }

  private startNext(): void {
    for (const [workspace, queue] of [...this.queues]) {
      const waiter = [...queue].find((job) => this.mayStart(job));
      if (!waiter) continue;
      this.queues.delete(workspace);
      this.queues.set(workspace, queue);
      this.leaveQueue(waiter);
      this.running.add(waiter);
      waiter.start();
    }
  }

  private leaveQueue(waiter: Waiter): void {
    const queue = this.queues.get(waiter.workspace);
    queue?.delete(waiter);
    if (queue?.size === 0) this.queues.delete(waiter.workspace);
  }
}
