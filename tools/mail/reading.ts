import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { listLimit } from '../paging.ts';
import { readTool } from '../service.ts';
import { readMail } from './content.ts';
import { findFolder, Folder, listFolders } from './folders.ts';
import { inMailbox } from './session.ts';
import { describeMails, findMail, gone, MailId, searchUids, summaryOf } from './summary.ts';

export const SearchText = z
  .string()
  .trim()
  .min(1)
  .max(1000)
  .transform((text) => text.replace(/[\s\p{Cc}]+/gu, ' ').normalize());

const Day = z.iso
  .date(saying(phrase('must be a day such as 2027-03-28', 'muss ein Tag wie 2027-03-28 sein')))
  .transform((day) => new Date(day));

export const search = readTool({
  description: phrase(
    'Finds the mails in a folder that match all that is given, newest first. Texts match as parts.',
    'Findet in einem Ordner die E-Mails, auf die alle Angaben passen, die neueste zuerst. Bei Texten genügt ein Teil.',
  ),
  input: z.strictObject({
    folder: Folder.default('Inbox'),
    from: SearchText.optional(),
    to: SearchText.optional(),
    subject: SearchText.optional(),
    text: SearchText.optional().apply(
      withHint,
      phrase('Anywhere in the headers or the body.', 'Irgendwo in den Kopfzeilen oder im Text.'),
    ),
    since: Day.optional().apply(
      withHint,
      phrase('Dated on this day or later.', 'Mit diesem oder einem späteren Datum.'),
    ),
    before: Day.optional().apply(
      withHint,
      phrase('Dated before this day.', 'Mit einem Datum vor diesem Tag.'),
    ),
    unread: z.boolean().optional(),
    flagged: z.boolean().optional(),
    limit: listLimit(20),
  }),
  result: '{ items: [{ id, from, replyTo, to, subject, date, unread, … }], complete }',
  timeoutSeconds: 60,
  read: ({ folder: name, since, before, unread, limit, ...same }, context) =>
    inMailbox(context, async (client) => {
      const folder = await client.mailboxOpen(await findFolder(client, name), { readOnly: true });
      const uids = await searchUids(client, {
        ...same,
        ...(since && { sentSince: since }),
        ...(before && { sentBefore: before }),
        ...(unread !== undefined && { seen: !unread }),
        deleted: false,
      });
      const mails = await describeMails(client, folder, uids.slice(-limit));
      return { items: mails.reverse().map(summaryOf), complete: uids.length <= limit };
    }),
});

export const read = readTool({
  description: phrase(
    'Gives a mail with its text, and its attachments as files. It stays unread.',
    'Liefert eine E-Mail mit ihrem Text und ihren Anhängen als Dateien. Sie bleibt ungelesen.',
  ),
  input: z.strictObject({ id: MailId }),
  result: '{ id, from, replyTo, to, subject, date, text, attachments, pictures, omitted, … }',
  timeoutSeconds: 120,
  read: ({ id }, context) =>
    inMailbox(context, async (client) =>
      readMail(client, (await findMail(client, id, true)) ?? gone(id), context.saveFile),
    ),
});

export const folders = readTool({
  description: phrase("Lists the mailbox's folders.", 'Listet die Ordner des Postfachs auf.'),
  input: z.strictObject({}),
  result: '{ items: [{ path, role }] }',
  read: async (_input, context) => ({ items: await inMailbox(context, listFolders) }),
});
