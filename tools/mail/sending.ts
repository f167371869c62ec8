import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import {
  writeTool,
  type Effect,
  type ServiceContext,
  type WriteContext,
  type WriteTrace,
} from '../service.ts';
import { accountOf, signInMs } from './account.ts';
import { autoSubmitted } from './automatic.ts';
import { compose, MailContent, recipientsOf, Subject, type Outgoing } from './compose.ts';
import { findFolder } from './folders.ts';
import { confirmed } from './imap.ts';
import { findOwnMail, messageIdOf, ownHeadersOf } from './own-mail.ts';
import { inMailbox, mailboxEffect } from './session.ts';
import { Smtp } from './smtp.ts';
import { idOf, MailId } from './summary.ts';
import { answering } from './thread.ts';

const timeoutSeconds = 180;
/** For each of waiting, connecting, signing in and storing the copy. The sending gets the rest of the tool's time. */
const copyStepMs = 15_000;

const Sendable = MailContent.extend({
  partial: z
    .boolean()
    .default(false)
    .apply(
      withHint,
      phrase(
        'Send to the others if the server refuses some recipients.',
        'An die übrigen senden, wenn der Server einzelne Empfänger ablehnt.',
      ),
    ),
});
type Sendable = Outgoing & { partial: boolean };

const sending = {
  result: '{ messageId, accepted, refused: [{ address, reason }], copied }',
  recovery: 'lookup',
  timeoutSeconds,
  lookUp: lookUpSent,
} as const;

export const send = writeTool({
  ...sending,
  description: phrase('Sends a mail.', 'Sendet eine E-Mail.'),
  input: Sendable.extend({ subject: Subject }),
  destinations: ['to', 'cc', 'bcc'],
  prepare: prepareSending,
});

export const reply = writeTool({
  ...sending,
  // The recipient is a value of its own, so that an approver sees it.
  description: phrase(
    'Answers a mail in its thread. `to` is usually the `replyTo` of that mail.',
    'Antwortet auf eine E-Mail im selben Verlauf. `to` ist meist ihr `replyTo`.',
  ),
  input: Sendable.extend({ id: MailId }),
  destinations: ['id', 'to', 'cc', 'bcc'],
  async prepare({ id, ...mail }, context) {
    const thread = await inMailbox(context, (client) => answering(client, id));
    return prepareSending({ ...mail, ...thread }, context);
  },
});

export const draft = writeTool({
  description: phrase(
    'Puts a mail among the drafts, for a person to send.',
    'Legt eine E-Mail in die Entwürfe, damit eine Person sie sendet.',
  ),
  input: MailContent.extend({
    subject: Subject.optional(),
    inReplyTo: MailId.optional().apply(
      withHint,
      phrase(
        'The id of the mail that it answers, which gives the subject.',
        'Die ID der E-Mail, die beantwortet wird. Aus ihr ergibt sich der Betreff.',
      ),
    ),
  }),
  result: '{ id, messageId }',
  destinations: ['to', 'cc', 'bcc', 'inReplyTo'],
  recovery: 'lookup',
  timeoutSeconds,
  prepare: ({ inReplyTo, ...mail }, context) =>
    mailboxEffect(context, async (client) => {
      const thread = inReplyTo && (await answering(client, inReplyTo));
      const message = await compose({ ...thread, ...mail, ...ownHeadersOf(context) }, context.openFile, {
        keepBcc: true,
      });
      const path = await findFolder(client, 'Drafts');
      return async () => {
        const stored = await client.append(path, message, ['\\Draft', '\\Seen']);
        const { uid, uidValidity } = confirmed(
          client,
          stored,
          phrase('store the draft', 'den Entwurf zu speichern'),
        );
        return {
          id: uid && uidValidity ? idOf({ path, uidValidity }, uid) : null,
          messageId: messageIdOf(context),
        };
      };
    }),
  async lookUp(_input, context) {
    const found = await inMailbox(context, (client) => findOwnMail(client, 'Drafts', context.idempotencyKey));
    return found && { id: idOf(found.folder, found.message.uid), messageId: messageIdOf(context) };
  },
});

async function prepareSending({ partial, ...mail }: Sendable, context: WriteContext): Promise<Effect> {
  if (mail.to.length === 0)
    throw new ToolFault('refused', phrase('"to" holds no address', '„to“ enthält keine Adresse'));
  if (!mail.text?.trim() && !mail.html?.trim() && [mail.attachments ?? []].flat().length === 0) {
    throw new ToolFault(
      'refused',
      phrase(
        'the mail is empty. Give it a text, html or an attachment',
        'Die E-Mail ist leer. Geben Sie „text“, „html“ oder einen Anhang an',
      ),
    );
  }
  const account = accountOf(context);
  const own = ownHeadersOf(context);
  const headers = { ...own.headers, ...autoSubmitted(context.isApproved, mail.inReplyTo !== undefined) };
  const message = await compose({ ...mail, ...own, headers }, context.openFile);
  const smtp = await Smtp.open(account, context.http, signInMs);
  return {
    abandon: smtp.close,
    async send() {
      const delivery = await smtp.send(
        recipientsOf(mail),
        message,
        partial,
        context.timeoutMs - 4 * copyStepMs,
      );
      const copied = account.copyToSent && (await copyToSent(message, { ...context, timeoutMs: copyStepMs }));
      return { messageId: messageIdOf(context), ...delivery, copied };
    },
  };
}

/** Only after the server has taken the mail, so that a copy proves the sending. Its failure undoes nothing. */
function copyToSent(message: Buffer, context: WriteContext): Promise<boolean> {
  return inMailbox(context, async (client) => {
    if (await findOwnMail(client, 'Sent', context.idempotencyKey)) return true;
    return Boolean(await client.append(await findFolder(client, 'Sent'), message, ['\\Seen']));
  }).catch(() => false);
}

async function lookUpSent(mail: Sendable, context: ServiceContext & WriteTrace) {
  const found = await inMailbox(context, (client) => findOwnMail(client, 'Sent', context.idempotencyKey));
  // The copy does not tell whom the server refused.
  const delivery = mail.partial ? {} : { accepted: recipientsOf(mail), refused: [] };
  return found && { messageId: messageIdOf(context), ...delivery, copied: true };
}
