import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { GoogleApi } from '../google/api.ts';
import { apiPath, parseAnswer } from '../http/api.ts';
import { autoSubmitted } from '../mail/automatic.ts';
import {
  alreadyDone,
  type Effect,
  type ServiceContext,
  type WriteContext,
  type WriteTrace,
} from '../service.ts';
import { composeDraft, Draft, findDraft, hasDigest, type Letter } from './drafts.ts';
import { mailbox, Message, MessageRef } from './messages.ts';

/** Gmail has no idempotency key. But it deletes a draft when it sends it, so a draft goes out once at most. */
const Delivery = z.object({
  draft: Draft,
  digest: z.string().nullable(),
  /** What the thread had sent before. */
  earlier: z.array(z.string()),
});
type Delivery = z.infer<typeof Delivery>;

/** Nothing says what two overlapping sends of one draft do, so the first gets this long to finish. */
const settlingMs = 10_000;

export function deliveryOf({ memory }: WriteTrace): Delivery | undefined {
  return Delivery.safeParse(memory.delivery).data;
}

export async function prepareDelivery(letter: Letter, context: WriteContext): Promise<Effect> {
  const api = new GoogleApi(context);
  const isSpent = async ({ draft }: Delivery) =>
    (await findDraft(api, draft.id))?.message.id !== draft.message.id;
  let sent: MessageRef | undefined;
  const delivery = await context.remember(
    'delivery',
    () => saveDraft(api, letter, context),
    async (kept) => {
      if (!(await isSpent(kept))) return false;
      // Also after a refusal: a draft that waits out a limit can be sent by hand.
      sent = await findSent(api, kept);
      if (sent || !context.isRepeat) return !sent;
      throw new ToolFault(
        'refused',
        phrase(
          'its draft was changed or deleted, and the sent mail does not show it',
          'Der Entwurf wurde geändert oder gelöscht, und unter den gesendeten E-Mails ist er nicht zu finden',
        ),
      );
    },
  );
  if (sent) return alreadyDone(sent);
  const waitMs = context.isRepeat ? context.sentAt.getTime() + settlingMs - Date.now() : 0;
  if (waitMs > 0)
    throw new ToolFault(
      'busy',
      phrase('Gmail may still be sending it', 'Gmail sendet die E-Mail womöglich noch'),
      waitMs,
    );
  const request = { method: 'POST', path: `${mailbox}/drafts/send`, json: { id: delivery.draft.id } };
  return api.effect(request, (answer) => parseAnswer(MessageRef, answer));
}

export async function lookUpDelivery(_input: unknown, context: ServiceContext & WriteTrace) {
  const delivery = deliveryOf(context);
  return delivery && findSent(new GoogleApi(context), delivery);
}

async function saveDraft(api: GoogleApi, letter: Letter, context: WriteContext): Promise<Delivery> {
  const mark = autoSubmitted(context.isApproved, letter.answers !== undefined);
  const { request, digest, threadId } = await composeDraft(api, letter, context, mark);
  const earlier = threadId ? await sentIn(api, threadId) : [];
  return { draft: await api.fetch(Draft, request), digest, earlier: earlier.map(({ id }) => id) };
}

/** Asks for the thread, since a search may not show a new mail yet. */
async function sentIn(api: GoogleApi, threadId: string): Promise<MessageRef[]> {
  const request = { path: mailbox + apiPath`/threads/${threadId}`, query: { format: 'minimal' } };
  const { messages = [] } = (await api.find(z.object({ messages: z.array(Message) }), request)) ?? {};
  return messages.filter(({ labelIds }) => labelIds.includes('SENT')).map(({ id }) => ({ id, threadId }));
}

async function findSent(
  api: GoogleApi,
  { draft, digest, earlier }: Delivery,
): Promise<MessageRef | undefined> {
  for (const message of await sentIn(api, draft.message.threadId)) {
    if (!earlier.includes(message.id) && (await hasDigest(api, message, digest))) return message;
  }
  return undefined;
}
