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
  description: 'Sends a new mail.',
  input: Content.extend({ subject: Subject }),
  result: '{ id, threadId }',
  prepare: prepareDelivery,
  lookUp: lookUpDelivery,
});

export const reply = writeTool({
  ...forMail,
  description: 'Answers a mail in its thread and under its subject. Usually `to` is its `replyTo`.',
  input: Content.extend({ id: MessageId }),
  result: '{ id, threadId }',
  prepare: ({ id, ...letter }, context) => prepareDelivery({ ...letter, answers: id }, context),
  lookUp: lookUpDelivery,
});

export const createDraft = writeTool({
  ...forMail,
  description: 'Saves a draft for a person to send: a new mail with `subject`, or an answer with `answers`.',
  input: Content.extend({
    subject: Subject.optional(),
    answers: MessageId.optional().describe('The `id` of the mail that it answers.'),
  }).refine(
    ({ subject, answers }) => (subject === undefined) !== (answers === undefined),
    saying(phrase('needs either "subject" or "answers"', 'braucht entweder „subject“ oder „answers“')),
  ),
  result: '{ draftId, threadId }',
  prepare: prepareSaving,
  lookUp: lookUpSaving,
});
