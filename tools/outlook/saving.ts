import { z } from 'zod';
import { de, en, phrase, PhrasedError } from '../../schemas/phrase.ts';
import { AnswerLost, ToolFault } from '../faults.ts';
import { parseAnswer } from '../http/api.ts';
import { awaitSettling, fold } from '../microsoft/api.ts';
import { MailboxApi } from '../microsoft/mailbox.ts';
import {
  alreadyDone,
  type Effect,
  type ServiceContext,
  type WriteContext,
  type WriteTrace,
} from '../service.ts';
import {
  discardDraft,
  DraftRef,
  findMadeBy,
  finishDraft,
  planDraft,
  type DraftPlan,
  type Letter,
} from './drafts.ts';
import { messagePath, Recipient } from './messages.ts';

// A draft for a person to send. It carries the write's key, by which a repeat finds it and adds what it lacks.

type DraftRef = z.infer<typeof DraftRef>;

const resultOf = ({ id, conversationId }: DraftRef) => ({ draftId: id, threadId: conversationId });

export async function prepareSaving(letter: Letter, context: WriteContext): Promise<Effect> {
  const api = new MailboxApi(context, letter.mailbox);
  const saved = context.isRepeat ? await findSaved(api, letter, context.idempotencyKey) : undefined;
  if (saved?.isWhole) return alreadyDone(resultOf(saved.draft));
  awaitSettling(context);
  const plan = await planDraft(api, letter, context);
  if (!saved) return create(api, plan);
  const rest = {
    correction: saved.isAddressed ? undefined : plan.correction,
    files: plan.files.slice(saved.attached),
  };
  return {
    abandon: () => undefined,
    send: () => finishDraft(api, saved.draft.id, rest).then(() => resultOf(saved.draft)),
  };
}

export async function lookUpSaving(letter: Letter, context: ServiceContext & WriteTrace) {
  const saved = await findSaved(new MailboxApi(context, letter.mailbox), letter, context.idempotencyKey);
  return saved?.isWhole ? resultOf(saved.draft) : undefined;
}

async function create(api: MailboxApi, plan: DraftPlan): Promise<Effect> {
  const creation = await api.effect(plan.creation, (answer) => parseAnswer(DraftRef, answer));
  // This kind of fault leads to a repeat.
  const unfinished = (fault: PhrasedError) =>
    new ToolFault(
      'error',
      phrase(
        `the draft is not finished: ${en(fault.phrase)}`,
        `Der Entwurf ist unvollständig: ${de(fault.phrase)}`,
      ),
    );
  return {
    abandon: () => creation.abandon(),
    async send() {
      const created = await creation.send().catch((fault: unknown) => {
        throw fault instanceof AnswerLost ? unfinished(fault) : fault;
      });
      const draft = DraftRef.parse(created);
      await finishDraft(api, draft.id, plan).catch(async (fault: unknown) => {
        if (!(fault instanceof ToolFault)) throw fault;
        // A refusal promises that nothing has happened, so the draft has to go first.
        throw fault.kind === 'refused' && (await discardDraft(api, draft.id)) ? fault : unfinished(fault);
      });
      return resultOf(draft);
    },
  };
}

/** The draft of an earlier attempt, and how far it got. One that a person has sent meanwhile is whole. */
async function findSaved(api: MailboxApi, letter: Letter, write: string) {
  const [draft] = await findMadeBy(api, write);
  if (!draft) return undefined;
  if (!draft.isDraft) return { draft, isWhole: true };
  const path = messagePath(api, draft.id);
  const wanted = [letter.attachments ?? []].flat().length;
  const attached = wanted && (await countAttachments(api, path));
  const isAddressed = !letter.answers || (await goesOnlyTo(api, path, letter));
  return { draft, attached, isAddressed, isWhole: isAddressed && attached >= wanted };
}

/** The pictures that an answer takes along from its mail are inline, and do not count. */
async function countAttachments(api: MailboxApi, path: string): Promise<number> {
  const request = { path: `${path}/attachments`, query: { $select: 'isInline' } };
  const { items } = await api.list(z.object({ isInline: z.boolean().default(false) }), request);
  return items.filter(({ isInline }) => !isInline).length;
}

async function goesOnlyTo(api: MailboxApi, path: string, { to }: Letter): Promise<boolean> {
  const Addressed = z.object({ toRecipients: z.array(Recipient) });
  const { toRecipients } = await api.fetch(Addressed, { path, query: { $select: 'toRecipients' } });
  const wanted = to.map(({ address }) => fold(address));
  return toRecipients.every(({ emailAddress }) => wanted.includes(fold(emailAddress.address)));
}
