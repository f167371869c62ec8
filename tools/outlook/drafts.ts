import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { ApiRequest } from '../http/api.ts';
import { openAttachments, subjectLineOf, type Outgoing } from '../mail/compose.ts';
import { writeHeader } from '../mail/write-header.ts';
import { recipientsFor, type MailboxApi } from '../microsoft/mailbox.ts';
import { createdBy, expanding, havingValue, Properties } from '../microsoft/properties.ts';
import type { FileContent, WriteContext } from '../service.ts';
import { attach } from './attachments.ts';
import { findMessage, Message, messageFields, messagePath, noSuchMail } from './messages.ts';

/** A new mail has a subject. An answer takes it from the mail that it answers. */
export type Letter = Outgoing & { answers?: string; mailbox?: string };

export const DraftRef = Message.pick({ id: true, conversationId: true });

/** A draft takes several requests: `creation` first, and then those of `finishDraft`. */
export interface DraftPlan {
  creation: ApiRequest;
  /** For an answer. Graph addresses it to the mail's sender or Reply-To, whom no approver may have seen. */
  correction?: object;
  files: FileContent[];
}

/** Graph takes only headers that begin with `X-`. Others are set as the property in which Exchange keeps them. */
const headerProperty = (name: string) => `String {00020386-0000-0000-C000-000000000046} Name ${name}`;

export async function planDraft(
  api: MailboxApi,
  letter: Letter,
  { openFile, idempotencyKey }: WriteContext,
  headers: Record<string, string> = {},
): Promise<DraftPlan> {
  if (!letter.to.length)
    throw new ToolFault(
      'refused',
      phrase('a mail needs an address in "to"', 'Eine E-Mail braucht eine Adresse in „to“'),
    );
  const files = await openAttachments(letter, openFile);
  const content = {
    subject: subjectLineOf(letter),
    body: letter.html
      ? { contentType: 'html', content: letter.html }
      : { contentType: 'text', content: letter.text ?? '' },
    from: api.shared && { emailAddress: { address: api.shared } },
    toRecipients: recipientsFor(letter.to),
    ccRecipients: recipientsFor(letter.cc),
    bccRecipients: recipientsFor(letter.bcc),
    singleValueExtendedProperties: [
      { id: createdBy, value: idempotencyKey },
      ...Object.entries(headers).map(([name, value]) => ({ id: headerProperty(name), value })),
    ],
  };
  const message = { ...content, internetMessageHeaders: [{ name: writeHeader, value: idempotencyKey }] };
  if (!letter.answers)
    return { creation: { method: 'POST', path: `${api.root}/messages`, json: message }, files };
  const { id } = (await findMessage(api, letter.answers)) ?? noSuchMail();
  const creation = { method: 'POST', path: `${messagePath(api, id)}/createReply`, json: { message } };
  return { creation, correction: content, files };
}

export async function finishDraft(
  api: MailboxApi,
  id: string,
  { correction, files }: Omit<DraftPlan, 'creation'>,
): Promise<void> {
  if (correction) await api.request({ method: 'PATCH', path: messagePath(api, id), json: correction });
  for (const file of files) await attach(api, id, file);
}

/** The mails below `folder` that this write has made. The mark is checked again here, since callers delete them. */
export async function findMadeBy(api: MailboxApi, write: string, folder = api.root): Promise<Message[]> {
  const Marked = Message.extend({ singleValueExtendedProperties: Properties });
  const query = { ...havingValue(createdBy, write), ...expanding(createdBy), $select: messageFields };
  const { items } = await api.list(Marked, { path: `${folder}/messages`, query });
  return items.filter((mail) => mail.singleValueExtendedProperties.some(({ value }) => value === write));
}

/** Gives false if it fails. A draft that stays does no harm by itself, so that is no fault. */
export function discardDraft(api: MailboxApi, id: string): Promise<boolean> {
  return api.requestIfThere({ method: 'DELETE', path: messagePath(api, id) }).then(
    () => true,
    () => false,
  );
}
