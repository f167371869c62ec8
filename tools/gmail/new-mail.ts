import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { GoogleApi } from '../google/api.ts';
import { horizonOf, watchFromNow, type Watch } from '../watch.ts';
import { defineEvent, type Occurrence, type OwnWrite } from '../service.ts';
import { deliveryOf } from './delivery.ts';
import { fetchLabels, LabelName } from './labels.ts';
import { findWhole, Mail, mailbox, mailOf, MessageList, MessageRef, type WholeMessage } from './messages.ts';

/** No mail's own date moves it, so one that is dated tomorrow hides none that comes today. */
interface Cursor extends Watch {
  labelId: string;
  historyId: string;
}

const History = z.object({
  history: z
    .array(
      z.object({ id: z.string(), messagesAdded: z.array(z.object({ message: MessageRef })).default([]) }),
    )
    .default([]),
  historyId: z.string(),
  nextPageToken: z.string().optional(),
});

export function fetchProfile(api: GoogleApi) {
  const Profile = z.object({ emailAddress: z.string(), historyId: z.string() });
  return api.fetch(Profile, { path: `${mailbox}/profile` });
}

export const newMail = defineEvent({
  description: phrase('A mail has arrived.', 'Eine E-Mail ist eingegangen.'),
  input: z.strictObject({
    label: LabelName.default('INBOX').apply(
      withHint,
      phrase(
        'Only mail that has this label on arrival, such as from a filter.',
        'Nur E-Mails, die beim Eingang dieses Label haben, etwa durch einen Filter.',
      ),
    ),
  }),
  output: Mail,
  async begin({ label }, context): Promise<Cursor> {
    const api = new GoogleApi(context);
    const labelId = (await fetchLabels(api))(label);
    return { ...watchFromNow(), labelId, historyId: (await fetchProfile(api)).historyId };
  },
  async poll(_input, cursor, context) {
    const api = new GoogleApi(context);
    const checkedAt = Date.now();
    const added = await readHistory(api, cursor);
    const { messages, historyId, more } = added ?? (await resynchronise(api, cursor));
    return {
      events: messages.map(({ id }) => occurrenceOf(api, id, added ? 0 : cursor.since)),
      cursor: { ...cursor, historyId, ...(!more && { checkedAt }) },
      more,
    };
  },
  reopen(_input, locator, context) {
    const [id, notBefore] = z.tuple([z.string(), z.number()]).parse(locator);
    return Promise.resolve(occurrenceOf(new GoogleApi(context), id, notBefore));
  },
});

/** Undefined if the cursor has expired. */
async function readHistory(api: GoogleApi, { labelId, historyId }: Cursor) {
  const query = { startHistoryId: historyId, labelId, historyTypes: 'messageAdded', maxResults: 100 };
  for (let pageToken: string | undefined; ;) {
    const page = await api.find(History, { path: `${mailbox}/history`, query: { ...query, pageToken } });
    if (!page) return undefined;
    const messages = page.history.flatMap(({ messagesAdded }) => messagesAdded.map(({ message }) => message));
    if (!page.nextPageToken) return { messages, historyId: page.historyId, more: false };
    // A page's own `historyId` is that of the whole mailbox, and would skip the pages that follow.
    const last = page.history.at(-1);
    if (last) return { messages, historyId: last.id, more: true };
    pageToken = page.nextPageToken;
  }
}

/** The new cursor is taken first, so that a mail which comes meanwhile is seen twice rather than never. */
async function resynchronise(api: GoogleApi, cursor: Cursor) {
  const { historyId } = await fetchProfile(api);
  const query = {
    labelIds: cursor.labelId,
    q: `after:${Math.floor(horizonOf(cursor) / 1000) - 1}`,
    maxResults: 500,
  };
  const messages: MessageRef[] = [];
  let pageToken: string | undefined;
  do {
    const page = await api.fetch(MessageList, {
      path: `${mailbox}/messages`,
      query: { ...query, pageToken },
    });
    messages.push(...page.messages);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return { messages: messages.reverse(), historyId, more: false };
}

function occurrenceOf(api: GoogleApi, id: string, notBefore: number): Occurrence<Mail> {
  let message: WholeMessage | undefined;
  return {
    id,
    locator: [id, notBefore],
    async load({ saveFile }) {
      const found = await findWhole(api, id);
      if (!found || found.internalDate < notBefore || !wasReceived(found)) return undefined;
      // A poll's events live until its end, and must not keep every attachment in memory.
      message = { ...found, parsed: found.parsed && { ...found.parsed, text: '', attachments: [] } };
      return mailOf(found, saveFile);
    },
    isEchoOf: (write) => message !== undefined && wasSentBy(message, write),
  };
}

/** A mail to oneself is both sent and received. */
function wasReceived({ labelIds }: WholeMessage): boolean {
  if (labelIds.includes('DRAFT') || labelIds.includes('SPAM') || labelIds.includes('TRASH')) return false;
  return labelIds.includes('INBOX') || !labelIds.includes('SENT');
}

const sendingTools = ['gmail.send', 'gmail.reply'];

function wasSentBy({ id, threadId, labelIds, parsed }: WholeMessage, write: OwnWrite): boolean {
  // As from another mailbox by SMTP, or back from a mailing list.
  if ([parsed?.messageId, parsed?.write].some((mark) => mark?.includes(write.idempotencyKey))) return true;
  if (!labelIds.includes('SENT') || !sendingTools.includes(write.tool)) return false;
  const sent = MessageRef.safeParse(write.result).data;
  if (sent) return sent.id === id;
  return deliveryOf(write)?.draft.message.threadId === threadId;
}
