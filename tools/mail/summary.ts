import { createHash } from 'node:crypto';
import type {
  FetchMessageObject,
  ImapFlow,
  MailboxObject,
  MessageAddressObject,
  SearchObject,
} from 'imapflow';
import { addressParser } from 'postal-mime';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { customIssue } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { isAutomatic } from './automatic.ts';
import { confirmed } from './imap.ts';

/** A mail as the server describes it, without its content. */
export interface Located {
  folder: MailboxObject;
  message: FetchMessageObject;
  /** Unlike its number, this stays the same when the mail is moved or its folder is rebuilt. */
  fingerprint: string;
}

const idPattern = /^(\P{Cc}+)\/(\d{1,20})\/([1-9]\d{0,9})$/u;

export const MailId = z
  .string()
  .trim()
  .max(600)
  .apply(
    withHint,
    phrase(
      'The id of a mail, as a search or an event gave it.',
      'Die ID einer E-Mail aus einer Suche oder einem Ereignis.',
    ),
  )
  .transform((id, context) => {
    const [, path, validity = '', uid] = idPattern.exec(id) ?? [];
    if (path) return { path, validity, uid: Number(uid) };
    context.addIssue(
      customIssue(
        phrase(
          'is no id of a mail. Take it from mail.search or from the event',
          'ist keine ID einer E-Mail. Nehmen Sie sie aus mail.search oder aus dem Ereignis',
        ),
      ),
    );
    return z.NEVER;
  });
export type MailId = z.output<typeof MailId>;

export function idOf(folder: { path: string; uidValidity: bigint }, uid: number): string {
  return [folder.path, folder.uidValidity, uid].join('/');
}

export const MailSummary = z.object({
  id: z.string().describe('For the tools. It changes when the mail is moved.'),
  folder: z.string(),
  messageId: z.string().nullable(),
  from: z.string().nullable().describe('The address that the mail claims. Anyone can forge it.'),
  fromName: z.string(),
  replyTo: z.string().nullable().describe('Where the sender wants an answer.'),
  to: z.array(z.string()),
  cc: z.array(z.string()),
  subject: z.string(),
  date: z.string().nullable().describe('When the server received it.'),
  unread: z.boolean(),
  flagged: z.boolean(),
  automatic: z
    .boolean()
    .describe('A program sent it, such as an absence note, a bounce or mail from a list.'),
});

/** The numbers of the open folder's matching mails, ascending. */
export async function searchUids(client: ImapFlow, query: SearchObject): Promise<number[]> {
  return confirmed(client, await client.search(query, { uid: true }), phrase('search', 'zu suchen'));
}

export async function uidsFrom(client: ImapFlow, first: number, query: SearchObject = {}): Promise<number[]> {
  // "n:*" always includes the last mail, even if its number is below n.
  return (await searchUids(client, { ...query, uid: `${first}:*` })).filter((uid) => uid >= first);
}

/** No mail that comes later to the open folder has a lower number. Not every server tells its UIDNEXT. */
export async function nextUidOf(client: ImapFlow, { exists }: MailboxObject): Promise<number> {
  return Math.max(0, ...(exists === 0 ? [] : await searchUids(client, { uid: '*' }))) + 1;
}

/** In the order of their numbers. A mail that has gone meanwhile is left out. */
export async function describeMails(
  client: ImapFlow,
  folder: MailboxObject,
  uids: number[],
  { withSource = false } = {},
): Promise<Located[]> {
  if (uids.length === 0) return [];
  const parts = {
    envelope: true,
    flags: true,
    internalDate: true,
    size: true,
    headers: true,
    bodyStructure: true,
    source: withSource && { maxLength: 1024 * 1024 },
  };
  return (await client.fetchAll(uids, parts, { uid: true }))
    .filter(({ uid, envelope }) => envelope && uids.includes(uid))
    .sort((a, b) => a.uid - b.uid)
    .map((message) => {
      const hash = createHash('sha256')
        .update(message.headers ?? '')
        .update(String(message.size));
      return { folder, message, fingerprint: hash.digest('hex').slice(0, 32) };
    });
}

/** Opens the mail's folder. After a folder was rebuilt, the same number may be another mail's. */
export async function findMail(
  client: ImapFlow,
  id: MailId,
  readOnly: boolean,
): Promise<Located | undefined> {
  const folder = await client.mailboxOpen(id.path, { readOnly });
  if (String(folder.uidValidity) !== id.validity) return undefined;
  return (await describeMails(client, folder, [id.uid]))[0];
}

export function gone({ path }: MailId): never {
  throw new ToolFault(
    'refused',
    phrase(
      `the mail is no longer in "${path}" under this id. Search for it again`,
      `Die E-Mail liegt nicht mehr unter dieser ID in „${path}“. Suchen Sie sie erneut`,
    ),
  );
}

function headersOf({ headers }: FetchMessageObject, name: string): string[] {
  const unfolded = (headers?.toString() ?? '').replace(/\r?\n[ \t]+/g, ' ');
  return [...unfolded.matchAll(new RegExp(`^${name}:(.*)`, 'gim'))].map(([, value = '']) => value.trim());
}

export function headerOf(message: FetchMessageObject, name: string): string | undefined {
  return headersOf(message, name)[0];
}

export function summaryOf(mail: Located): z.infer<typeof MailSummary> {
  const { envelope = {}, flags, internalDate } = mail.message;
  // Servers split `Miller, Ann <a@example.com>` at its comma, and make up an address for the first half.
  const listOf = (header: string, fromServer: MessageAddressObject[] = []) =>
    fromServer.length > 1
      ? addressParser(headersOf(mail.message, header).join(', '), { flatten: true })
      : fromServer;
  const addresses = (header: string, fromServer?: MessageAddressObject[]) =>
    listOf(header, fromServer).flatMap(({ address }) => (address ? [address] : []));
  const [from = null] = addresses('from', envelope.from);
  return {
    id: idOf(mail.folder, mail.message.uid),
    folder: mail.folder.path,
    messageId: envelope.messageId ?? null,
    from,
    fromName: listOf('from', envelope.from)[0]?.name ?? '',
    replyTo: addresses('reply-to', envelope.replyTo)[0] ?? from,
    to: addresses('to', envelope.to),
    cc: addresses('cc', envelope.cc),
    subject: envelope.subject?.normalize() ?? '',
    date: internalDate instanceof Date ? internalDate.toISOString() : null,
    unread: !flags?.has('\\Seen'),
    flagged: flags?.has('\\Flagged') ?? false,
    automatic: isAutomatic((name) => headerOf(mail.message, name)),
  };
}
