import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pauseAllInstallations } from '../store/definitions/installations.ts';
import { dumpDatabase, loadDump } from '../store/dump.ts';
import { hasFormat, prepareDatabase } from '../store/format.ts';
import { markUnfinishedRunsRestored } from '../store/runs/runs.ts';
import { readBackup, writeBackup } from './backup-file.ts';
import { readNote, writeNote } from './data-folder.ts';
import { withDatabase, withEmbeddedDatabase, type Report } from './database-access.ts';
import { SetupError } from './embedded/errors.ts';
import type { Settings } from './settings.ts';

const keyNames = ['admin.key', 'secret.key'] as const;

function requireEmbedded({ MONGODB_URI }: Settings): void {
  if (MONGODB_URI)
    throw new SetupError(
      'This is for the embedded MongoDB. With MONGODB_URI, use the tools of that server, and after a restore run "stellwerk mark-restored".',
    );
}

function failureOf(what: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof SetupError ? error : new SetupError(`${what}: ${(error as Error).message}`);
  };
}

/** Temporal's file is left out: every open run can be executed anew from its record. */
export async function backUp(settings: Settings, file: string, report: Report) {
  requireEmbedded(settings);
  const { dataDir } = settings;
  if (existsSync(file)) throw new SetupError(`${file} exists already. Choose another name, or remove it.`);
  const keys = Object.fromEntries(keyNames.map((name) => [name, readNote(dataDir, name)]));
  const documents = await withDatabase(settings, report, () => writeBackup(file, keys, dumpDatabase())).catch(
    failureOf(`No backup was written to ${file}`),
  );
  return { file, documents };
}

/** The data does not know what was written after it was saved. Gives the count of open runs. */
async function markAsRestored(): Promise<number> {
  await prepareDatabase();
  await pauseAllInstallations();
  return markUnfinishedRunsRestored();
}

/** For a database that other tools have brought back. */
export async function markRestored(settings: Settings, report: Report) {
  const openRuns = await withDatabase(settings, report, async () => {
    // Otherwise a wrong address would look like a success, and leave the restored runs unmarked.
    if (await hasFormat()) return markAsRestored();
    throw new SetupError('The database holds no Stellwerk data. Check its name in MONGODB_URI.');
  }).catch(failureOf('The data was not marked, so do not start Stellwerk on it yet'));
  return { openRuns };
}

/** Works in a folder beside the target, so that data without its marks can never be started. */
export async function restore(settings: Settings, file: string, report: Report) {
  requireEmbedded(settings);
  const { dataDir } = settings;
  if (existsSync(dataDir) && (await readdir(dataDir)).length > 0) {
    throw new SetupError(
      `${dataDir} is not empty. Stop Stellwerk and move the folder away, or set STELLWERK_DATA to a new one.`,
    );
  }
  await mkdir(path.dirname(dataDir), { recursive: true });
  const staging = await mkdtemp(`${dataDir}.restoring-`);
  try {
    const counts = await withEmbeddedDatabase(staging, report, async () => {
      const backup = await readBackup(file);
      for (const name of keyNames) if (backup.keys[name]) writeNote(staging, name, backup.keys[name]);
      const documents = await loadDump(backup.documents);
      return { documents, openRuns: await markAsRestored() };
    }).catch(failureOf(`Nothing was restored from ${file}`));
    await rename(staging, dataDir);
    return { dataDir, ...counts };
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
