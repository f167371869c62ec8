import { mkdir, mkdtemp, readdir, realpath, rm, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock, type Lock } from './kernel-lock.ts';

// Each install has a folder of its own, because conda's cannot be moved. This link is made last, so a
// folder without it is unfinished.
const PROGRAM_LINK = 'program';
const LOCK_POLL_MS = 200;

export function cacheFolder(): string {
  const configured = process.env.XDG_CACHE_HOME;
  return join(configured && isAbsolute(configured) ? configured : join(homedir(), '.cache'), 'stellwerk');
}

export async function cachedPrograms(name: string): Promise<string[]> {
  const programs = await Promise.all((await installFolders(name)).map(programIn));
  return programs.filter((program) => program !== undefined);
}

/** Lets one install run at a time: they share conda's package cache, and may be for the same program. */
export async function lockCache(onWait: () => void, signal?: AbortSignal): Promise<Lock> {
  await mkdir(cacheFolder(), { recursive: true });
  for (let attempt = 0; ; attempt++) {
    const lock = await tryLock(cacheFolder());
    if (lock) return lock;
    if (attempt === 0) onWait();
    await sleep(LOCK_POLL_MS, undefined, { signal });
  }
}

/** Keeps what `install` puts into a new folder, unless it throws. The caller holds the cache's lock. */
export async function addToCache<T extends { path: string }>(
  name: string,
  install: (folder: string) => Promise<T>,
): Promise<T> {
  try {
    const folder = await realpath(await mkdtemp(join(cacheFolder(), `${name}-`)));
    const program = await install(folder);
    await symlink(relative(folder, program.path), join(folder, PROGRAM_LINK));
    return program;
  } finally {
    await removeUnfinished(name);
  }
}

async function removeUnfinished(name: string): Promise<void> {
  for (const folder of await installFolders(name)) {
    if (await programIn(folder)) continue;
    // The installer of a killed instance may still be writing there; a later install tries again.
    await rm(folder, { recursive: true, force: true }).catch(() => undefined);
  }
}

async function installFolders(name: string): Promise<string[]> {
  const entries = await readdir(cacheFolder()).catch(() => []);
  return entries.filter((entry) => entry.startsWith(`${name}-`)).map((entry) => join(cacheFolder(), entry));
}

function programIn(folder: string): Promise<string | undefined> {
  return realpath(join(folder, PROGRAM_LINK)).catch(() => undefined);
}
