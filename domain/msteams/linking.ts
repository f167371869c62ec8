import { randomInt } from 'node:crypto';
import type { IAdaptiveCard } from '@microsoft/teams.cards';
import type { Person } from '../../schemas/accounts/accounts.ts';
import { limits } from '../../schemas/limits.ts';
import type { ChatAddress } from '../../schemas/msteams/activities.ts';
import { inLanguage, phrase, type Language } from '../../schemas/phrase.ts';
import { translatorFor } from '../../schemas/waits/reader.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findBot, findBotsOf, type BotRecord } from '../../store/msteams/bots.ts';
import { findLinksOf, removeLinks, saveLink } from '../../store/msteams/links.ts';
import { confirmOffer, countGuess, findOffer, removeOffer, saveOffer } from '../../store/msteams/offers.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { membershipsOf } from '../accounts/membership.ts';
import { Refusal } from '../errors.ts';
import type { CommonServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import { hashOf, newToken } from '../workspaces/tokens.ts';
import { note, opens } from './elements.ts';

// The address goes from Teams to the browser, and a code comes back the other way. So whoever is sent another's
// address links nothing by confirming it, and whoever is sent another's code links nothing by typing it.

export const linkPath = '/msteams/link';

/** An account of Teams in its personal chat with a bot. */
export interface Sender {
  /** That of its link. */
  id: string;
  name: string;
  address: ChatAddress;
}

const lapsed = () =>
  new Refusal(
    'not_found',
    phrase(
      'This link is used up or has expired. Write to the bot for a new one.',
      'Dieser Link wurde schon benutzt oder ist abgelaufen. Schreiben Sie dem Bot, um einen neuen zu erhalten.',
    ),
  );

/** The answer to someone who is not linked. */
export async function greet(
  { publicUrl }: CommonServices,
  bot: BotRecord,
  { id, name, address }: Sender,
  text: string,
  language: Language,
): Promise<IAdaptiveCard> {
  const t = translatorFor({ language });
  const code = text.replace(/[\s-]/g, '');
  const offer = /^\d{6,10}$/.test(code) && (await countGuess(id));
  if (offer) {
    const member =
      offer.owner && offer.codeHash === hashOf(code) && (await findMember(bot.workspace, offer.owner));
    if (!member)
      return note(
        t(
          'That is not the code. Look again, or write anything else for a new link.',
          'Das ist nicht der Code. Sehen Sie noch einmal nach, oder schreiben Sie etwas anderes, um einen neuen Link zu erhalten.',
        ),
      );
    await audited(member, { action: 'msteams_account.linked', subject: bot.key, details: { name } }, () =>
      saveLink({ _id: id, ...ownerOf(member), bot: bot._id, name, ...address, conversation: null }),
    );
    await removeOffer(id);
    const who = member.email ?? member.name;
    const welcome = phrase(
      `You are linked to ${who}. Write your message now, or /help.`,
      `Sie sind jetzt mit ${who} verknüpft. Schreiben Sie Ihre Nachricht. Hilfe erhalten Sie mit /help.`,
    );
    return note(inLanguage(welcome, member.language ?? language));
  }
  const token = newToken();
  await saveOffer({
    _id: id,
    workspace: bot.workspace,
    bot: bot._id,
    name,
    tokenHash: hashOf(token),
    owner: null,
    codeHash: null,
    guesses: 0,
    expiresAt: new Date(Date.now() + limits.msTeamsLinkMinutes * 60_000),
  });
  return note(
    t(
      'First link your account. Sign in to Stellwerk, and then send me the code that it shows you.',
      'Verknüpfen Sie zuerst Ihr Konto. Melden Sie sich bei Stellwerk an, und senden Sie mir dann den Code, den Sie dort sehen.',
    ),
    opens(t('Sign in to Stellwerk', 'Bei Stellwerk anmelden'), `${publicUrl}${linkPath}/${token}`),
  );
}

export async function getOffer(person: Person, token: string) {
  const offer = await findOffer(hashOf(token));
  const bot = offer && (await findBot(offer.bot));
  if (!offer || !bot) throw lapsed();
  const membership = (await membershipsOf(person)).find(({ member }) => member.workspace === bot.workspace);
  if (!membership)
    throw new Refusal(
      'forbidden',
      phrase(
        "You are no member of this bot's workspace. Ask an admin for an invitation.",
        'Sie sind kein Mitglied im Arbeitsbereich dieses Bots. Bitten Sie einen Admin um eine Einladung.',
      ),
    );
  if (offer.owner !== null && offer.owner !== membership.member.id) throw lapsed();
  return { member: membership.member, workspace: membership.name, bot: bot.key, name: offer.name };
}

/** Gives the code, which works only from the account of Teams that got this token. */
export async function acceptOffer(member: Member, token: string): Promise<string> {
  const code = String(randomInt(10_000_000, 100_000_000));
  if (!(await confirmOffer(hashOf(token), member.id, hashOf(code)))) throw lapsed();
  return `${code.slice(0, 4)} ${code.slice(4)}`;
}

export async function getLinks(member: Member): Promise<{ id: string; name: string; bot: string }[]> {
  const [links, bots] = await Promise.all([findLinksOf(member.id), findBotsOf(member.workspace)]);
  return links.flatMap(({ _id: id, name, bot }) =>
    bots.filter(({ _id }) => _id === bot).map(({ key }) => ({ id, name, bot: key })),
  );
}

export async function unlink(member: Member, id: string): Promise<void> {
  const link = (await getLinks(member)).find((each) => each.id === id);
  if (!link) return;
  await audited(
    member,
    { action: 'msteams_account.unlinked', subject: link.bot, details: { name: link.name } },
    () => removeLinks({ _id: id, owner: member.id }),
  );
}
