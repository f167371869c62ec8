import { once } from 'node:events';

/** npm passes a Ctrl-C on to a process that the terminal has already signalled. */
const echoMs = 1000;

/** Keeps a process up until a signal or a fatal failure, then stops its parts in reverse order. */
export class Lifetime {
  private readonly controller = new AbortController();
  private readonly cleanups: (() => Promise<unknown>)[] = [];
  private failure?: Error;
  readonly stopping = this.controller.signal;

  constructor(report: (line: string) => void) {
    let firstSignalAt: number | undefined;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => {
        if (firstSignalAt === undefined) {
          firstSignalAt = Date.now();
          report('Stopping. Writes in flight finish first; Ctrl-C again stops at once.');
          this.controller.abort();
        } else if (Date.now() - firstSignalAt > echoMs) {
          this.hurry();
        }
      });
    }
  }

  atEnd(cleanup: () => Promise<unknown>): void {
    this.cleanups.push(cleanup);
  }

  /** Ends the process if `work` fails. */
  watch(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      this.failure ??= error as Error;
      this.controller.abort();
    });
  }

  async stopped(): Promise<void> {
    if (!this.stopping.aborted) await once(this.stopping, 'abort');
    if (this.failure) throw this.failure;
  }

  async end(): Promise<void> {
    this.controller.abort();
    for (const cleanup of this.cleanups.reverse()) {
      await Promise.race([
        cleanup().catch(() => undefined),
        new Promise<void>((resolve) => (this.hurry = resolve)),
      ]);
    }
  }

  /** Stops waiting for the part that is stopping now. The embedded servers are still stopped. */
  private hurry: () => void = () => undefined;
}
