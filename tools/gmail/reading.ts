import pLimit from 'p-limit';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { GoogleApi } from '../google/api.ts';
import { collectPages } from '../paging.ts';
import { readTool } from '../service.ts';
import {
  findHeaders,
  findWhole,
  headerOf,
  mailbox,
  mailOf,
  MessageId,
  MessageList,
  noSuchMail,
} from './messages.ts';

/** Quoted, so that it brings no operator into the search. Gmail cannot escape a quotation mark. */
const SearchText = z
  .string()
  .max(1000)
  .regex(
    /[\p{L}\p{N}]/u,
    saying(phrase('must have a letter or a digit', 'muss einen Buchstaben oder eine Ziffer enthalten')),
  )
  .transform(
    (text) =>
      `"${text
        .replace(/["“”„\\\s]+/g, ' ')
        .trim()
        .normalize()}"`,
  );

/** Gmail gives a snippet as HTML. */
const escaped = new Map(
  Object.entries({ '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'" }),
);

export const search = readTool({
  description: phrase(
    'Finds mail, newest first. Spam and trash are left out.',
    'Findet E-Mails, die neueste zuerst. Spam und Papierkorb bleiben außen vor.',
  ),
  input: z.strictObject({
    query: z
      .string()
      .max(2000)
      .default('')
      .apply(
        withHint,
        phrase(
          "As in Gmail's search box, such as `is:unread newer_than:2d`.",
          'Wie im Suchfeld von Gmail, etwa `is:unread newer_than:2d`.',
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
    // Each mail takes a request of its own, and Gmail counts them per minute.
    limit: z
      .int()
      .min(1)
      .max(limits.mailsPerGmailSearch)
      .default(20)
      .apply(
        withHint,
        phrase('If there are more, `complete` is false.', 'Gibt es mehr, ist `complete` false.'),
      ),
  }),
  result: '{ items: [{ id, threadId, date, from, to, subject, snippet }], complete }',
  async read({ query, from, subject, limit }, context) {
    const q = [from && `from:${from}`, subject && `subject:${subject}`, query].filter(Boolean).join(' ');
    const api = new GoogleApi(context);
    const { items, complete } = await collectPages(limit, async (pageToken) => {
      const request = { path: `${mailbox}/messages`, query: { q, maxResults: limit + 1, pageToken } };
      const page = await api.fetch(MessageList, request);
      return { items: page.messages, next: page.nextPageToken };
    });
    const found = await pLimit(4).map(items, ({ id }) => findHeaders(api, id, ['From', 'To', 'Subject']));
    const summaries = found
      .filter((message) => message !== undefined)
      .map((message) => ({
        id: message.id,
        threadId: message.threadId,
        date: new Date(message.internalDate).toISOString(),
        from: headerOf(message, 'From'),
        to: headerOf(message, 'To'),
        subject: headerOf(message, 'Subject'),
        snippet: message.snippet.replace(/&#?\w+;/g, (entity) => escaped.get(entity) ?? entity),
      }));
    return { items: summaries, complete };
  },
});

export const read = readTool({
  description: phrase(
    'Gives one mail with its text. Its attachments become files of the run, which `files.read` opens.',
    'Liefert eine E-Mail mit ihrem Text. Die Anhänge werden zu Dateien des Laufs, die `files.read` öffnet.',
  ),
  input: z.strictObject({ id: MessageId }),
  result: 'The mail, as in `gmail.new_mail`',
  timeoutSeconds: 120,
  async read({ id }, context) {
    return mailOf((await findWhole(new GoogleApi(context), id)) ?? noSuchMail(), context.saveFile);
  },
});
