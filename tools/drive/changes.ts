import { z } from 'zod';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { GoogleApi } from '../google/api.ts';
import { collectPages } from '../paging.ts';
import { allDrives, fileFields, GoogleFile, listFiles } from './files.ts';

// Drive keeps a log of changes for the user, and one for each shared drive. Some changes in a shared drive show
// only in its own log. Wherever `driveId` is undefined below, the user's log is meant.

/** Without `file`, it is gone or no longer shared. A change to a shared drive itself has neither. */
const Change = z.object({ fileId: z.string().optional(), file: GoogleFile.optional() });
export type Change = z.infer<typeof Change>;

const ChangeList = z
  .object({ changes: z.array(Change).default([]) })
  .and(z.union([z.object({ nextPageToken: z.string() }), z.object({ newStartPageToken: z.string() })]));

const DriveList = z.object({
  drives: z.array(z.object({ id: z.string() })).default([]),
  nextPageToken: z.string().optional(),
});

/** The ids of the shared drives of which the account is a member. */
export async function fetchSharedDrives(api: GoogleApi): Promise<string[]> {
  const { items } = await collectPages(Infinity, async (pageToken) => {
    const query = { pageToken, pageSize: 100, fields: 'nextPageToken,drives(id)' };
    const page = await api.find(DriveList, { path: '/drive/v3/drives', query });
    return { items: page?.drives.map(({ id }) => id) ?? [], next: page?.nextPageToken };
  });
  return items;
}

export async function fetchStart(api: GoogleApi, driveId?: string): Promise<string> {
  const request = { path: '/drive/v3/changes/startPageToken', query: { ...allDrives, driveId } };
  return (await api.fetch(z.object({ startPageToken: z.string() }), request)).startPageToken;
}

/** One page. Undefined if Drive no longer knows the token. */
export async function readChanges(api: GoogleApi, pageToken: string, driveId?: string) {
  const fields = `nextPageToken,newStartPageToken,changes(fileId,file(${fileFields}))`;
  const query = { ...allDrives, pageToken, driveId, includeItemsFromAllDrives: true, pageSize: 1000, fields };
  const page = await api.find(ChangeList, { path: '/drive/v3/changes', query });
  if (!page) return undefined;
  return 'nextPageToken' in page
    ? { changes: page.changes, pageToken: page.nextPageToken, more: true }
    : { changes: page.changes, pageToken: page.newStartPageToken, more: false };
}

/** A part of the list would make old files look new, or hide new ones. */
export async function everyFile(api: GoogleApi, clause: string, driveId?: string): Promise<GoogleFile[]> {
  const { items, complete } = await collectPages(Infinity, async (pageToken) => {
    const page = await listFiles(api, [clause], { pageToken, driveId });
    return { items: page.files, next: page.nextPageToken };
  });
  if (complete) return items;
  throw new ToolFault(
    'refused',
    phrase(
      `the files to watch fill more than ${limits.pagesPerList} pages. Watch a smaller folder`,
      `Die zu beobachtenden Dateien füllen mehr als ${limits.pagesPerList} Seiten. Wählen Sie einen kleineren Ordner`,
    ),
  );
}
