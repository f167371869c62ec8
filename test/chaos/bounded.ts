import { constants } from 'node:os';
import { Lifetime } from '../../workers/lifetime.ts';

/**
 * Runs a program that starts processes, and exits with 0 if it gives true. Whether it finishes, throws,
 * runs out of time or is interrupted, all that it handed to `lifetime` is stopped first.
 */
export async function runBounded(
  limitMs: number,
  program: (lifetime: Lifetime) => Promise<boolean>,
): Promise<never> {
  const lifetime = new Lifetime(() => console.error('Stopping.'));
  const abort = (error: unknown) => lifetime.watch(Promise.reject(error));
  process.on('uncaughtException', abort);
  // A closed pipe must not cut the clean-up short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  setTimeout(() => abort(new Error(`Not finished within ${Math.round(limitMs / 1000)} s.`)), limitMs);

  const exitCode = await Promise.race([
    program(lifetime).then((passed) => (passed ? 0 : 1)),
    lifetime.stopped().then(() => 128 + constants.signals.SIGINT),
  ]).catch((error: unknown) => {
    console.error(error);
    return 1;
  });
  await lifetime.end();
  process.exit(exitCode);
}
