import path from 'node:path';
import { route, type Api } from '../../client/api.ts';
import { FileRef } from '../../schemas/definitions/fields.ts';
import { DocumentSummary } from '../../schemas/knowledge/documents.ts';
import { limits } from '../../schemas/limits.ts';
import { readBytes } from '../local-files.ts';

/** The server keeps the file's text, so the upload is deleted again. */
export async function putDocumentFile(
  api: Api,
  key: string,
  file: string,
  rest: object,
): Promise<DocumentSummary> {
  const address = route`/documents/${key}`;
  const body = new FormData();
  body.append(
    'file',
    new Blob([new Uint8Array(await readBytes(file, limits.fileBytes))]),
    path.basename(file),
  );
  const { id } = await api.call('POST', '/files', FileRef, { body });
  try {
    return await api.call('PUT', address, DocumentSummary, { body: { ...rest, file: id } });
  } finally {
    await api.send('DELETE', route`/files/${id}`);
  }
}
