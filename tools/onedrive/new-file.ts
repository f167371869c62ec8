import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { apiPath } from '../http/api.ts';
import { GraphApi } from '../microsoft/api.ts';
import { readChanges } from '../microsoft/delta.ts';
import { defineEvent, type Occurrence } from '../service.ts';
import { tagOf } from '../watch.ts';
import { drivePath, Item, itemPath, OneDriveFile, showItem } from './items.ts';
import { ItemName, placeFields, requireFolder } from './places.ts';
import { targetOfUpload } from './writing.ts';

/** Graph's changes do not say what changed. So a file is new if the folder did not hold it before. */
interface Cursor {
  drivePath: string;
  folderId: string;
  /** The tags of the folder's files. */
  holds: string[];
  link?: string;
}

/** Of a deleted item, Graph promises only the id. */
const Change = z.object({
  id: z.string(),
  size: z.number().default(0),
  file: z.object({}).nullish(),
  deleted: z.object({}).nullish(),
  parentReference: z.object({ id: z.string().nullish() }).nullish(),
});
type Change = z.infer<typeof Change>;

/** SharePoint shows a file as empty while it is being uploaded. */
const isWhole = ({ file, size }: Change) => Boolean(file) && size > 0;

export const newFile = defineEvent({
  description: phrase(
    'A file was uploaded to the folder, or moved into it.',
    'Eine Datei wurde in den Ordner hochgeladen oder verschoben.',
  ),
  input: z.strictObject({
    folder: ItemName.optional().apply(
      withHint,
      phrase(
        'The path, id or link of the folder that it lies in directly. By default the top one.',
        'Pfad, ID oder Link des Ordners, in dem die Datei unmittelbar liegt. Ohne Angabe der oberste.',
      ),
    ),
    ...placeFields,
  }),
  output: OneDriveFile,
  async begin(input, context): Promise<Cursor> {
    const api = new GraphApi(context);
    const folder = await requireFolder(context, input);
    const latest = { path: `${drivePath(folder)}/root/delta`, query: { token: 'latest' } };
    const { link } = await readChanges(api, Change, undefined, latest);
    const children = { path: `${itemPath(folder)}/children`, query: { $top: 999, $select: 'id,size,file' } };
    const { items, complete } = await api.list(Change, children, Infinity, isWhole);
    if (!complete)
      throw new ToolFault(
        'refused',
        phrase(
          `the files to watch fill more than ${limits.pagesPerList} pages. Watch a smaller folder`,
          `Die zu beobachtenden Dateien füllen mehr als ${limits.pagesPerList} Seiten. Wählen Sie einen kleineren Ordner`,
        ),
      );
    return {
      drivePath: drivePath(folder),
      folderId: folder.id,
      holds: items.map(({ id }) => tagOf(id)),
      link,
    };
  },
  async poll(_input, cursor, context) {
    const api = new GraphApi(context);
    const { items, link, more } = await readChanges(api, Change, cursor.link, {
      path: `${cursor.drivePath}/root/delta`,
    });
    const held = new Set(cursor.holds);
    const events = [];
    for (const change of items) {
      const tag = tagOf(change.id);
      if (change.deleted || change.parentReference?.id !== cursor.folderId) held.delete(tag);
      else if (isWhole(change) && !held.has(tag)) {
        held.add(tag);
        events.push(occurrenceOf(api, cursor.drivePath, change.id));
      }
    }
    return { events, cursor: { ...cursor, holds: [...held], link }, more };
  },
  reopen(_input, locator, context) {
    const [drivePath, id] = z.tuple([z.string(), z.string()]).parse(locator);
    return Promise.resolve(occurrenceOf(new GraphApi(context), drivePath, id));
  },
});

function occurrenceOf(api: GraphApi, drivePath: string, id: string): Occurrence<OneDriveFile> {
  let file: OneDriveFile | undefined;
  return {
    id,
    locator: [drivePath, id],
    async load() {
      const item = await api.find(Item, { path: drivePath + apiPath`/items/${id}` });
      file = item && showItem(item);
      return file;
    },
    isEchoOf(write) {
      const [uploaded, target] = [OneDriveFile.safeParse(write.result).data, targetOfUpload(write)];
      if (write.tool !== 'onedrive.upload') return false;
      return uploaded
        ? uploaded.id === file?.id
        : target?.folder === file?.folder && target?.name === file?.name;
    },
  };
}
