export interface ShareBounds {
  perSender: number;
  perWorkspace: number;
  inAll: number;
}

export interface Sender {
  workspace: string;
  /** Tells this sender from the others of the workspace. */
  name: string;
}

/** Counts the bytes that senders hold, so that none of them and no workspace can take all there are. */
export class Shares {
  private readonly held = new Map<string, number>();

  constructor(private readonly bounds: ShareBounds) {}

  /** False, and nothing is taken, if that would pass a bound. */
  take(sender: Sender, bytes: number): boolean {
    const fits = this.accountsOf(sender).every(([key, bound]) => (this.held.get(key) ?? 0) + bytes <= bound);
    if (fits) this.add(sender, bytes);
    return fits;
  }

  giveBack(sender: Sender, bytes: number): void {
    this.add(sender, -bytes);
  }

  private add(sender: Sender, bytes: number): void {
    for (const [key] of this.accountsOf(sender)) {
      const sum = (this.held.get(key) ?? 0) + bytes;
      if (sum === 0) this.held.delete(key);
      else this.held.set(key, sum);
    }
  }

  private accountsOf({ workspace, name }: Sender): [key: string, bound: number][] {
    return [
      [`/${workspace}/${name}`, this.bounds.perSender],
      [`/${workspace}`, this.bounds.perWorkspace],
      ['', this.bounds.inAll],
    ];
  }
}
