import { LRUCache } from 'lru-cache';

/**
 * The rank of a job of this size that arrives now. A small job passes large ones that came shortly before
 * it, but not those that have waited long, so none waits for ever.
 */
export function rankBySize(bytes: number): number {
  const bytesPerMs = 100;
  return Date.now() + bytes / bytesPerMs;
}

/** Waiting jobs. Workspaces are served in turn, and the jobs of one workspace by rank, lowest first. */
export class FairQueue<Job extends { workspace: string; rank: number }> {
  private readonly waiting = new Map<string, Job[]>();
  private readonly lastTurns = new LRUCache<string, number>({ max: 1000 });
  private turn = 0;

  add(job: Job): void {
    const jobs = this.waiting.get(job.workspace) ?? [];
    jobs.splice(jobs.findLastIndex(({ rank }) => rank <= job.rank) + 1, 0, job);
    this.waiting.set(job.workspace, jobs);
  }

  countOf(workspace: string): number {
    return this.waiting.get(workspace)?.length ?? 0;
  }

  /** False if the job was not waiting. */
  remove(job: Job): boolean {
    const jobs = this.waiting.get(job.workspace) ?? [];
    const index = jobs.indexOf(job);
    if (index < 0) return false;
    jobs.splice(index, 1);
    if (jobs.length === 0) this.waiting.delete(job.workspace);
    return true;
  }

  /** Removes and returns the job whose turn it is, among those that can start. */
  take(canStart: (job: Job) => boolean = () => true): Job | undefined {
    const lastTurnOf = (workspace: string) => this.lastTurns.get(workspace) ?? 0;
    for (const [workspace, jobs] of [...this.waiting].sort(([a], [b]) => lastTurnOf(a) - lastTurnOf(b))) {
      const job = jobs.find(canStart);
      if (!job) continue;
      this.remove(job);
      this.lastTurns.set(workspace, ++this.turn);
      return job;
    }
    return undefined;
  }
}
