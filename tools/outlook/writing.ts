import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { MailContent, Subject } from '../mail/compose.ts';
import { mailbox } from '../microsoft/mailbox.ts';
import { writeTool } from '../service.ts';
import { lookUpDelivery, prepareDelivery } from './delivery.ts';
import { MessageId } from './messages.ts';
import { lookUpSaving, prepareSaving } from './saving.ts';

const Content = MailContent.extend({ mailbox });
const forMail = {
  destinations: ['to', 'cc', 'bcc', 'mailbox'],
  recovery: 'repeat' as const,
  timeoutSeconds: 120,
};

export const send = writeTool({
  ...forMail,
  description: phrase('Sends a new mail.', 'Sendet eine neue E-Mail.'),
  input: Content.extend({ subject: Subject }),
  result: '{ id, threadId }',
  prepare: prepareDelivery,
  lookUp: lookUpDelivery,
});

export const reply = writeTool({
  ...forMail,
  description: phrase(
    'Answers a mail in its thread and under its subject. Usually `to` is its `replyTo`.',
    'Antwortet auf eine E-Mail, im selben Verlauf und unter ihrem Betreff. `to` ist meist ihr `replyTo`.',
  ),
  input: Content.extend({ id: MessageId }),
  result: '{ id, threadId }',
  prepare: ({ id, ...letter }, context) => prepareDelivery({ ...letter, answers: id }, context),
  lookUp: lookUpDelivery,
});

export const createDraft = writeTool({
  ...forMail,
  description: phrase(
    'Saves a draft for a person to send: a new mail with `subject`, or an answer with `answers`.',
    'Speichert einen Entwurf, den eine Person sendet: mit `subject` eine neue E-Mail, mit `answers` eine Antwort.',
  ),
  input: Content.extend({
    subject: Subject.optional(),
    answers: MessageId.optional().apply(
      withHint,
      phrase('The `id` of the mail that it answers.', 'Die `id` der E-Mail, die beantwortet wird.'),
    ),
  }).refine(
    ({ subject, answers }) => (subject === undefined) !== (answers === undefined),
    saying(phrase('needs either "subject" or "answers"', 'braucht entweder „subject“ oder „answers“')),
  ),
  result: '{ draftId, threadId }',
  prepare: prepareSaving,
  lookUp: lookUpSaving,
});
