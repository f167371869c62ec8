import pLimit from 'p-limit';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { showMail } from '../mail/mime/show.ts';
import { Text } from '../microsoft/api.ts';
import { mailbox, MailboxApi } from '../microsoft/mailbox.ts';
import { readTool } from '../service.ts';
import { bins, folderIdOf, FolderPath, folderPath } from './folders.ts';
import { copiesOf, findWhole, listingOf, Message, MessageId, noSuchMail, Recipient } from './messages.ts';

/** Quoted, so that it brings no operator into the search. */
const SearchText = z
  .string()
  .max(1000)
  .regex(
    /[\p{L}\p{N}]/u,
    saying(phrase('must have a letter or a digit', 'muss einen Buchstaben oder eine Ziffer enthalten')),
  )
  .transform((text) => `"${text.replace(/["“”„\\\s]+/g, ' ').trim()}"`.normalize());

const Found = Message.extend({
  from: Recipient.nullish(),
  toRecipients: z.array(Recipient).default([]),
  subject: Text,
  bodyPreview: Text,
});
type Found = z.infer<typeof Found>;

export const search = readTool({
  description: phrase(
    'Finds mail, newest first. Junk and deleted mail are left out, unless `folder` names them.',
    'Findet E-Mails, die neueste zuerst. Junk und Gelöschtes bleiben außen vor, außer `folder` nennt sie.',
  ),
  input: z.strictObject({
    query: z
      .string()
      .trim()
      .max(2000)
      .default('')
      .apply(
        withHint,
        phrase(
          "As in Outlook's search box, such as `hasAttachments:true received>=2027-07-05`.",
          'Wie im Suchfeld von Outlook, etwa `hasAttachments:true received>=2027-07-05`.',
        ),
      ),
    from: SearchText.optional().apply(
      withHint,
      phrase('An address or a name.', 'Eine Adresse oder ein Name.'),
    ),
    subject: SearchText.optional().apply(
      withHint,
      phrase('Words of the subject.', 'Wörter aus dem Betreff.'),
    ),
    folder: FolderPath.optional().apply(
      withHint,
      phrase('Such as `Inbox/Invoices`. By default any.', 'Etwa `Inbox/Rechnungen`. Ohne Angabe jeder.'),
    ),
    mailbox,
    limit: z
      .int()
      .min(1)
      .max(limits.mailsPerOutlookSearch)
      .default(20)
      .apply(
        withHint,
        phrase('If there are more, `complete` is false.', 'Gibt es mehr, ist `complete` false.'),
      ),
  }),
  result: '{ items: [{ id, threadId, date, from, to, subject, snippet }], complete }',
  async read({ query, from, subject, folder, mailbox, limit }, context) {
    const api = new MailboxApi(context, mailbox);
    const terms = [from && `from:${from}`, subject && `subject:${subject}`, query && `(${query})`];
    const words = terms.filter(Boolean).join(' AND ');
    const within = folder ? folderPath(api, await folderIdOf(api, folder)) : api.root;
    const leftOut = await Promise.all((folder ? [] : bins).map((name) => folderIdOf(api, name)));
    // Graph refuses to sort a search, whose results come newest first anyway.
    const choice = words
      ? { $search: `"${words.replace(/["\\]/g, '\\$&')}"` }
      : { $orderby: 'receivedDateTime desc' };
    const { items, complete } = await api.list(
      Found,
      {
        path: `${within}/messages`,
        query: { ...choice, $top: limit + 1, $select: Object.keys(Found.shape).join(',') },
      },
      limit,
      ({ parentFolderId }) => !leftOut.includes(parentFolderId),
    );
    const found = words ? await pLimit(3).map(items, (item) => withLastingId(api, item)) : items;
    return { items: found.map(summaryOf), complete };
  },
});

/** A search gives ids that end when the mail is moved, whatever it is asked for. A filter gives lasting ones. */
async function withLastingId(api: MailboxApi, found: Found): Promise<Found> {
  const copies = await copiesOf(api, found.internetMessageId);
  const same = copies.find(({ changeKey }) => changeKey === found.changeKey);
  return { ...found, id: same?.id ?? found.id };
}

const summaryOf = (found: Found) => ({
  ...listingOf(found),
  from: found.from?.emailAddress.address ?? '',
  to: found.toRecipients.map(({ emailAddress }) => emailAddress.address).join(', '),
  subject: found.subject,
  snippet: found.bodyPreview,
});

export const read = readTool({
  description: phrase(
    'Gives one mail with its text. Its attachments become files of the run, which `files.read` opens.',
    'Liefert eine E-Mail mit ihrem Text. Die Anhänge werden zu Dateien des Laufs, die `files.read` öffnet.',
  ),
  input: z.strictObject({ id: MessageId, mailbox }),
  result: 'The mail, as in `outlook.new_mail`',
  timeoutSeconds: 120,
  async read({ id, mailbox }, context) {
    const { message, parsed } = (await findWhole(new MailboxApi(context, mailbox), id)) ?? noSuchMail();
    return showMail(listingOf(message), parsed, context.saveFile);
  },
});
