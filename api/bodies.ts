import busboy from 'busboy';
import type { Request, Response } from 'express';
import { currentWorkspace } from '../capacity/memory.ts';
import { invalid, Refusal } from '../domain/errors.ts';
import type { Upload } from '../domain/files.ts';
import { requireRoomForNewWork } from '../domain/storage.ts';
import { decodeText } from '../schemas/encodings.ts';
import { JsonTooLarge, parseForeignJson, stringifyJson, type Json } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import { de, en, phrase, phraseOf, type Phrase } from '../schemas/phrase.ts';
import { fileTypesIn, partHeaders } from './multipart.ts';
import { receiveBody, tooLarge } from './receiving.ts';

/** Takes any content type, since `curl -d` declares a form. */
async function readText(request: Request, limit: number, remedy: Phrase): Promise<string> {
  const { bytes } = await receiveBody(request, limit, () =>
    tooLarge(phrase('The body', 'Der Inhalt der Anfrage'), limit, remedy),
  );
  const text = decodeText(bytes);
  if (text !== undefined) return text;
  throw new Refusal(
    'malformed',
    phrase(
      'The body is not UTF-8 text. Save it as UTF-8 and send it again.',
      'Der Inhalt ist kein UTF-8-Text. Speichern Sie ihn als UTF-8, und senden Sie ihn erneut.',
    ),
  );
}

export async function readDefinitionText(request: Request): Promise<string> {
  const text = await readText(
    request,
    limits.definitionBytes,
    phrase('Split the definition.', 'Teilen Sie die Definition auf.'),
  );
  await requireRoomForNewWork(currentWorkspace(), text.length);
  return text;
}

export async function readJson(request: Request): Promise<Json> {
  const text = await readText(
    request,
    limits.requestBytes,
    phrase('Upload large content with POST /files.', 'Laden Sie große Inhalte als Datei hoch.'),
  );
  return text.trim() ? parseBody(text) : {};
}

export function parseBody(text: string): Json {
  try {
    return parseForeignJson(text, limits.containersPerBody);
  } catch (error) {
    const cause = phraseOf(error);
    if (error instanceof JsonTooLarge)
      throw new Refusal(
        'too_large',
        phrase(`${en(cause)}. Send less at once.`, `${de(cause)}. Senden Sie weniger auf einmal.`),
      );
    throw new Refusal(
      'malformed',
      phrase(
        `The body is not valid JSON: ${en(cause)}.`,
        `Der Inhalt der Anfrage ist kein gültiges JSON: ${de(cause)}.`,
      ),
    );
  }
}

/** What a page's form sends. */
export async function readForm(request: Request): Promise<Record<string, string>> {
  const text = await readText(
    request,
    limits.requestBytes,
    phrase('Send less text.', 'Senden Sie weniger Text.'),
  );
  if (text.split('&', limits.partsPerBody + 1).length > limits.partsPerBody)
    throw new Refusal(
      'too_large',
      phrase(
        `The request has more than ${limits.partsPerBody} fields.`,
        `Die Anfrage hat mehr als ${limits.partsPerBody.toLocaleString('de')} Felder.`,
      ),
    );
  return Object.fromEntries(
    [...new URLSearchParams(text)].map(([name, value]) => [name, value.replaceAll('\r\n', '\n')]),
  );
}

/** Room for the boundaries and headers around a file. */
const envelopeBytes = 64 * 1024;

export async function readUpload(request: Request): Promise<Upload> {
  const how = phrase(
    'Send multipart/form-data with one file in a part named "file"',
    'Senden Sie multipart/form-data mit genau einer Datei in einem Teil namens „file“',
  );
  const required = phrase(`is required. ${en(how)}`, `fehlt. ${de(how)}`);
  if (!request.is('multipart/form-data')) throw invalid([{ path: 'file', message: required }]);
  const fileTooLarge = () =>
    tooLarge(
      phrase('The file', 'Die Datei'),
      limits.fileBytes,
      phrase('Split it or make it smaller.', 'Teilen oder verkleinern Sie sie.'),
    );
  const { bytes } = await receiveBody(request, limits.fileBytes + envelopeBytes, fileTooLarge);
  return new Promise((resolve, reject) => {
    const refuseAsBroken = () =>
      reject(
        new Refusal(
          'malformed',
          phrase(
            `The upload is incomplete or malformed. ${en(how)}.`,
            `Die Datei kam unvollständig oder fehlerhaft an. ${de(how)}.`,
          ),
        ),
      );
    const uploads: (Omit<Upload, 'bytes'> & { chunks: Buffer[] })[] = [];
    let parser: busboy.Busboy;
    try {
      // busboy reports a file of exactly its limit as too large.
      const bounds = { files: 1, fileSize: limits.fileBytes + 1, fields: 0, parts: limits.partsPerBody };
      parser = busboy({ headers: request.headers, defParamCharset: 'utf8', limits: bounds });
    } catch {
      refuseAsBroken();
      return;
    }
    const types = fileTypesIn(partHeaders(bytes, request.get('Content-Type') ?? ''));
    parser.on('file', (part, content, { filename, mimeType }) => {
      const chunks: Buffer[] = [];
      if (part === 'file')
        uploads.push({ name: filename || '', declaredType: types.shift() ?? mimeType, chunks });
      content.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', refuseAsBroken);
      content.on('limit', () => reject(fileTooLarge()));
    });
    parser.on('filesLimit', () =>
      reject(
        invalid([
          {
            path: 'file',
            message: phrase(`comes more than once. ${en(how)}`, `kommt mehrfach vor. ${de(how)}`),
          },
        ]),
      ),
    );
    parser.on('error', refuseAsBroken).on('finish', () => {
      const [upload] = uploads;
      if (upload) resolve({ ...upload, bytes: Buffer.concat(upload.chunks) });
      else reject(invalid([{ path: 'file', message: required }]));
    });
    parser.end(bytes);
  });
}

export function sendJson(response: Response, body: unknown, type = 'application/json'): void {
  response.type(type).send(stringifyJson(body));
}
