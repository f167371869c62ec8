import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, SetupError } from './errors.ts';
import { tryLock, type Lock } from './kernel-lock.ts';

/** Creates the data folder and keeps other instances out of it. */
export async function lockDataFolder(dataDir: string): Promise<Lock> {
  const unusable = (error: unknown): never => {
    throw new SetupError(
      `The data folder ${dataDir} cannot be used (${messageOf(error)}). ` +
        'Set STELLWERK_DATA to a folder that you can write to.',
    );
  };
  // It only tells people who holds the lock: a leftover blocks nobody.
  const pidFile = join(dataDir, 'stellwerk.pid');

  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch(unusable);
  const lock = await tryLock(dataDir).catch(unusable);
  if (!lock) {
    const pid = (await readFile(pidFile, 'utf8').catch(() => '')).trim();
    throw new SetupError(
      `The data folder ${dataDir} is in use by another Stellwerk${pid && ` (process ${pid})`}. ` +
        'Stop that one, or set STELLWERK_DATA to another folder.',
    );
  }
  await writeFile(pidFile, `${process.pid}\n`).catch((error: unknown) =>
    lock.release().then(() => unusable(error)),
  );

  let released: Promise<void> | undefined;
  return { release: () => (released ??= rm(pidFile, { force: true }).finally(() => lock.release())) };
}
