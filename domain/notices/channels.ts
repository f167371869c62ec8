import { randomBytes } from 'node:crypto';
import { limits } from '../../schemas/limits.ts';
import type { Channel, NotificationRequest, Notifications } from '../../schemas/notices/notices.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { newId } from '../../store/ids.ts';
import { loadChannels, saveChannels, type ChannelsRecord } from '../../store/notices/channels.ts';
import { Refusal } from '../errors.ts';
import { countAttempt } from '../rate-limit.ts';
import type { ApiServices, CommonServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';
import type { Message } from './messages.ts';
import { placeOfWebhook, send } from './sending.ts';

function canMail({ mailer }: CommonServices, { email }: Member): boolean {
  // The first admin's email until they choose one.
  return !!mailer && !!email && email !== 'admin@localhost';
}

export function openChannels(
  services: CommonServices,
  member: Member,
  { mail = true, sealedWebhook }: ChannelsRecord,
): Channel[] {
  return [
    ...(mail && canMail(services, member) ? ['mail' as const] : []),
    ...(sealedWebhook ? ['webhook' as const] : []),
  ];
}

export async function getNotifications(services: ApiServices, member: Member): Promise<Notifications> {
  const { mail = true, webhookHost = null, failures } = await loadChannels(ownerOf(member));
  return {
    mail,
    canMail: canMail(services, member),
    webhookHost,
    failures: { mail: null, webhook: null, ...failures },
  };
}

/** What the request leaves out stays. A new address gets a new signing secret. */
export async function putNotifications(
  services: ApiServices,
  member: Member,
  { mail, webhookUrl: url }: NotificationRequest,
): Promise<Notifications> {
  const secret = url ? `whsec_${randomBytes(32).toString('base64')}` : undefined;
  const webhookHost = url && new URL(url).host;
  const sealedWebhook =
    url && services.vault.seal(JSON.stringify({ url, secret }), placeOfWebhook(member.id));
  await audited(
    member,
    { action: 'notifications.changed', subject: member.id, details: { mail, webhookHost } },
    () => saveChannels(ownerOf(member), { mail, webhookHost, sealedWebhook, failures: {} }),
  );
  return { ...(await getNotifications(services, member)), signingSecret: secret };
}

/** Sends a notice through each channel now. The answer's `failures` tell how that went. */
export async function testNotifications(services: ApiServices, member: Member): Promise<Notifications> {
  const channels = openChannels(services, member, await loadChannels(ownerOf(member)));
  if (channels.length === 0)
    throw new Refusal(
      'conflict',
      phrase(
        'Nothing can reach you. Set a webhook, or ask the operator for STELLWERK_SMTP_URL.',
        'Sie sind auf keinem Weg erreichbar. Richten Sie einen Webhook ein, oder bitten Sie den Betreiber um einen Mailserver (STELLWERK_SMTP_URL).',
      ),
    );
  await countAttempt(`test/${member.id}`, limits.testNotices, phrase('test notices', 'Testnachrichten'));
  const notice: Message = {
    id: newId('ntc'),
    type: 'test',
    text: phrase('Notices from Stellwerk reach you', 'Benachrichtigungen von Stellwerk erreichen Sie'),
    url: `${services.publicUrl}/inbox`,
    workspace: member.workspace,
    reminder: 0,
  };
  await Promise.all(channels.map((channel) => send(services, member, channel, [notice])));
  return getNotifications(services, member);
}
