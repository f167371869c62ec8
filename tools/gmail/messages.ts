import { decodeWords } from 'postal-mime';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { GoogleApi } from '../google/api.ts';
import { apiPath } from '../http/api.ts';
import { receivedMail, showMail, type ReceivedMail } from '../mail/mime/show.ts';
import type { SaveFile } from '../service.ts';
import { parseMail, type ParsedMail } from '../mail/mime/parse.ts';

export const mailbox = '/gmail/v1/users/me';
export const messagePath = (id: string) => mailbox + apiPath`/messages/${id}`;

export const MessageId = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .apply(withHint, phrase('The `id` of a mail.', 'Die `id` einer E-Mail.'));
export const MessageRef = z.object({ id: z.string(), threadId: z.string() });
export type MessageRef = z.infer<typeof MessageRef>;

export const Message = MessageRef.extend({
  labelIds: z.array(z.string()).default([]),
  internalDate: z.coerce.number(),
  snippet: z.string().default(''),
  payload: z
    .object({ headers: z.array(z.object({ name: z.string(), value: z.string().default('') })).default([]) })
    .optional(),
});
type Message = z.infer<typeof Message>;

export const MessageList = z.object({
  messages: z.array(MessageRef).default([]),
  nextPageToken: z.string().optional(),
});

export const Mail = receivedMail({
  id: 'For `gmail.reply` and `gmail.label`.',
  date: 'When Google accepted it, in UTC.',
});
export type Mail = ReceivedMail;

/** Gmail takes in 50 MB, which grow by a third in its answer. */
const rawAnswerBytes = 96 * 1024 * 1024;

export function headerOf({ payload }: Message, name: string): string {
  const header = payload?.headers.find((header) => header.name.toLowerCase() === name.toLowerCase());
  return decodeWords(header?.value ?? '');
}

export function findHeaders(api: GoogleApi, id: string, metadataHeaders: string[]) {
  return api.find(Message, { path: messagePath(id), query: { format: 'metadata', metadataHeaders } });
}

export type WholeMessage = Message & { parsed: ParsedMail | undefined };

export async function findWhole(api: GoogleApi, id: string): Promise<WholeMessage | undefined> {
  const request = { path: messagePath(id), query: { format: 'raw' }, maxBytes: rawAnswerBytes };
  const found = await api.find(Message.extend({ raw: z.string() }), request);
  if (!found) return undefined;
  const { raw, ...message } = found;
  return { ...message, parsed: await parseMail(Buffer.from(raw, 'base64url')) };
}

export function noSuchMail(): never {
  throw new ToolFault(
    'refused',
    phrase('this mailbox has no mail with that id', 'In diesem Postfach gibt es keine E-Mail mit dieser ID'),
  );
}

export function mailOf(
  { id, threadId, internalDate, parsed }: WholeMessage,
  saveFile: SaveFile,
): Promise<Mail> {
  return showMail({ id, threadId, date: new Date(internalDate).toISOString() }, parsed, saveFile);
}
