import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { apiPath } from '../http/api.ts';
import { parseMail, type ParsedMail } from '../mail/mime/parse.ts';
import { quoted, Text, Versioned } from '../microsoft/api.ts';
import type { MailboxApi } from '../microsoft/mailbox.ts';

export const MessageId = z
  .string()
  .trim()
  .min(1)
  .max(1000)
  .apply(withHint, phrase('The `id` of a mail.', 'Die `id` einer E-Mail.'));

export const messagePath = (api: MailboxApi, id: string) => api.root + apiPath`/messages/${id}`;

export const Message = z.object({
  id: z.string(),
  conversationId: Text,
  internetMessageId: Text,
  changeKey: z.string(),
  parentFolderId: z.string(),
  receivedDateTime: z.string(),
  isDraft: z.boolean(),
  isRead: z.boolean(),
  categories: z.array(z.string()),
});
export type Message = z.infer<typeof Message>;
export const messageFields = Object.keys(Message.shape).join(',');

export const Recipient = z.object({ emailAddress: z.object({ address: Text }) });

export const refOf = ({ id, conversationId }: Message) => ({ id, threadId: conversationId });

export const listingOf = (message: Message) => ({
  ...refOf(message),
  date: new Date(message.receivedDateTime).toISOString(),
});

export function findMessage(api: MailboxApi, id: string) {
  return api.find(Message.extend(Versioned.shape), {
    path: messagePath(api, id),
    query: { $select: messageFields },
  });
}

/** The mails with this Message-ID, in any folder. */
export async function copiesOf(api: MailboxApi, internetMessageId: string): Promise<Message[]> {
  if (!internetMessageId) return [];
  const query = { $filter: `internetMessageId eq ${quoted(internetMessageId)}`, $select: messageFields };
  return (await api.list(Message, { path: `${api.root}/messages`, query })).items;
}

/** Exchange takes in 35 MB by default, which grow by a third as MIME. */
const mimeBytes = 96 * 1024 * 1024;

export async function findWhole(
  api: MailboxApi,
  id: string,
): Promise<{ message: Message; parsed: ParsedMail | undefined } | undefined> {
  const message = await findMessage(api, id);
  const request = { path: `${messagePath(api, id)}/$value`, maxBytes: mimeBytes };
  const mime = message && (await api.requestIfThere(request));
  return mime && { message, parsed: await parseMail(mime.bytes) };
}

export function noSuchMail(): never {
  throw new ToolFault(
    'refused',
    phrase(
      'this mailbox has no mail with that id. If it is in a shared one, give "mailbox"',
      'In diesem Postfach gibt es keine E-Mail mit dieser ID. Liegt sie in einem freigegebenen Postfach, geben Sie „mailbox“ an',
    ),
  );
}
