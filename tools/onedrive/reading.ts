import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { fileShape } from '../drive/files.ts';
import { reword, ToolFault, withRemedy } from '../faults.ts';
import { readFetchedFile } from '../files/fetched-file.ts';
import { faultOfStatus } from '../http/answers.ts';
import { apiPath } from '../http/api.ts';
import { fold, GraphApi, quoted } from '../microsoft/api.ts';
import { targetOf } from '../microsoft/connect.ts';
import { listLimit } from '../paging.ts';
import { readTool, type ServiceContext } from '../service.ts';
import { drivePath, Item, itemPath, showItem } from './items.ts';
import { ItemName, placeFields, requireFolder, requireItem } from './places.ts';

const Words = z.string().trim().min(1).max(1000).normalize();

export const search = readTool({
  description: phrase(
    'Finds files and folders of one OneDrive or library that fit all that is given.',
    'Findet in einem OneDrive oder einer Bibliothek die Dateien und Ordner, auf die alle Angaben passen.',
  ),
  input: z.strictObject({
    name: Words.optional().apply(
      withHint,
      phrase('The name, or the beginning of a word in it.', 'Der Name oder der Anfang eines Worts darin.'),
    ),
    text: Words.optional().apply(withHint, phrase('Words in the content.', 'Wörter im Inhalt.')),
    folder: ItemName.optional().apply(
      withHint,
      phrase(
        'The path, id or link of the folder that it lies in directly.',
        'Pfad, ID oder Link des Ordners, in dem es unmittelbar liegt.',
      ),
    ),
    ...placeFields,
    only: z.enum(['files', 'folders']).optional(),
    limit: listLimit(50),
  }),
  result: `{ items: [${fileShape}], complete }`,
  async read({ name = '', text, only, limit, ...place }, context) {
    const folder = await requireFolder(context, place);
    // Microsoft's index lags behind, so a folder is listed wherever that is enough.
    const words = text ?? (place.folder ? '' : name);
    const query = apiPath`/search(q=${quoted(words.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' '))})`;
    const fits = (item: Item) =>
      fold(item.name).includes(fold(name)) &&
      (!only || (only === 'folders') === Boolean(item.folder)) &&
      (!place.folder || item.parentReference.id === folder.id);
    const within = place.folder ? itemPath(folder) : `${drivePath(folder)}/root`;
    const request = { path: words ? within + query : `${itemPath(folder)}/children`, query: { $top: 200 } };
    const { items, complete } = await new GraphApi(context)
      .list(Item, request, limit, fits)
      .catch((fault: unknown) => {
        // Microsoft answers an app that has only Sites.Selected with 403 or with 500.
        const isDenied = fault instanceof ToolFault && ['refused', 'error'].includes(fault.kind);
        if (isDenied && words && targetOf(context, 'site'))
          reword(
            fault,
            withRemedy(
              fault.phrase,
              phrase(
                'An app can search only with Sites.Read.All. Without it, give "folder" and no "text"',
                'Eine App kann nur mit Sites.Read.All suchen. Geben Sie andernfalls „folder“ an, ohne „text“',
              ),
            ),
          );
        throw fault;
      });
    return { items: items.map(showItem), complete };
  },
});

export const read = readTool({
  description: phrase(
    'Gives the text of a file, and makes it a file of the run.',
    'Liefert den Text einer Datei und macht sie zu einer Datei des Laufs.',
  ),
  input: z.strictObject({
    id: ItemName.apply(
      withHint,
      phrase('The id, link or path of a file.', 'ID, Link oder Pfad einer Datei.'),
    ),
    ...placeFields,
  }),
  result: `${fileShape} and \`file\`, with \`text\` or else the reason \`unreadable\``,
  timeoutSeconds: 180,
  async read({ id, ...place }, context) {
    const item = await requireItem(context, id, place);
    const shown = showItem(item);
    const content = { name: item.name, type: shown.type, bytes: await download(context, item) };
    return { ...shown, ...(await readFetchedFile(content, context.saveFile)) };
  },
});

/** From a short-lived address on another host, which gets no token. */
export async function download({ http, baseUrl, timeoutMs }: ServiceContext, item: Item): Promise<Buffer> {
  const { name, size, '@microsoft.graph.downloadUrl': address } = item;
  const maxBytes = limits.fileBytes;
  if (!address)
    throw new ToolFault(
      'refused',
      phrase(
        `"${name}" is no file that can be downloaded`,
        `„${name}“ ist keine Datei, die sich herunterladen lässt`,
      ),
    );
  if (size > maxBytes)
    throw new ToolFault(
      'refused',
      phrase(
        `"${name}" is larger than the limit of ${describeBytes(maxBytes)}`,
        `„${name}“ ist größer als die erlaubten ${describeBytes(maxBytes)}`,
      ),
    );
  const response = await http.after(new URL(baseUrl)).fetcher({ timeoutMs, maxBytes })(address);
  const bytes = Buffer.from(await response.arrayBuffer());
  if (response.ok) return bytes;
  throw faultOfStatus({ status: response.status, headers: Object.fromEntries(response.headers) }, '');
}
