import type { IAdaptiveCard } from '@microsoft/teams.cards';
import { fingerprint } from '../../engine/fingerprint.ts';
import { Press, type Activity } from '../../schemas/msteams/activities.ts';
import { en } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import type { BotRecord } from '../../store/msteams/bots.ts';
import { findLink, readdressLink } from '../../store/msteams/links.ts';
import { hasReceipt, insertReceipt } from '../../store/msteams/receipts.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { parseOrRefuse, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { botResidencyProblem } from './bots.ts';
import { sendCard, Undelivered } from './connector.ts';
import { note } from './elements.ts';
import { greet, type Sender } from './linking.ts';
import { press } from './pressing.ts';
import { hear, type Linked } from './talking.ts';

const addressOf = ({ serviceUrl, conversation }: Activity) => ({ serviceUrl, chat: conversation.id });

/** A conversation is private, and so are the link and the code. Nothing of them goes to a group or channel. */
async function senderOf(bot: BotRecord, activity: Activity): Promise<Sender> {
  const { from, conversation } = activity;
  if (conversation.conversationType !== 'personal')
    throw new Refusal('forbidden', 'I answer only in a personal chat. Please write to me there.');
  if (!from.aadObjectId) throw new Refusal('forbidden', 'I answer only accounts of this organisation.');
  const outside = await botResidencyProblem(bot);
  if (outside) throw new Refusal('forbidden', `${outside}.`);
  const id = `lnk_${fingerprint([bot._id, from.aadObjectId.toLowerCase()])}`;
  return { id, name: from.name ?? '', address: addressOf(activity) };
}

async function linkedAs(bot: BotRecord, { id, address }: Sender): Promise<Linked | undefined> {
  const link = await findLink(id);
  const member = link && (await findMember(link.workspace, link.owner));
  if (!link || !member) return undefined;
  if (link.serviceUrl !== address.serviceUrl || link.chat !== address.chat) await readdressLink(id, address);
  return { bot, link, member };
}

function wordsOf(error: unknown): string {
  if (!(error instanceof Refusal)) throw error;
  return error.kind === 'invalid' && error.problems ? en(describeProblems(error.problems)) : error.message;
}

async function answerTo(
  services: ApiServices,
  bot: BotRecord,
  activity: Activity,
  receipt: string,
): Promise<IAdaptiveCard | undefined> {
  const sender = await senderOf(bot, activity);
  const text = activity.text?.trim() ?? '';
  const linked = await linkedAs(bot, sender);
  if (!linked) return greet(services, bot, sender, text);
  // Teams attaches the message itself as HTML, and a preview of its links as cards.
  if (activity.attachments?.some(({ contentType }) => /^image\/|\.file\./.test(contentType)))
    return note('I cannot read files or pictures in Teams. Send your message again without them.');
  const said = await hear(services, linked, text, receipt).catch((error: unknown) => {
    const isBusy = error instanceof Refusal && error.kind === 'conflict';
    return `Your message was not taken. ${wordsOf(error)}${isBusy ? '\n/stop stops the reply.' : ''}`;
  });
  return said === undefined ? undefined : note(said);
}

/** The receipt comes last, so that a message that was cut off can come again. Its key keeps it from a second reply. */
async function receiveMessage(services: ApiServices, bot: BotRecord, activity: Activity): Promise<void> {
  if (!activity.id) throw new Refusal('invalid', 'A message needs an id.');
  const receipt = fingerprint([bot._id, activity.conversation.id, activity.id]);
  if (await hasReceipt(receipt)) return;
  const answer = await answerTo(services, bot, activity, receipt).catch((error: unknown) =>
    note(wordsOf(error)),
  );
  await insertReceipt(receipt);
  if (!answer) return;
  await sendCard(services, bot, addressOf(activity), answer).catch((error: unknown) => {
    // The bot's `failure` tells the admin.
    if (!(error instanceof Undelivered)) throw error;
  });
}

async function receivePress(services: ApiServices, bot: BotRecord, activity: Activity): Promise<string> {
  const linked = await linkedAs(bot, await senderOf(bot, activity));
  if (!linked) return 'Your account is not linked. Write to me first.';
  await press(services, linked, parseOrRefuse(Press, activity.value).action);
  return 'Done.';
}

/** Takes an activity that the gate has let in. Gives the body of the answer, if Teams expects one. */
export async function receive(services: ApiServices, bot: BotRecord, activity: Activity) {
  if (activity.type === 'message') await receiveMessage(services, bot, activity);
  if (activity.type !== 'invoke' || activity.name !== 'adaptiveCard/action') return undefined;
  const words = await receivePress(services, bot, activity).catch(wordsOf);
  // A refusal can quote a value, and this answer is no card.
  const value = words.replace(/[<[]/g, '(').replace(/[>\]]/g, ')');
  return { statusCode: 200, type: 'application/vnd.microsoft.activity.message', value };
}
