import type { Account } from '../../schemas/accounts/accounts.ts';
import { de, en, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findDepartures, findHandedOverSince } from '../../store/handovers/departures.ts';
import { addTo, type HandoverRecord } from '../../store/handovers/handovers.ts';
import { loadChannels } from '../../store/notices/channels.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { openChannels } from '../notices/channels.ts';
import type { Message } from '../notices/messages.ts';
import { send } from '../notices/sending.ts';
import type { CommonServices } from '../services.ts';
import { handleOf, ownerOf } from '../workspaces/access.ts';
import { loadSettings } from '../workspaces/settings.ts';

const shownForMs = 90 * 24 * 3600_000;

/** For the leaver's account page, since neither a mail nor a webhook may reach them. */
export async function recentHandoversOf(email: string): Promise<NonNullable<Account['handedOver']>> {
  const views = [];
  for (const { workspace, handedOver } of await findHandedOverSince(
    email,
    new Date(Date.now() - shownForMs),
  )) {
    const { name } = await loadSettings(workspace);
    if (handedOver) views.push({ workspace: name, to: handedOver.to, at: handedOver.at.toISOString() });
  }
  return views;
}

/** Tells the successor, and also the leaver, since runs that were private to them are now another's to see. */
export async function tellOfHandover(services: CommonServices, handover: HandoverRecord): Promise<void> {
  const { _id: id, workspace, from, owner, told } = handover;
  const [[departure], successor] = await Promise.all([
    findDepartures(workspace, [from]),
    findMember(workspace, owner),
  ]);
  if (!departure || !successor) return;
  const { name, email, language } = departure;
  const leaver: Member = { id: from, workspace, name, email, language, role: 'user' };
  const toAccept =
    handover.workflows.length > 0
      ? phrase(', and waits for you to accept it', '. Bitte nehmen Sie die Übergabe an')
      : verbatim('');
  // Emails and not names, which a chat would read as markup.
  const messages: [Member, Phrase, string][] = [
    [
      leaver,
      phrase(
        `Your workflows and your open and failed runs were handed to ${handleOf(successor)}`,
        `Ihre Workflows und Ihre offenen und fehlgeschlagenen Läufe wurden an ${handleOf(successor)} übergeben`,
      ),
      '/app/account',
    ],
    [
      successor,
      phrase(
        `The work of ${handleOf(leaver)} was handed to you${en(toAccept)}`,
        `Die Arbeit von ${handleOf(leaver)} wurde Ihnen übergeben${de(toAccept)}`,
      ),
      `/app/inbox?workspace=${workspace}`,
    ],
  ];
  for (const [member, text, path] of messages.filter(([each]) => !told.includes(each.id))) {
    const url = `${services.publicUrl}${path}`;
    const notice: Message = {
      id: `ntc_${id}_${member.id}`,
      type: 'handover',
      text,
      url,
      workspace,
      reminder: 0,
    };
    const channels = openChannels(services, member, await loadChannels(ownerOf(member)));
    const sent = await Promise.all(channels.map((channel) => send(services, member, channel, [notice])));
    if (sent.length === 0 || sent.includes(true)) await addTo(id, 'told', [member.id]);
  }
}
