import { LRUCache } from 'lru-cache';
import { DiskRoom, type Purpose } from '../capacity/disk-room.ts';
import { database, DiskFull } from './database.ts';

interface Disk {
  /** Both are `Infinity` if MongoDB does not tell, as on a shared tier of a hosted service. */
  totalBytes: number;
  freeBytes: number;
}

const measured = new LRUCache<'disk', Disk>({
  max: 1,
  ttl: 1000,
  async fetchMethod() {
    const stats = (await database().stats()) as { fsTotalSize?: number; fsUsedSize?: number };
    const totalBytes = stats.fsTotalSize || Infinity;
    return { totalBytes, freeBytes: totalBytes - (stats.fsUsedSize ?? 0) };
  },
});

/** The disk that holds MongoDB's data, wherever that runs. */
export function measureDisk(): Promise<Disk> {
  return measured.forceFetch('disk');
}

const room = new DiskRoom(async () => (await measureDisk()).freeBytes);

/** Throws `DiskFull` unless `bytes` more may be stored. */
export async function requireRoom(workspace: string, bytes: number, purpose: Purpose): Promise<void> {
  if (await room.admit(workspace, bytes, purpose)) return;
  void compact();
  throw new DiskFull();
}

/** For a small value. A workspace whose runs store very many of them is stopped between two steps. */
export function countStored(workspace: string, bytes: number, purpose: Purpose): void {
  room.count(workspace, bytes, purpose);
}

const compactEveryMs = 30_000;
let nextCompactionAt = 0;

/** MongoDB keeps the space of what was deleted until it is told to give it back to the disk. */
async function compact(): Promise<void> {
  if (Date.now() < nextCompactionAt) return;
  nextCompactionAt = Infinity;
  for (const name of ['files.chunks', 'values.chunks', 'runs', 'journal', 'records', 'sentEvents']) {
    // The collection may not exist yet, and an operator's database user may lack the right.
    await database()
      .command({ compact: name, force: true })
      .catch(() => undefined);
  }
  nextCompactionAt = Date.now() + compactEveryMs;
}
