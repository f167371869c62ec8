import { FairQueue, rankBySize } from './fair-queue.ts';

export interface MemoryBounds {
  /** What each job may use without asking, so that small jobs never wait. */
  freeBytes: number;
  /** What the jobs of all workspaces share. */
  poolBytes: number;
  poolBytesPerWorkspace: number;
  /** How many jobs that do not fit into the pool may run at once. A workspace has at most one. */
  oversizedJobs: number;
}

/** One request or one activity. */
export interface Job {
  workspace: string;
  /** All that it has been granted. */
  bytes: number;
}

export interface WaitTerms {
  /** After this the wait ends with `NoMemory`. With 0, the job does not wait at all. */
  patienceMs: number;
  /** It goes before the other waiting jobs of its workspace. */
  isUrgent?: boolean;
}

interface Request {
  job: Job;
  bytes: number;
  workspace: string;
  rank: number;
  grant: () => void;
}

/**
 * Parsing a large value holds the event loop. If one such job followed another at once, every round trip of
 * every other run would wait behind a parse. So the place of an oversized job stays empty for a moment.
 */
const bytesPerMsOfRest = 512 * 1024;
const longestRestMs = 300;

/** The job's turn did not come within its patience. */
export class NoMemory extends Error {}

/**
 * Bounds the memory that jobs use together. A job learns what it needs bit by bit, so jobs that each hold a
 * part of the pool could wait for each other for ever. That is why a job that does not fit may run as
 * oversized: it gives its part of the pool back, and is granted all it asks for until it is released.
 */
export class MemoryBudget {
  private readonly pooled = new Set<Job>();
  private readonly oversized = new Map<string, Job>();
  private readonly queue = new FairQueue<Request>();

  constructor(private readonly bounds: MemoryBounds) {}

  /** Resolves once the job may use `bytes` more. */
  reserve(job: Job, bytes: number, { patienceMs, isUrgent }: WaitTerms): Promise<void> {
    if (bytes === 0 || job.bytes + bytes <= this.bounds.freeBytes || this.isOversized(job)) {
      job.bytes += bytes;
      return Promise.resolve();
    }
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        if (this.queue.remove(request)) reject(new NoMemory('Other large jobs are using the memory.'));
      };
      const timer = setTimeout(giveUp, patienceMs);
      const request: Request = {
        job,
        bytes,
        workspace: job.workspace,
        // The cost of a job is several times its size.
        rank: isUrgent ? 0 : rankBySize((job.bytes + bytes) / 10),
        grant: () => {
          clearTimeout(timer);
          resolve();
        },
      };
      this.queue.add(request);
      this.grantAll();
    });
  }

  /** Gives back all that the job holds. It may reserve again afterwards. */
  release(job: Job): void {
    const restMs = Math.min(Math.floor(job.bytes / bytesPerMsOfRest), longestRestMs);
    job.bytes = 0;
    if (this.pooled.delete(job)) this.grantAll();
    if (!this.isOversized(job)) return;
    if (restMs > 0) {
      const rest = { workspace: job.workspace, bytes: 0 };
      this.oversized.set(job.workspace, rest);
      setTimeout(() => this.release(rest), restMs);
    } else {
      this.oversized.delete(job.workspace);
      this.grantAll();
    }
  }

  private isOversized(job: Job): boolean {
    return this.oversized.get(job.workspace) === job;
  }

  private grantAll(): void {
    for (;;) {
      const fits = this.fitsPool();
      const request = this.queue.take((waiting) => fits(waiting) || this.mayBeOversized(waiting.job));
      if (!request) return;
      const { job } = request;
      if (fits(request) && !this.isOversized(job)) {
        this.pooled.add(job);
      } else {
        this.pooled.delete(job);
        this.oversized.set(job.workspace, job);
      }
      job.bytes += request.bytes;
      request.grant();
    }
  }

  private mayBeOversized(job: Job): boolean {
    if (this.oversized.has(job.workspace)) return this.isOversized(job);
    return this.oversized.size < this.bounds.oversizedJobs;
  }

  /** Adds up the pool once, for a test that is applied to every waiting request. */
  private fitsPool(): (request: Request) => boolean {
    const used = new Map<string, number>();
    let usedInAll = 0;
    for (const { workspace, bytes } of this.pooled) {
      used.set(workspace, (used.get(workspace) ?? 0) + bytes);
      usedInAll += bytes;
    }
    return ({ job, bytes }) => {
      const more = this.pooled.has(job) ? bytes : job.bytes + bytes;
      return (
        usedInAll + more <= this.bounds.poolBytes &&
        (used.get(job.workspace) ?? 0) + more <= this.bounds.poolBytesPerWorkspace
      );
    };
  }
}
