import { extname } from 'node:path';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { fileShape } from '../drive/files.ts';
import { ToolFault } from '../faults.ts';
import { contentOf, fileOrText, hasFileOrText, lacksFileOrText } from '../files/file-or-text.ts';
import { parseAnswer } from '../http/api.ts';
import { GraphApi } from '../microsoft/api.ts';
import { alreadyDone, writeTool, type ReadContext, type WriteTrace } from '../service.ts';
import { childPath, drivePath, findChild, Item, itemPath, showItem } from './items.ts';
import { ItemName, placeFields, requireFolder } from './places.ts';
import { download } from './reading.ts';
import { isSameContent } from './same-content.ts';

const name = z.string().trim().min(1).max(255).normalize();
const where = {
  folder: ItemName.optional().apply(
    withHint,
    phrase(
      'The path, id or link of the folder to put it in. By default the top one.',
      'Pfad, ID oder Link des Zielordners. Ohne Angabe der oberste.',
    ),
  ),
  ...placeFields,
};
const creating = { destinations: Object.keys(where), recovery: 'repeat' as const };

/** Without it, Graph overwrites a file of the same name. */
const neverReplacing = { '@microsoft.graph.conflictBehavior': 'fail' };

/** Names are made from subjects and invoice numbers, which often have what SharePoint forbids. */
const allowedName = (name: string) =>
  name
    .normalize()
    .replace(/["*:<>?/\\|\p{Cc}]/gu, '_')
    .replace(/[. ]+$/, '') || '_';

const Upload = z
  .strictObject({
    ...fileOrText,
    name: name
      .optional()
      .apply(withHint, phrase('By default that of `file`.', 'Ohne Angabe der Name von `file`.')),
    ...where,
  })
  .refine(hasFileOrText, saying(lacksFileOrText));
type Upload = z.output<typeof Upload>;

/** Where an upload goes. The name was free when it was chosen. */
const Target = z.object({ folder: z.string(), name: z.string() });

export const targetOfUpload = ({ memory }: WriteTrace) => Target.safeParse(memory.target).data;

export const upload = writeTool({
  ...creating,
  description: phrase(
    'Saves a new file. One of the same name stays as it is, and the new one gets a suffix.',
    'Speichert eine neue Datei. Eine gleichnamige bleibt, wie sie ist, und die neue erhält einen Namenszusatz.',
  ),
  input: Upload,
  result: fileShape,
  timeoutSeconds: 180,
  async prepare(input, context) {
    const api = new GraphApi(context);
    const { type, bytes, ...content } = await contentOf(input, context);
    const folder = await requireFolder(context, input);
    const target = await context.remember(
      'target',
      async () => ({
        folder: showItem(folder).id,
        name: await freeName(api, folder, content.name, context.idempotencyKey),
      }),
      // A repeat keeps the name, under which Graph takes only one of two attempts.
      () => Promise.resolve(!context.isRepeat),
    );
    if (context.isRepeat) {
      const made = await findUploaded(input, { ...context, memory: { target } });
      if (made) return alreadyDone(made);
      await refuseIfInDoubt(api, { folder, target, size: bytes.length }, context.sentAt);
    }
    const path = `${childPath(folder, target.name)}:/content`;
    const request = { method: 'PUT', path, query: neverReplacing, body: { type, bytes } };
    return api.effect(request, (answer) => showItem(parseAnswer(Item, answer)));
  },
  lookUp: findUploaded,
});

async function freeName(api: GraphApi, folder: Item, wanted: string, writeKey: string): Promise<string> {
  const name = allowedName(wanted);
  if (!(await findChild(api, folder, name))) return name;
  const ending = extname(name);
  return `${name.slice(0, name.length - ending.length).slice(0, 230)} (${writeKey.slice(0, 8)})${ending}`;
}

/** Someone else may have taken the name meanwhile, so the file counts only with this content or this write's suffix. */
async function findUploaded(input: Upload, context: ReadContext & WriteTrace) {
  const target = targetOfUpload(context);
  if (!target) return undefined;
  const folder = await requireFolder(context, { folder: target.folder });
  const item = await findChild(new GraphApi(context), folder, target.name);
  if (!item || item.size > limits.fileBytes) return undefined;
  const { bytes } = await contentOf(input, context);
  // SharePoint shows a file as empty while it is being uploaded.
  if (item.size === 0 && bytes.length > 0) return undefined;
  const isOurs =
    target.name.includes(`(${context.idempotencyKey.slice(0, 8)})`) ||
    (item.file && isSameContent(bytes, await download(context, item)));
  return isOurs ? showItem(item) : undefined;
}

/** Allows for Microsoft's clock, and for times in whole seconds. */
const clockMarginMs = 60_000;

const Changed = Item.pick({ size: true, createdDateTime: true }).extend({
  name: z.string().optional(),
  parentReference: z.object({ id: z.string().nullish() }).optional(),
});

/** Refuses to upload again if a file may be the first attempt's: changed by SharePoint, or moved or renamed since. */
async function refuseIfInDoubt(
  api: GraphApi,
  { folder, target, size }: { folder: Item; target: z.infer<typeof Target>; size: number },
  sentAt: Date,
): Promise<void> {
  if (target.folder !== showItem(folder).id)
    throw new ToolFault(
      'refused',
      phrase('its folder has been replaced since', 'Der Ordner wurde inzwischen ersetzt'),
    );
  const since = new Date(sentAt.getTime() - clockMarginMs);
  const mayBeOurs = (item: z.infer<typeof Changed>) => {
    const signs = [item.name === target.name, item.parentReference?.id === folder.id, item.size === size];
    return Date.parse(item.createdDateTime) >= since.getTime() && signs.filter(Boolean).length >= 2;
  };
  const token = since.toISOString().replace(/\.\d+/, '');
  const request = { path: `${drivePath(folder)}/root/delta`, query: { token } };
  const {
    items: [similar],
    complete,
  } = await api.list(Changed, request, 1, mayBeOurs);
  const name = similar?.name ?? (await findChild(api, folder, target.name))?.name;
  if (name)
    throw new ToolFault(
      'refused',
      phrase(
        `the new file "${name}" may or may not be this one`,
        `Ob die neue Datei „${name}“ die hochgeladene ist, lässt sich nicht feststellen`,
      ),
    );
  if (!complete)
    throw new ToolFault(
      'refused',
      phrase(
        'the library has changed too much since to look for the file',
        'Die Bibliothek hat sich inzwischen zu stark geändert, um die Datei zu suchen',
      ),
    );
}

export const createFolder = writeTool({
  ...creating,
  description: phrase(
    'Creates a folder, or gives the one of that name that exists.',
    'Legt einen Ordner an oder liefert den gleichnamigen, den es schon gibt.',
  ),
  input: z.strictObject({ name, ...where }),
  result: `${fileShape} and \`created\``,
  async prepare(input, context) {
    const api = new GraphApi(context);
    const [parent, name] = [await requireFolder(context, input), allowedName(input.name)];
    const found = await findChild(api, parent, name);
    if (found && !found.folder)
      throw new ToolFault(
        'refused',
        phrase(`there is a file named "${name}" already`, `Es gibt schon eine Datei namens „${name}“`),
      );
    if (found) return alreadyDone({ ...showItem(found), created: context.isRepeat });
    // If another run is quicker, Graph's 409 counts as busy, and the next attempt finds the folder.
    const request = {
      method: 'POST',
      path: `${itemPath(parent)}/children`,
      json: { name, folder: {}, ...neverReplacing },
    };
    return api.effect(request, (answer) => ({ ...showItem(parseAnswer(Item, answer)), created: true }));
  },
});
