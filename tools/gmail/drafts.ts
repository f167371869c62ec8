import { createHash } from 'node:crypto';
import { z } from 'zod';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { GoogleApi } from '../google/api.ts';
import { multipart } from '../google/multipart.ts';
import { apiPath, type ApiRequest } from '../http/api.ts';
import { answerTo, compose, type Outgoing } from '../mail/compose.ts';
import { writeHeader } from '../mail/write-header.ts';
import type { WriteContext } from '../service.ts';
import { findHeaders, findWhole, headerOf, mailbox, MessageRef, noSuchMail } from './messages.ts';
import { parseMail, type ParsedMail } from '../mail/mime/parse.ts';

export const Draft = z.object({ id: z.string(), message: MessageRef });
export type Draft = z.infer<typeof Draft>;

/** A new mail has a subject. An answer takes it from the mail that it answers. */
export type Letter = Outgoing & { answers?: string };

/** Larger mail goes to Gmail's address for uploads. */
const inlineBytes = 512 * 1024;

/** The request that saves a draft, and a digest by which its mail can be found again. */
export async function composeDraft(
  api: GoogleApi,
  letter: Letter,
  { openFile, idempotencyKey }: WriteContext,
  moreHeaders: Record<string, string> = {},
) {
  if (!letter.to.length)
    throw new ToolFault(
      'refused',
      phrase('a mail needs an address in "to"', 'Eine E-Mail braucht eine Adresse in „to“'),
    );
  const { threadId, ...threading } = letter.answers
    ? await threadingOf(api, letter.answers)
    : { threadId: undefined };
  const headers = { [writeHeader]: idempotencyKey, ...moreHeaders };
  // Gmail adds the sender, and takes the blind copies from their header.
  const raw = await compose({ ...letter, ...threading, headers }, openFile, { keepBcc: true });
  if (raw.length > limits.gmailBytes) {
    const limit = describeBytes(limits.gmailBytes);
    throw new ToolFault(
      'refused',
      phrase(
        `the mail is larger than Gmail's limit of ${limit}, which about 25 MiB of attachments fill`,
        `Die E-Mail ist größer als die ${limit}, die Gmail erlaubt. Das entspricht etwa 25 MiB an Anhängen`,
      ),
    );
  }
  const content =
    raw.length <= inlineBytes
      ? { path: `${mailbox}/drafts`, json: { message: { threadId, raw: raw.toString('base64url') } } }
      : {
          path: `/upload${mailbox}/drafts`,
          query: { uploadType: 'multipart' },
          body: multipart({ message: { threadId } }, { type: 'message/rfc822', bytes: raw }),
        };
  const request: ApiRequest = { method: 'POST', ...content };
  return { request, threadId, digest: digestOf(await parseMail(raw)) };
}

async function threadingOf(api: GoogleApi, id: string) {
  const parent = (await findHeaders(api, id, ['Subject', 'Message-ID', 'References'])) ?? noSuchMail();
  return {
    threadId: parent.threadId,
    ...answerTo(headerOf(parent, 'Subject'), (name) => headerOf(parent, name)),
  };
}

/** Gmail replaces a Message-ID and may break lines anew, so a mail is known by its content without spaces. */
function digestOf(mail: ParsedMail | undefined): string | null {
  if (!mail) return null;
  const { to, cc, subject, text, attachments } = mail;
  const content = [
    ...to,
    ...cc,
    subject,
    text,
    ...attachments.map(({ name, bytes }) => `${name}${bytes.length}`),
  ];
  const compact = content.map((part) => part.replace(/\s+/g, '').toLowerCase());
  return createHash('sha256').update(JSON.stringify(compact)).digest('hex');
}

export async function hasDigest(api: GoogleApi, { id }: MessageRef, digest: string | null): Promise<boolean> {
  return digest !== null && digestOf((await findWhole(api, id))?.parsed) === digest;
}

export function findDraft(api: GoogleApi, id: string): Promise<Draft | undefined> {
  return api.find(Draft, { path: mailbox + apiPath`/drafts/${id}`, query: { format: 'minimal' } });
}

export async function recentDrafts(api: GoogleApi): Promise<Draft[]> {
  const DraftList = z.object({ drafts: z.array(Draft).default([]) });
  return (await api.fetch(DraftList, { path: `${mailbox}/drafts`, query: { maxResults: 100 } })).drafts;
}
