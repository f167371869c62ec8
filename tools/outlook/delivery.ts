import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { autoSubmitted } from '../mail/automatic.ts';
import { awaitSettling } from '../microsoft/api.ts';
import { MailboxApi } from '../microsoft/mailbox.ts';
import {
  alreadyDone,
  type Effect,
  type ServiceContext,
  type WriteContext,
  type WriteTrace,
} from '../service.ts';
import { discardDraft, DraftRef, findMadeBy, finishDraft, planDraft, type Letter } from './drafts.ts';
import { folderPath } from './folders.ts';
import { copiesOf, findMessage, Message, messageFields, messagePath, refOf } from './messages.ts';

/** The draft that is to be sent, as it was when it was finished. */
const Draft = Message.extend({ finishedAt: z.number() });
type Draft = z.infer<typeof Draft>;

export const draftOf = ({ memory }: WriteTrace) => Draft.safeParse(memory.draft).data;

/** How long Outlook is given to show a mail as sent, after it has taken its draft. */
const showingMs = 30_000;

/** Graph has no idempotency key for mail. But sending uses up a draft, so a draft goes out once at most. */
export async function prepareDelivery(letter: Letter, context: WriteContext): Promise<Effect> {
  const api = new MailboxApi(context, letter.mailbox);
  let sent: Message | undefined;
  const spare: string[] = [];
  const draft = await context.remember(
    'draft',
    async () => {
      spare.push(...(await findLeftovers(api, context.idempotencyKey)));
      const made = await makeDraft(api, letter, context);
      spare.push(made.id);
      return made;
    },
    async (kept) => {
      const now = await findMessage(api, kept.id);
      // The sent mail counts first, since an untouched draft can linger after it has gone out.
      sent = await findSent(api, kept, now);
      if (sent || isUntouched(kept, now)) return false;
      if (!context.isRepeat) return true;
      awaitSettling(sendingOf(kept, context), showingMs);
      throw new ToolFault(
        'refused',
        phrase(
          'its draft was changed or deleted, and the sent mail does not show it',
          'Der Entwurf wurde geändert oder gelöscht, und unter den gesendeten E-Mails ist er nicht zu finden',
        ),
      );
    },
  );
  if (sent) return alreadyDone(refOf(sent));
  // Only now is it settled which draft counts, since two workers may each have made one.
  for (const id of spare) if (id !== draft.id) await discardDraft(api, id);
  awaitSettling(sendingOf(draft, context));
  return sendDraft(api, draft, context);
}

/** A draft with attachments takes a while, so its sending can begin long after the attempt did. */
const sendingOf = ({ finishedAt }: Draft, { isRepeat, sentAt }: WriteContext) => ({
  isRepeat,
  sentAt: new Date(Math.max(finishedAt, sentAt.getTime())),
});

/** Drafts of earlier attempts, which a person could still send. The mail goes out even if they cannot be listed. */
async function findLeftovers(api: MailboxApi, write: string): Promise<string[]> {
  const found = await findMadeBy(api, write, folderPath(api, 'drafts')).catch(() => []);
  return found.map(({ id }) => id);
}

async function makeDraft(api: MailboxApi, letter: Letter, context: WriteContext): Promise<Draft> {
  const mark = autoSubmitted(context.isApproved, letter.answers !== undefined);
  const plan = await planDraft(api, letter, context, mark);
  const { id } = await api.fetch(DraftRef, plan.creation);
  try {
    await finishDraft(api, id, plan);
    const draft = await api.fetch(Message, { path: messagePath(api, id), query: { $select: messageFields } });
    return { ...draft, finishedAt: Date.now() };
  } catch (fault) {
    await discardDraft(api, id);
    throw fault;
  }
}

async function sendDraft(api: MailboxApi, draft: Draft, { isRepeat }: WriteContext): Promise<Effect> {
  const path = `${messagePath(api, draft.id)}/send`;
  const effect = await api.effect({ method: 'POST', path, headers: { 'content-length': '0' } }, () =>
    refOf(draft),
  );
  return {
    abandon: () => effect.abandon(),
    send: () =>
      effect.send().catch(async (fault: unknown) => {
        // After a refusal a retry makes a new draft. But the draft of a repeat may be on its way out.
        if (!isRepeat && fault instanceof ToolFault && fault.kind === 'refused')
          await discardDraft(api, draft.id);
        throw fault;
      }),
  };
}

export async function lookUpDelivery({ mailbox }: Letter, context: ServiceContext & WriteTrace) {
  const [api, draft] = [new MailboxApi(context, mailbox), draftOf(context)];
  const sent = draft && (await findSent(api, draft, await findMessage(api, draft.id)));
  return sent && refOf(sent);
}

/** Microsoft says that the sent mail keeps the id of its draft. It does not always, but it keeps the Message-ID. */
async function findSent(api: MailboxApi, draft: Draft, now: Message | undefined) {
  if (now && !now.isDraft) return now;
  return (await copiesOf(api, draft.internetMessageId)).find(({ isDraft }) => !isDraft);
}

/** Any change counts, since a draft that Exchange has taken for sending still shows as a draft for a while. */
const isUntouched = (draft: Draft, now: Message | undefined) =>
  now?.changeKey === draft.changeKey && now.parentFolderId === draft.parentFolderId;
