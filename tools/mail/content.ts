import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import type { ImapFlow, MessageStructureObject as Part } from 'imapflow';
import { extension } from 'mime-types';
import type { z } from 'zod';
import { costOfFile } from '../../capacity/cost.ts';
import { reserveMemory } from '../../capacity/memory.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { en } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { withUnixLineEnds } from '../files/reading/formats/text.ts';
import { contentTypeOf } from '../files/reading/media-type.ts';
import { readDocument } from '../files/reading/read.ts';
import type { SaveFile } from '../service.ts';
import { mailBody } from './body.ts';
import { MailSummary, summaryOf, type Located } from './summary.ts';

export const Mail = MailSummary.extend(mailBody);
export type Mail = z.infer<typeof Mail>;

const textPartsPerMail = 20;
/** Outranks the encoding that a `meta` tag names, which no longer holds once the library has decoded the part. */
const utf8Mark = Buffer.from('\uFEFF');

/** A part that cannot be had. It costs the mail that part, and never holds up the mails behind it. */
class Omission extends Error {}

/** The server takes the mail apart, so that only HTML is parsed here, and that in a process of its own. */
export async function readMail(client: ImapFlow, mail: Located, saveFile: SaveFile): Promise<Mail> {
  const { uid, bodyStructure: root = { type: 'text/plain' } } = mail.message;
  const omitted: Mail['omitted'] = [];
  const noting = (name: string) => (error: unknown) => {
    if (!(error instanceof Omission)) throw error;
    omitted.push({ name, reason: error.message });
    return null;
  };

  let bytesLeft = limits.mailBytes;
  async function download(part: Part, decodeText: boolean): Promise<Buffer> {
    const maxBytes = Math.min(limits.fileBytes, bytesLeft);
    const options = { uid: true, maxBytes: maxBytes + 1, chunkSize: 1024 * 1024, decodeText };
    await reserveMemory(costOfFile(Math.min(part.size ?? maxBytes, maxBytes)));
    const { content } = await client.download(uid, part.part ?? '1', options);
    const bytes = content ? await buffer(content) : Buffer.alloc(0);
    if (bytes.length <= maxBytes) {
      bytesLeft -= bytes.length;
      return bytes;
    }
    const [each, all] = [limits.fileBytes, limits.mailBytes].map(describeBytes);
    throw new Omission(`It passes the limit of ${each} for a part or ${all} for a mail.`);
  }

  async function readText(parts: Part[]): Promise<string> {
    if (parts.length > textPartsPerMail) throw new Omission(`It has more than ${textPartsPerMail} parts.`);
    const texts: string[] = [];
    for (const part of parts) texts.push(await textOf(part, await download(part, true)));
    const text = texts.filter(Boolean).join('\n\n');
    if (text.length <= limits.documentCharacters) return text;
    throw new Omission(`It is longer than ${limits.documentCharacters.toLocaleString('en-US')} characters.`);
  }

  async function save(part: Part): Promise<FileRef> {
    const bytes = await download(part, false);
    if (bytes.length === 0) throw new Omission('It is empty.');
    const type = contentTypeOf({ type: part.type, encoding: part.parameters?.charset });
    return saveFile({ name: nameOf(part), type, bytes }).catch((error: unknown) => {
      throw error instanceof ToolFault && error.kind === 'refused' ? new Omission(error.message) : error;
    });
  }

  // HTML first: it is what the recipient saw, and the plain part is often just a pointer to it.
  const [rich, plain] = [textParts(root, 'text/html'), textParts(root, 'text/plain')];
  const readOther = async () => (plain.some((part) => !rich.includes(part)) ? readText(plain) : '');
  const text = await readText(rich)
    .then(
      (found) => found || readOther(),
      async (error: unknown) => {
        const other = error instanceof Omission && (await readOther());
        if (!other) throw error;
        return other;
      },
    )
    .catch(noting('the text'));
  if (text?.includes('\uFFFD')) {
    omitted.push({ name: 'characters of the text', reason: 'They do not fit its stated encoding.' });
  }

  const others = leaves(root).filter((part) => !isText(part));
  const files = [...others.filter((part) => !isPicture(part)), ...others.filter(isPicture)];
  const attachments: FileRef[] = [];
  const pictures: FileRef[] = [];
  for (const part of files.slice(0, limits.attachmentsPerMail)) {
    const file = await save(part).catch(noting(nameOf(part)));
    if (file) (isPicture(part) ? pictures : attachments).push(file);
  }
  if (files.length > limits.attachmentsPerMail) {
    const name = `${files.length - limits.attachmentsPerMail} more files`;
    omitted.push({ name, reason: `The limit is ${limits.attachmentsPerMail} for a mail.` });
  }
  // A server shows a mail whose boundaries are wrong as one of empty parts.
  if (text === '' && isMultipart(root) && leaves(root).every(({ size }) => !size)) {
    omitted.push({ name: 'the text', reason: 'Its parts are empty or damaged.' });
  }
  return { ...summaryOf(mail), text, attachments, pictures, omitted };
}

async function textOf({ type }: Part, bytes: Buffer): Promise<string> {
  // Mail programs say Latin-1 and mean Windows-1252, as pages do. The library takes them at their word.
  const text = withUnixLineEnds(bytes.toString())
    .replace(/[\x80-\x9f]+/g, (run) => legacyHookDecode(Buffer.from(run, 'latin1'), 'windows-1252'))
    .trim()
    .normalize();
  if (type === 'text/plain' || text === '') return text;
  const reading = await readDocument({
    name: 'mail.html',
    type,
    bytes: Buffer.concat([utf8Mark, Buffer.from(text)]),
  });
  if (reading.kind === 'text') return reading.text.trim();
  throw new Omission(reading.kind === 'image' ? 'It is a picture.' : en(reading.reason));
}

const isMultipart = ({ type }: Part) => type.startsWith('multipart/');
const givenName = (part: Part) => part.dispositionParameters?.filename ?? part.parameters?.name;
const isText = (part: Part) =>
  /^text\/(plain|html)$/.test(part.type) && part.disposition !== 'attachment' && !givenName(part);
const isPicture = ({ type, id, disposition }: Part) =>
  type.startsWith('image/') && id !== undefined && disposition !== 'attachment';

function nameOf(part: Part): string {
  return givenName(part)?.trim() || `attachment.${extension(part.type) || 'bin'}`;
}

/** A mail that is attached to this one stays one file. */
function leaves(part: Part): Part[] {
  return isMultipart(part) ? (part.childNodes ?? []).flatMap(leaves) : [part];
}

function textParts(part: Part, preferredType: string): Part[] {
  if (!isMultipart(part)) return isText(part) ? [part] : [];
  const children = (part.childNodes ?? []).map((child) => textParts(child, preferredType));
  if (part.type !== 'multipart/alternative') return children.flat();
  return children.find((parts) => parts.some(({ type }) => type === preferredType)) ?? children.flat();
}
