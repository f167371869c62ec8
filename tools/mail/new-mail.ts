import { createHash } from 'node:crypto';
import type { ImapFlow } from 'imapflow';
import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { defineEvent, type Occurrence } from '../service.ts';
import { Mail, readMail } from './content.ts';
import { isMovedBy } from './filing.ts';
import { findFolder, Folder } from './folders.ts';
import { isMadeBy } from './own-mail.ts';
import { SearchText } from './reading.ts';
import { inMailbox, openMailbox } from './session.ts';
import { describeMails, nextUidOf, summaryOf, uidsFrom, type Located } from './summary.ts';

const mailsPerPoll = 10;
const loadMs = 120_000;
const hourMs = 3_600_000;
const dayMs = 24 * hourMs;

/** A folder numbers its mails in the order in which they become visible, whatever their dates say. */
interface Cursor {
  /** The numbers hold only while the folder keeps this UIDVALIDITY. */
  validity: string;
  nextUid: number;
  /** Should the numbers be lost: every mail that was received before this time has been seen, or is past. */
  seenUntil: number;
  /** Once they have been lost, mails from before this time are passed over. */
  notBefore?: number;
}

const Input = z.strictObject({
  folder: Folder.default('Inbox'),
  from: SearchText.optional().apply(
    withHint,
    phrase(
      "Only mails whose sender's address contains this.",
      'Nur E-Mails, deren Absenderadresse dies enthält.',
    ),
  ),
  subject: SearchText.optional().apply(
    withHint,
    phrase('Only mails whose subject contains this.', 'Nur E-Mails, deren Betreff dies enthält.'),
  ),
});

export const newMail = defineEvent({
  description: phrase('A mail has arrived in a folder.', 'Eine E-Mail ist in einem Ordner eingegangen.'),
  input: Input,
  output: Mail,
  begin: (input, context) =>
    inMailbox(context, async (client): Promise<Cursor> => {
      const seenUntil = Date.now();
      const folder = await open(client, input.folder);
      return { validity: String(folder.uidValidity), nextUid: await nextUidOf(client, folder), seenUntil };
    }),
  async poll(input, last, context) {
    const imap = await openMailbox(context);
    context.atEnd(() => imap.close());
    const { mails, cursor, more } = await imap.run(context.timeoutMs, (client) =>
      nextPage(client, input.folder, last),
    );
    const events = mails
      .filter((mail) => isNew(mail, cursor) && matches(mail, input))
      .map((mail) => occurrenceOf(imap, mail));
    return { events, cursor, more };
  },
  async reopen(input, locator, context) {
    const [validity, uid] = z.tuple([z.string(), z.number()]).parse(locator);
    const imap = await openMailbox(context);
    context.atEnd(() => imap.close());
    const [mail] = await imap.run(context.timeoutMs, async (client) => {
      const folder = await open(client, input.folder);
      if (String(folder.uidValidity) !== validity)
        throw new ToolFault(
          'refused',
          phrase(
            'the server has numbered the mails of its folder anew',
            'Der Server hat die E-Mails des Ordners neu nummeriert',
          ),
        );
      return describeMails(client, folder, [uid], { withSource: true });
    });
    return mail && occurrenceOf(imap, mail);
  },
});

function occurrenceOf(
  imap: Awaited<ReturnType<typeof openMailbox>>,
  mail: Located,
): Occurrence<z.input<typeof Mail>> {
  return {
    id: eventIdOf(mail),
    locator: [String(mail.folder.uidValidity), mail.message.uid],
    load: ({ saveFile }) =>
      imap.run(loadMs, async (client) => {
        const content = await readMail(client, mail, saveFile);
        // The parts of a mail that was taken away meanwhile come back empty.
        const [stillThere] = await describeMails(client, mail.folder, [mail.message.uid]);
        return stillThere && content;
      }),
    isEchoOf: (write) => isMadeBy(mail, write.idempotencyKey) || isMovedBy(mail, write),
  };
}

/** The beginning of the content counts too, since a device may give the same headers to several mails. */
function eventIdOf({ fingerprint, message: { source = Buffer.alloc(0) } }: Located): string {
  return createHash('sha256').update(fingerprint).update(source).digest('hex').slice(0, 32);
}

async function open(client: ImapFlow, name: string) {
  return client.mailboxOpen(await findFolder(client, name), { readOnly: true });
}

async function nextPage(client: ImapFlow, name: string, last: Cursor) {
  const startedAt = Date.now();
  const folder = await open(client, name);
  const validity = String(folder.uidValidity);
  const from =
    validity === last.validity ? last : { ...last, validity, nextUid: 1, notBefore: last.seenUntil };
  // A server compares whole days in its own zone.
  const recent = from.notBefore === undefined ? {} : { since: new Date(from.notBefore - 2 * dayMs) };
  const uids = folder.exists === 0 ? [] : await uidsFrom(client, from.nextUid, recent);
  const page = uids.slice(0, mailsPerPoll);
  const more = uids.length > page.length;
  const cursor: Cursor = {
    ...from,
    nextUid: Math.max(from.nextUid, ...page.map((uid) => uid + 1)),
    // The hour allows for the server's clock. What is seen twice has the same id, and starts one run.
    seenUntil: more ? from.seenUntil : Math.max(from.seenUntil, startedAt - hourMs),
  };
  return { mails: await describeMails(client, folder, page, { withSource: true }), cursor, more };
}

function isNew({ message: { flags, internalDate, envelope } }: Located, { notBefore }: Cursor): boolean {
  if (flags?.has('\\Draft') || flags?.has('\\Deleted')) return false;
  if (notBefore === undefined) return true;
  const isBefore = (date: unknown, time: number) => date instanceof Date && date.getTime() < time;
  // A careless migration makes all mails look just received, but leaves the dates in their headers.
  return !isBefore(internalDate, notBefore) && !isBefore(envelope?.date, notBefore - 7 * dayMs);
}

/** Here and not by the server, whose text index may not know a new mail yet. */
function matches(mail: Located, input: z.output<typeof Input>): boolean {
  const { from, subject } = summaryOf(mail);
  const contains = (text: string | null, part = '') =>
    (text ?? '').replace(/\s+/g, ' ').toLowerCase().includes(part.toLowerCase());
  return contains(from, input.from) && contains(subject, input.subject);
}
