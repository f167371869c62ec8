import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { own } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { GoogleApi } from '../google/api.ts';
import { horizonOf, tagOf, watchFromNow, type Watch } from '../watch.ts';
import { defineEvent, type Occurrence } from '../service.ts';
import { everyFile, fetchSharedDrives, fetchStart, readChanges, type Change } from './changes.ts';
import {
  clause,
  DriveFile,
  DriveId,
  findFile,
  folderType,
  requireFolder,
  showFile,
  type GoogleFile,
} from './files.ts';

/**
 * Drive's changes do not say what changed. In a folder, a file is new if it was not there before, so one that
 * is moved in counts too. Without a folder, only the time of creation tells a new file from an edited one.
 */
interface Cursor extends Watch {
  /** The place in the user's log. */
  pageToken?: string;
  /** The places in the logs of shared drives, by their ids. */
  driveTokens?: Record<string, string>;
  /** `id` is the real one, since files do not name `root` as their folder. */
  folder?: { id: string; holds: string[] };
}

export const newFile = defineEvent({
  description: phrase(
    'A file was created or uploaded, or moved into the folder.',
    'Eine Datei wurde angelegt, hochgeladen oder in den Ordner verschoben.',
  ),
  input: z.strictObject({
    folder: DriveId.optional().apply(
      withHint,
      phrase(
        'The id or link of the folder that it lies in directly. By default any.',
        'ID oder Link des Ordners, in dem die Datei unmittelbar liegt. Ohne Angabe jeder.',
      ),
    ),
  }),
  output: DriveFile,
  async begin(input, context): Promise<Cursor> {
    const api = new GoogleApi(context);
    const folder = input.folder ? await requireFolder(api, input.folder) : undefined;
    const logs = await logsFor(api, folder);
    let cursor: Cursor = watchFromNow();
    for (const driveId of logs) cursor = withToken(cursor, driveId, await fetchStart(api, driveId));
    if (!folder) return cursor;
    const files = await everyFile(api, clause`${folder.id} in parents`, logs[0]);
    return { ...cursor, folder: { id: folder.id, holds: files.map((file) => tagOf(file.id)) } };
  },
  async poll(_input, cursor, context) {
    const api = new GoogleApi(context);
    const startedAt = Date.now();
    const watched = cursor.folder && (await findFile(api, cursor.folder.id));
    // A folder that is no longer shown may come back. The cursor waits for it where it is.
    if (cursor.folder && !watched) return { events: [], cursor };

    let next: Cursor = { since: cursor.since, checkedAt: cursor.checkedAt };
    const pages = [];
    for (const driveId of await logsFor(api, watched)) {
      const token = driveId === undefined ? cursor.pageToken : own(cursor.driveTokens ?? {}, driveId);
      const read = token === undefined ? undefined : await readChanges(api, token, driveId);
      const page = read ?? (await resynchronise(api, cursor, driveId));
      next = withToken(next, driveId, page.pageToken);
      pages.push(page);
    }
    const changes = pages.flatMap((page) => page.changes);
    const more = pages.some((page) => page.more);
    const { files, folder } = cursor.folder
      ? arrivedIn(cursor.folder, changes)
      : createdSince(cursor, changes);
    const events = files.filter(({ mimeType }) => mimeType !== folderType).map(occurrenceOf);
    return { events, cursor: { ...next, folder, ...(!more && { checkedAt: startedAt }) }, more };
  },
});

/** The logs to read, by the id of their shared drive. It is asked at each poll, since drives are joined and folders moved. */
async function logsFor(api: GoogleApi, folder: GoogleFile | undefined): Promise<(string | undefined)[]> {
  if (folder && !folder.driveId) return [undefined];
  const drives = await fetchSharedDrives(api);
  // Only a member can read a drive's log. What is shared with others shows in their own.
  return folder ? [drives.find((id) => id === folder.driveId)] : [undefined, ...drives];
}

function withToken(cursor: Cursor, driveId: string | undefined, token: string): Cursor {
  if (driveId === undefined) return { ...cursor, pageToken: token };
  return { ...cursor, driveTokens: { ...cursor.driveTokens, [driveId]: token } };
}

/**
 * For a log that is new to the cursor, or whose token has expired. The new token is taken first, so that a file
 * which comes meanwhile is seen twice rather than never.
 */
async function resynchronise(api: GoogleApi, cursor: Cursor, driveId: string | undefined) {
  const pageToken = await fetchStart(api, driveId);
  const horizon = new Date(horizonOf(cursor)).toISOString();
  const files = await everyFile(
    api,
    cursor.folder ? clause`${cursor.folder.id} in parents` : clause`createdTime >= ${horizon}`,
    driveId,
  );
  files.sort((a, b) => Date.parse(a.createdTime) - Date.parse(b.createdTime));
  return { changes: files.map((file) => ({ fileId: file.id, file })), pageToken, more: false };
}

function arrivedIn({ id, holds }: NonNullable<Cursor['folder']>, changes: Change[]) {
  const held = new Set(holds);
  const files: GoogleFile[] = [];
  for (const { fileId = '', file } of changes) {
    const tag = tagOf(fileId);
    if (!file?.parents.includes(id)) held.delete(tag);
    else if (!file.trashed && !held.has(tag)) {
      held.add(tag);
      files.push(file);
    }
  }
  return { files, folder: { id, holds: [...held] } };
}

function createdSince(watch: Watch, changes: Change[]) {
  const files = changes
    .flatMap(({ file }) => file ?? [])
    .filter(({ trashed, createdTime }) => !trashed && Date.parse(createdTime) >= horizonOf(watch));
  return { files, folder: undefined };
}

function occurrenceOf(file: GoogleFile): Occurrence<DriveFile> {
  return {
    id: file.id,
    load: () => Promise.resolve(showFile(file)),
    isEchoOf: ({ memory }) => memory.fileId === file.id,
  };
}
