import { UnreadablePlan } from '../engine/failures.ts';
import { DiskFull } from '../store/database.ts';
import { requireRoom } from '../store/disk.ts';
import { OverQuota } from '../store/file-quota.ts';

export { DiskFull, OverQuota, UnreadablePlan };

export function isOutOfRoom(error: unknown): error is DiskFull | OverQuota {
  return error instanceof DiskFull || error instanceof OverQuota;
}

/** Throws `DiskFull` unless the disk has room for a definition or document of this size. */
export function requireRoomForNewWork(workspace: string, bytes: number): Promise<void> {
  return requireRoom(workspace, bytes, 'new work');
}
