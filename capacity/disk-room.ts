import { limits } from '../schemas/limits.ts';

/** Whether data is stored for work that is only now coming in, or for a run that was accepted earlier. */
export type Purpose = 'new work' | 'open run';

const MiB = 1024 * 1024;
/** MongoDB writes each byte to its journal, its oplog and a collection. */
const copies = 3;
/** Most of that reaches the disk only with the next checkpoint, and there is one every minute. */
const periodMs = 70_000;
/** MongoDB's cache bounds what can be on its way to the disk. */
const mostUnwrittenBytes = 512 * MiB;
/** What a workspace may store within two periods and still count as storing little. */
const littleBytes = { 'new work': MiB, 'open run': 32 * MiB };
/** This much lets ordinary runs finish even on a disk that is nearly full. */
const alwaysAllowedBytes = MiB;

/**
 * Decides what may still be stored as a disk fills. Workspaces that store much are stopped first, then all new
 * work, and last the large values of open runs. What is left lets MongoDB delete and restart.
 */
export class DiskRoom {
  private current = new Map<string, number>();
  private previous = new Map<string, number>();
  private period = 0;

  /** @param measure Gives the free bytes, or `Infinity` if they are not known. */
  constructor(
    private readonly measure: () => Promise<number>,
    private readonly now = Date.now,
  ) {}

  /** Whether there is room for `bytes` more. If so, they count as stored. */
  async admit(workspace: string, bytes: number, purpose: Purpose): Promise<boolean> {
    const key = `${purpose}/${workspace}`;
    const isNeeded = purpose === 'new work' || this.recent(key) + bytes > alwaysAllowedBytes;
    const free = isNeeded ? await this.measure() : Infinity;
    // Nothing is awaited from here on, so requests that come together each count those before them.
    const own = this.recent(key) + bytes;
    const { forSmallWork, forOpenRuns, forDeleting } = limits.diskReserveBytes;
    const [room, reserve] =
      own > littleBytes[purpose]
        ? [this.freeOnceWritten(free) - copies * bytes, forSmallWork]
        : [free - copies * own, purpose === 'new work' ? forOpenRuns : forDeleting];
    if (room < reserve) return false;
    if (isNeeded) this.current.set('most free', Math.max(this.current.get('most free') ?? 0, free));
    this.count(workspace, bytes, purpose);
    return true;
  }

  /** For what is stored without asking. It bears on what the workspace may store next. */
  count(workspace: string, bytes: number, purpose: Purpose): void {
    this.advance();
    for (const key of [`${purpose}/${workspace}`, 'all'])
      this.current.set(key, (this.current.get(key) ?? 0) + bytes);
  }

  /** The disk shows only a part of what was stored lately. So all of that is taken from what was free before it. */
  private freeOnceWritten(free: number): number {
    const before = Math.max(free, this.current.get('most free') ?? 0, this.previous.get('most free') ?? 0);
    return Math.min(free, Math.max(before - copies * this.recent('all'), free - mostUnwrittenBytes));
  }

  private recent(key: string): number {
    this.advance();
    return (this.current.get(key) ?? 0) + (this.previous.get(key) ?? 0);
  }

  private advance(): void {
    const period = Math.floor(this.now() / periodMs);
    if (period === this.period) return;
    this.previous = period === this.period + 1 ? this.current : new Map<string, number>();
    this.current = new Map();
    this.period = period;
  }
}
