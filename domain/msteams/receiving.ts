import type { IAdaptiveCard } from '@microsoft/teams.cards';
import { fingerprint } from '../../engine/fingerprint.ts';
import { Press, type Activity } from '../../schemas/msteams/activities.ts';
import {
  de,
  en,
  inLanguage,
  joinPhrases,
  languageOfLocale,
  mapPhrase,
  phrase,
  type Language,
  type Phrase,
} from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import type { BotRecord } from '../../store/msteams/bots.ts';
import { findLink, readdressLink } from '../../store/msteams/links.ts';
import { hasReceipt, insertReceipt } from '../../store/msteams/receipts.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { putPreferences } from '../accounts/preferences.ts';
import { parseOrRefuse, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { botResidencyProblem } from './bots.ts';
import { sendCard, Undelivered } from './connector.ts';
import { note } from './elements.ts';
import { greet, type Sender } from './linking.ts';
import { press } from './pressing.ts';
import { hear, type Linked } from './talking.ts';

const addressOf = ({ serviceUrl, conversation }: Activity) => ({ serviceUrl, chat: conversation.id });

const linkIdOf = (bot: BotRecord, account: string) => `lnk_${fingerprint([bot._id, account.toLowerCase()])}`;

/** The linked member's language, or else that of the sender's Teams. A member who has none yet takes that one. */
async function languageFor(bot: BotRecord, { from, locale }: Activity): Promise<Language> {
  const link = from.aadObjectId && (await findLink(linkIdOf(bot, from.aadObjectId)));
  const member = link && (await findMember(link.workspace, link.owner));
  if (member && member.language) return member.language;
  const language = languageOfLocale(locale ?? 'en');
  if (member && locale) await putPreferences(member, { language, detected: true });
  return language;
}

/** A conversation is private, and so are the link and the code. Nothing of them goes to a group or channel. */
async function senderOf(bot: BotRecord, activity: Activity): Promise<Sender> {
  const { from, conversation } = activity;
  if (conversation.conversationType !== 'personal')
    throw new Refusal(
      'forbidden',
      phrase(
        'I answer only in a personal chat. Please write to me there.',
        'Ich antworte nur im persönlichen Chat. Bitte schreiben Sie mir dort.',
      ),
    );
  if (!from.aadObjectId)
    throw new Refusal(
      'forbidden',
      phrase(
        'I answer only accounts of this organisation.',
        'Ich antworte nur auf Nachrichten aus dieser Organisation.',
      ),
    );
  const outside = await botResidencyProblem(bot);
  if (outside)
    throw new Refusal(
      'forbidden',
      mapPhrase(outside, (text) => `${text}.`),
    );
  const id = linkIdOf(bot, from.aadObjectId);
  return { id, name: from.name ?? '', address: addressOf(activity) };
}

async function linkedAs(bot: BotRecord, { id, address }: Sender): Promise<Linked | undefined> {
  const link = await findLink(id);
  const member = link && (await findMember(link.workspace, link.owner));
  if (!link || !member) return undefined;
  if (link.serviceUrl !== address.serviceUrl || link.chat !== address.chat) await readdressLink(id, address);
  return { bot, link, member };
}

function wordsOf(error: unknown): Phrase {
  if (!(error instanceof Refusal)) throw error;
  return error.kind === 'invalid' && error.problems ? describeProblems(error.problems) : error.phrase;
}

const noFiles = phrase(
  'I cannot read files or pictures in Teams. Send your message again without them.',
  'Dateien und Bilder kann ich in Teams nicht lesen. Senden Sie Ihre Nachricht bitte ohne sie.',
);

async function answerTo(
  services: ApiServices,
  bot: BotRecord,
  activity: Activity,
  receipt: string,
  language: Language,
): Promise<IAdaptiveCard | undefined> {
  const sender = await senderOf(bot, activity);
  const text = activity.text?.trim() ?? '';
  const linked = await linkedAs(bot, sender);
  if (!linked) return greet(services, bot, sender, text, language);
  // Teams attaches the message itself as HTML, and a preview of its links as cards.
  if (activity.attachments?.some(({ contentType }) => /^image\/|\.file\./.test(contentType)))
    return note(inLanguage(noFiles, language));
  const said = await hear(services, linked, text, receipt).catch((error: unknown) => {
    const isBusy = error instanceof Refusal && error.kind === 'conflict';
    const cause = wordsOf(error);
    const refusal = phrase(
      `Your message was not taken. ${en(cause)}`,
      `Ihre Nachricht wurde nicht angenommen. ${de(cause)}`,
    );
    const remedy = isBusy ? [phrase('/stop stops the reply.', '/stop stoppt die Antwort.')] : [];
    return joinPhrases([refusal, ...remedy], '\n');
  });
  return said === undefined ? undefined : note(inLanguage(said, language));
}

/** The receipt comes last, so that a message that was cut off can come again. Its key keeps it from a second reply. */
async function receiveMessage(services: ApiServices, bot: BotRecord, activity: Activity): Promise<void> {
  if (!activity.id)
    throw new Refusal('invalid', phrase('A message needs an id.', 'Eine Nachricht braucht eine ID.'));
  const receipt = fingerprint([bot._id, activity.conversation.id, activity.id]);
  if (await hasReceipt(receipt)) return;
  const language = await languageFor(bot, activity);
  const answer = await answerTo(services, bot, activity, receipt, language).catch((error: unknown) =>
    note(inLanguage(wordsOf(error), language)),
  );
  await insertReceipt(receipt);
  if (!answer) return;
  await sendCard(services, bot, addressOf(activity), answer).catch((error: unknown) => {
    // The bot's `failure` tells the admin.
    if (!(error instanceof Undelivered)) throw error;
  });
}

async function receivePress(services: ApiServices, bot: BotRecord, activity: Activity): Promise<Phrase> {
  const linked = await linkedAs(bot, await senderOf(bot, activity));
  if (!linked)
    return phrase(
      'Your account is not linked. Write to me first.',
      'Ihr Konto ist nicht verknüpft. Schreiben Sie mir zuerst.',
    );
  await press(services, linked, parseOrRefuse(Press, activity.value).action);
  return phrase('Done.', 'Erledigt.');
}

/** Takes an activity that the gate has let in. Gives the body of the answer, if Teams expects one. */
export async function receive(services: ApiServices, bot: BotRecord, activity: Activity) {
  if (activity.type === 'message') await receiveMessage(services, bot, activity);
  if (activity.type !== 'invoke' || activity.name !== 'adaptiveCard/action') return undefined;
  const language = await languageFor(bot, activity);
  const words = inLanguage(await receivePress(services, bot, activity).catch(wordsOf), language);
  // A refusal can quote a value, and this answer is no card.
  const value = words.replace(/[<[]/g, '(').replace(/[>\]]/g, ')');
  return { statusCode: 200, type: 'application/vnd.microsoft.activity.message', value };
}
