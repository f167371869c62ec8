import { database } from './database.ts';
import { measureDisk } from './disk.ts';
import { de, en, phrase, PhrasedError } from '../schemas/phrase.ts';

/** Who brings a file in. Strangers do so through a public form or a trigger's mailbox. */
export type Uploader = 'member' | 'stranger';

export class OverQuota extends PhrasedError {}

const MiB = 1024 * 1024;
const quotaOnUnknownDisk = 10 * 1024 * MiB;

let configuredBytes: number | undefined;

/** By default a workspace's files may take a quarter of the disk. */
export function setFileQuota(mebibytes: number | undefined): void {
  configuredBytes = mebibytes && mebibytes * MiB;
}

async function quotaBytes(): Promise<number> {
  if (configuredBytes) return configuredBytes;
  const { totalBytes } = await measureDisk();
  return Number.isFinite(totalBytes) ? totalBytes / 4 : quotaOnUnknownDisk;
}

async function storedBytes(workspace: string): Promise<number> {
  const sum = await database()
    .collection('files.files')
    .aggregate<{ bytes: number }>([
      { $match: { 'metadata.workspace': workspace } },
      { $group: { _id: null, bytes: { $sum: '$length' } } },
    ])
    .next();
  return sum?.bytes ?? 0;
}

/** The uploads that this process is storing. A file is in the sum above only once it is whole. */
const underWay = new Set<{ workspace: string; bytes: number }>();

/** Calls `save` if the workspace's quota has room, and else throws `OverQuota`. Strangers can fill only half. */
export async function withinQuota<T>(
  upload: { workspace: string; bytes: number; by: Uploader },
  save: () => Promise<T>,
): Promise<T> {
  const { workspace, by } = upload;
  const coming = [...underWay.add(upload)].filter((other) => other.workspace === workspace);
  try {
    const [stored, quota] = await Promise.all([storedBytes(workspace), quotaBytes()]);
    const allowed = by === 'member' ? quota : quota / 2;
    if (coming.reduce((sum, { bytes }) => sum + bytes, stored) > allowed) {
      const size = Math.floor(allowed / MiB);
      const limit =
        by === 'member'
          ? phrase(`${size} MiB`, `${size.toLocaleString('de')} MiB`)
          : phrase(
              `${size} MiB for files from outside`,
              `${size.toLocaleString('de')} MiB für Dateien von außen`,
            );
      const remedy = phrase(
        'Delete runs or files, or have the operator raise STELLWERK_FILE_QUOTA_MIB.',
        'Löschen Sie Läufe oder Dateien, oder bitten Sie den Betreiber um mehr (STELLWERK_FILE_QUOTA_MIB).',
      );
      throw new OverQuota(
        phrase(
          `The workspace's files would pass its quota of ${en(limit)}. ${en(remedy)}`,
          `Der Speicher für Dateien in diesem Arbeitsbereich reicht dafür nicht (${de(limit)}). ${de(remedy)}`,
        ),
      );
    }
    return await save();
  } finally {
    underWay.delete(upload);
  }
}
