import type { Logger } from 'pino';

/** The caller is answered from MongoDB alone. What Temporal misses here, the relay tells it later. */
export function inBackground(log: Logger, run: string, call: Promise<void>): void {
  call.catch((error: unknown) => {
    log.warn({ run, cause: String(error) }, 'Temporal did not answer. The relay will follow up.');
  });
}
