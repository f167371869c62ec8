type Leave = () => void;

interface Line {
  /** Oldest first. */
  inside: Set<{ since: number }>;
  waiting: ((leave: Leave | undefined) => void)[];
  watch?: NodeJS.Timeout;
}

const lookEveryMs = 100;

/** Places for work that should be quick. One waits for a place only while all who hold one are quick. */
export class QuickLines {
  private readonly lines = new Map<string, Line>();
  private inAll = 0;

  constructor(private readonly bounds: { perLine: number; inAll: number; slowAfterMs: number }) {}

  /** Undefined if there is no place. */
  async enter(name: string): Promise<Leave | undefined> {
    const line = this.lines.get(name) ?? { inside: new Set(), waiting: [] };
    if (line.inside.size < this.bounds.perLine) {
      if (this.inAll >= this.bounds.inAll) return undefined;
      this.lines.set(name, line);
      return this.admit(name, line);
    }
    if (this.isSlow(line)) return undefined;
    line.watch ??= setInterval(() => this.look(line), lookEveryMs);
    return new Promise((resolve) => line.waiting.push(resolve));
  }

  private admit(name: string, line: Line): Leave {
    const place = { since: Date.now() };
    line.inside.add(place);
    this.inAll++;
    return () => {
      line.inside.delete(place);
      this.inAll--;
      line.waiting.shift()?.(this.admit(name, line));
      if (line.inside.size === 0) this.lines.delete(name);
    };
  }

  private isSlow({ inside: [oldest] }: Line): boolean {
    return oldest !== undefined && Date.now() - oldest.since > this.bounds.slowAfterMs;
  }

  private look(line: Line): void {
    if (this.isSlow(line)) for (const turnAway of line.waiting.splice(0)) turnAway(undefined);
    if (line.waiting.length > 0) return;
    clearInterval(line.watch);
    line.watch = undefined;
  }
}
