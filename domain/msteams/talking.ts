import { MessageRequest } from '../../schemas/chat/conversations.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findConversation, removeConversation } from '../../store/chat/conversations.ts';
import type { BotRecord } from '../../store/msteams/bots.ts';
import { findLink, moveLink, type LinkRecord } from '../../store/msteams/links.ts';
import { openMirror, wakeOpenMirrors } from '../../store/msteams/mirrors.ts';
import { usableAgent } from '../agents/agents.ts';
import { createConversation } from '../chat/conversations.ts';
import { postMessage, stopReply } from '../chat/messages.ts';
import { parseOrRefuse, Refusal } from '../errors.ts';
import { inBackground } from '../runs/in-background.ts';
import type { ApiServices } from '../services.ts';
import { unlink } from './linking.ts';

export interface Linked {
  bot: BotRecord;
  link: LinkRecord;
  member: Member;
}

const help = phrase(
  `Write to me, and I answer.
/new begins a new conversation.
/stop stops the reply.
/unlink separates this account of Teams from yours at Stellwerk.`,
  `Schreiben Sie mir, und ich antworte.
/new beginnt eine neue Unterhaltung.
/stop stoppt die Antwort.
/unlink trennt dieses Teams-Konto von Ihrem Konto bei Stellwerk.`,
);

const unlinked = phrase('Your account is no longer linked.', 'Ihr Konto ist nicht mehr verknüpft.');

/** Starts the delivery at once. Otherwise the duty `teams` would, at its next look. */
export async function deliverSoon({ background, log }: ApiServices, link: LinkRecord, ...more: string[]) {
  for (const id of new Set([...more, ...(await wakeOpenMirrors(link))]))
    inBackground(log, id, background.deliverToTeams(id));
}

/** A new one if the last is gone, or was with another agent than the bot's. */
async function conversationOf(services: ApiServices, { bot, link, member }: Linked): Promise<string> {
  const agent = bot.agent === null ? undefined : await usableAgent(member, bot.agent);
  const last = link.conversation && (await findConversation(link.conversation));
  if (last && last.agent?.id === agent?._id) return last._id;
  const id = await createConversation(services, member, { agent: bot.agent });
  if (await moveLink(link, id)) return id;
  await removeConversation(id);
  const moved = await findLink(link._id);
  if (moved?.owner !== member.id) throw new Refusal('conflict', unlinked);
  return conversationOf(services, { bot, link: moved, member });
}

/** Gives what the bot itself has to say. The agent's answer comes later. */
export async function hear(
  services: ApiServices,
  linked: Linked,
  text: string,
  idempotencyKey: string,
): Promise<Phrase | undefined> {
  const { link, member } = linked;
  switch (text.toLowerCase()) {
    case '':
    case '/help':
      return help;
    case '/new':
      await moveLink(link, null);
      return phrase(
        'Your next message begins a new conversation.',
        'Mit Ihrer nächsten Nachricht beginnt eine neue Unterhaltung.',
      );
    case '/stop':
      if (link.conversation) await stopReply(services, member, link.conversation);
      await deliverSoon(services, link);
      return phrase(
        'Stopped. A workflow that was started goes on.',
        'Gestoppt. Ein schon gestarteter Workflow läuft weiter.',
      );
    case '/unlink':
      await unlink(member, link._id);
      return unlinked;
  }
  const message = parseOrRefuse(MessageRequest, { text });
  const conversation = await conversationOf(services, linked);
  // First, so that no crash leaves a reply that nobody delivers.
  await openMirror(conversation, link);
  await postMessage(services, member, conversation, { ...message, idempotencyKey });
  await deliverSoon(services, link, conversation);
  return undefined;
}
