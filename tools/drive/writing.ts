import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { contentOf, fileOrText, hasFileOrText, lacksFileOrText } from '../files/file-or-text.ts';
import { GoogleApi, wasGranted } from '../google/api.ts';
import { multipart } from '../google/multipart.ts';
import { parseAnswer, type ApiRequest } from '../http/api.ts';
import {
  alreadyDone,
  writeTool,
  type Effect,
  type ServiceContext,
  type WriteContext,
  type WriteTrace,
} from '../service.ts';
import {
  allDrives,
  DriveId,
  fileFields,
  fileShape,
  filesPath,
  findFile,
  folderType,
  GoogleFile,
  requireFolder,
  showFile,
} from './files.ts';

const name = z.string().trim().min(1).max(255).normalize();
const folder = DriveId.default('root').apply(
  withHint,
  phrase(
    'The id or link of the folder to put it in. By default My Drive.',
    'ID oder Link des Zielordners. Ohne Angabe „Meine Ablage“.',
  ),
);
const uploadPath = `/upload${filesPath}`;
const query = { ...allDrives, fields: fileFields };
/** The most that Drive takes in a single request. */
const multipartBytes = 5_000_000;

const needsFullAccess = phrase(
  'To write into a folder that a person made, connect Drive again with full access: under Tools, or with "stellwerk connect drive --full-access"',
  'Um in einen Ordner zu schreiben, den eine Person angelegt hat, verbinden Sie Drive unter „Werkzeuge“ neu, mit vollem Zugriff',
);

const creating = { result: fileShape, destinations: ['folder'], recovery: 'repeat' as const, lookUp };

const Upload = z
  .strictObject({
    ...fileOrText,
    name: name
      .optional()
      .apply(withHint, phrase('By default that of `file`.', 'Ohne Angabe der Name von `file`.')),
    folder,
  })
  .refine(hasFileOrText, saying(lacksFileOrText));

export const upload = writeTool({
  ...creating,
  description: phrase(
    'Saves a new file. One of the same name stays as it is.',
    'Speichert eine neue Datei. Eine gleichnamige bleibt, wie sie ist.',
  ),
  input: Upload,
  timeoutSeconds: 180,
  async prepare(input, context) {
    const content = await contentOf(input, context);
    return createOnce(input.folder, context, async (api, id) => {
      const metadata = { id, name: content.name, mimeType: content.type, parents: [input.folder] };
      if (content.bytes.length > multipartBytes)
        return { method: 'PUT', path: await openSession(api, metadata), body: content };
      const body = multipart(metadata, content);
      return { method: 'POST', path: uploadPath, query: { ...query, uploadType: 'multipart' }, body };
    });
  },
});

export const createFolder = writeTool({
  ...creating,
  description: phrase(
    'Creates a folder, even if one of that name exists. `drive.search` finds existing ones.',
    'Legt einen Ordner an, auch wenn es schon einen gleichnamigen gibt. `drive.search` findet vorhandene.',
  ),
  input: z.strictObject({ name, folder }),
  prepare: (input, context) =>
    createOnce(input.folder, context, (_api, id) => {
      const json = { id, name: input.name, mimeType: folderType, parents: [input.folder] };
      return { method: 'POST', path: filesPath, query, json };
    }),
});

/** No file exists until the content is sent to the path that this gives. */
async function openSession(api: GoogleApi, json: object): Promise<string> {
  const request = { method: 'POST', path: uploadPath, query: { ...query, uploadType: 'resumable' }, json };
  const { location = '' } = (await api.request(request)).headers;
  if (!URL.canParse(location))
    throw new ToolFault(
      'error',
      phrase('Drive gave no address for the upload', 'Drive hat keine Adresse zum Hochladen genannt'),
    );
  return uploadPath + new URL(location).search;
}

/** Drive takes an id once only. It is stored before the first attempt, so every attempt has the same. */
async function createOnce(
  folder: string,
  context: WriteContext,
  requestFor: (api: GoogleApi, id: string) => ApiRequest | Promise<ApiRequest>,
): Promise<Effect> {
  const api = new GoogleApi(context, wasGranted(context.account, 'drive') ? undefined : needsFullAccess);
  const id = await context.remember('fileId', async () => {
    const Generated = z.object({ ids: z.tuple([z.string()]) });
    return (await api.fetch(Generated, { path: `${filesPath}/generateIds`, query: { count: 1 } })).ids[0];
  });
  const made = context.isRepeat && (await findFile(api, id));
  if (made) return alreadyDone(showFile(made));
  // Drive would take a folder that lies in the trash, and delete the file with it.
  if (folder !== 'root') await requireFolder(api, folder);
  return api.effect({ ...(await requestFor(api, id)), accept: [409] }, (answer) => {
    if (answer.status === 409)
      throw new ToolFault(
        'error',
        phrase('Drive already has a file with its id', 'In Drive gibt es schon eine Datei mit dieser ID'),
      );
    return showFile(parseAnswer(GoogleFile, answer));
  });
}

async function lookUp(_input: unknown, context: ServiceContext & WriteTrace) {
  const { fileId } = context.memory;
  const made = typeof fileId === 'string' ? await findFile(new GoogleApi(context), fileId) : undefined;
  return made && showFile(made);
}
