import { FairQueue } from '../../capacity/fair-queue.ts';
import { phrase } from '../../schemas/phrase.ts';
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
  rank: number;
  start: () => void;
}

const retryAfterSeconds = 5;
const busy = () =>
  new TooMany(
    phrase(
      'Too many large templates or definitions are being worked on. Try again shortly.',
      'Gerade werden zu viele große Vorlagen oder Definitionen bearbeitet. Versuchen Sie es gleich noch einmal.',
    ),
    retryAfterSeconds,
  );

/** Shares a few places among workspaces, which are served in turn. */
export class Turns {
  private readonly running = new Set<Job>();
  private readonly queue = new FairQueue<Waiter>();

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
    if (this.queue.countOf(job.workspace) >= patience.waiting && !this.mayStart(job))
      return Promise.reject(busy());
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.queue.remove(waiter);
        reject(busy());
      }, patience.ms);
      const waiter: Waiter = {
        ...job,
        rank: performance.now(),
        start() {
          clearTimeout(timer);
          resolve(waiter);
        },
      };
      this.queue.add(waiter);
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

  /** Each call follows the arrival or the end of one job, so at most one can start. */
  private startNext(): void {
    const waiter = this.queue.take((job) => this.mayStart(job));
    if (!waiter) return;
    this.running.add(waiter);
    waiter.start();
  }
}
