import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { receivedMail, showMail, type ReceivedMail } from '../mail/mime/show.ts';
import { readChanges } from '../microsoft/delta.ts';
import { mailbox, MailboxApi } from '../microsoft/mailbox.ts';
import { defineEvent, type Occurrence } from '../service.ts';
import { horizonOf, watchFromNow, type Watch } from '../watch.ts';
import { draftOf } from './delivery.ts';
import { folderIdOf, FolderPath, folderPath } from './folders.ts';
import { findWhole, listingOf } from './messages.ts';

interface Cursor extends Watch {
  folderId: string;
  link?: string;
  /** The pages up to the next pause list the whole folder: at first, and when Graph has forgotten the link. */
  isListingAll: boolean;
}

/** Of a mail that was removed or only marked as read, Graph gives no times. */
const Change = z.object({
  id: z.string(),
  receivedDateTime: z.string().default(''),
  lastModifiedDateTime: z.string().default(''),
});
type Change = z.infer<typeof Change>;

export const newMail = defineEvent({
  description: phrase(
    'A mail has arrived in the folder, or a mail that came since the installation was moved there.',
    'Eine E-Mail ist im Ordner eingegangen, oder eine seit der Installation eingegangene wurde dorthin verschoben.',
  ),
  input: z.strictObject({
    folder: FolderPath.default('Inbox').apply(
      withHint,
      phrase('Such as `Inbox/Invoices`.', 'Etwa `Inbox/Rechnungen`.'),
    ),
    mailbox,
  }),
  output: receivedMail({
    id: 'For `outlook.reply` and `outlook.label`.',
    date: 'When Microsoft accepted it, in UTC.',
  }),
  async begin({ folder, mailbox }, context): Promise<Cursor> {
    const watch = watchFromNow();
    return {
      ...watch,
      folderId: await folderIdOf(new MailboxApi(context, mailbox), folder),
      isListingAll: true,
    };
  },
  async poll({ mailbox }, cursor, context) {
    const api = new MailboxApi(context, mailbox);
    const checkedAt = Date.now();
    // Not filtered by time, since Graph cuts a filtered list off at 5,000 mails.
    const { items, link, more } = await readChanges(api, Change, cursor.link, {
      path: `${folderPath(api, cursor.folderId)}/messages/delta`,
      query: { changeType: 'created', $select: 'receivedDateTime,lastModifiedDateTime' },
      headers: { prefer: 'odata.maxpagesize=500' },
    });
    const events = items
      .filter((change) => isNew(change, cursor))
      .sort((a, b) => Date.parse(a.receivedDateTime) - Date.parse(b.receivedDateTime))
      .map(({ id }) => occurrenceOf(api, id));
    const isListingAll = more && (cursor.isListingAll || !link);
    return { events, cursor: { ...cursor, link, isListingAll, ...(!more && { checkedAt }) }, more };
  },
  reopen: ({ mailbox }, id, context) =>
    Promise.resolve(occurrenceOf(new MailboxApi(context, mailbox), z.string().parse(id))),
});

/** Graph gives whole seconds. */
const isNotBefore = (time: string, ms: number) => Date.parse(time) + 1000 > ms;

/** Moving a mail changes it, so in a whole listing the time of change tells what may not have been seen. */
function isNew({ receivedDateTime, lastModifiedDateTime }: Change, cursor: Cursor): boolean {
  if (!isNotBefore(receivedDateTime, cursor.since)) return false;
  return !cursor.isListingAll || isNotBefore(lastModifiedDateTime, horizonOf(cursor));
}

function occurrenceOf(api: MailboxApi, id: string): Occurrence<ReceivedMail> {
  let marks = { messageId: '', write: '' };
  return {
    id,
    locator: id,
    async load({ saveFile }) {
      const { message, parsed } = (await findWhole(api, id)) ?? {};
      if (!message || message.isDraft) return undefined;
      marks = { messageId: message.internetMessageId, write: parsed?.write ?? '' };
      return showMail(listingOf(message), parsed, saveFile);
    },
    isEchoOf: (write) =>
      [marks.messageId, marks.write].some((mark) => mark.includes(write.idempotencyKey)) ||
      (marks.messageId !== '' && draftOf(write)?.internetMessageId === marks.messageId) ||
      write.memory.movedMail === id,
  };
}
