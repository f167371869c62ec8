import type { Logger } from 'pino';

/** When the relay checks that Temporal has heard of something just accepted. */
export const checkSoon = (): Date => new Date(Date.now() + 2000);

/** When it checks that a run at work still has an execution. */
export const checkLater = (from = new Date()): Date => new Date(from.getTime() + 60_000);

/** The caller is answered from MongoDB alone. What Temporal misses here, the relay tells it later. */
export function inBackground(log: Logger, run: string, call: Promise<void>): void {
  call.catch((error: unknown) => {
    log.warn({ run, cause: String(error) }, 'Temporal did not answer. The relay will follow up.');
  });
}

export const announceNow = () => ({ at: new Date(), reminder: 0 });
