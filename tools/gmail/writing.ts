import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { GoogleApi } from '../google/api.ts';
import { parseAnswer } from '../http/api.ts';
import { MailContent, Subject } from '../mail/compose.ts';
import { writeTool } from '../service.ts';
import { lookUpDelivery, prepareDelivery } from './delivery.ts';
import { composeDraft, Draft, hasDigest, recentDrafts } from './drafts.ts';
import { MessageId } from './messages.ts';

const forMail = { destinations: ['to', 'cc', 'bcc'], timeoutSeconds: 120 };

export const send = writeTool({
  ...forMail,
  description: phrase('Sends a new mail.', 'Sendet eine neue E-Mail.'),
  input: MailContent.extend({ subject: Subject }),
  result: '{ id, threadId }',
  recovery: 'repeat',
  prepare: prepareDelivery,
  lookUp: lookUpDelivery,
});

// `to` is not taken from the mail, whose Reply-To would choose a recipient that no approver has seen.
export const reply = writeTool({
  ...forMail,
  description: phrase(
    'Answers a mail in its thread and under its subject. Usually `to` is its `replyTo`.',
    'Antwortet auf eine E-Mail, im selben Verlauf und unter ihrem Betreff. `to` ist meist ihr `replyTo`.',
  ),
  input: MailContent.extend({ id: MessageId }),
  result: '{ id, threadId }',
  recovery: 'repeat',
  prepare: ({ id, ...letter }, context) => prepareDelivery({ ...letter, answers: id }, context),
  lookUp: lookUpDelivery,
});

const BeforeDraft = z.object({ digest: z.string().nullable(), drafts: z.array(z.string()) });
const draftResult = ({ id, message }: Draft) => ({ draftId: id, threadId: message.threadId });

export const createDraft = writeTool({
  ...forMail,
  description: phrase(
    'Saves a draft for a person to send: a new mail with `subject`, or an answer with `answers`.',
    'Speichert einen Entwurf, den eine Person sendet: mit `subject` eine neue E-Mail, mit `answers` eine Antwort.',
  ),
  input: MailContent.extend({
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
  recovery: 'lookup',
  async prepare(letter, context) {
    const api = new GoogleApi(context);
    const { request, digest } = await composeDraft(api, letter, context);
    await context.remember('before', async () => ({
      digest,
      drafts: (await recentDrafts(api)).map(({ id }) => id),
    }));
    return api.effect(request, (answer) => draftResult(parseAnswer(Draft, answer)));
  },
  async lookUp(_letter, context) {
    const api = new GoogleApi(context);
    const before = BeforeDraft.safeParse(context.memory.before).data;
    if (!before) return undefined;
    for (const draft of await recentDrafts(api)) {
      if (!before.drafts.includes(draft.id) && (await hasDigest(api, draft.message, before.digest)))
        return draftResult(draft);
    }
    return undefined;
  },
});
