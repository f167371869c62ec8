import { createHmac } from 'node:crypto';
import type { Channel, Notice } from '../../schemas/notices/notices.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadChannels, noteDelivery } from '../../store/notices/channels.ts';
import { isOutage } from '../errors.ts';
import type { CommonServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';

const listedInMail = 50;
const webhookTimeoutMs = 10_000;

export const placeOfWebhook = (member: string): string => `notices/${member}`;

/** Sends one mail, or a request for each notice. False if that failed, which the member can look up. */
export async function send(
  services: CommonServices,
  member: Member,
  channel: Channel,
  notices: Notice[],
): Promise<boolean> {
  const failure = await (channel === 'mail' ? mail : post)(services, member, notices).catch(
    (error: unknown) => {
      if (isOutage(error)) throw error;
      return (error as Error).message;
    },
  );
  if (failure)
    services.log.warn({ member: member.id, channel, cause: failure }, 'A notice was not delivered.');
  await noteDelivery(ownerOf(member), channel, failure);
  return failure === undefined;
}

async function mail(
  { mailer, publicUrl }: CommonServices,
  { email = '' }: Member,
  notices: Notice[],
): Promise<undefined> {
  const [first] = notices;
  const more = notices.length - listedInMail;
  const paragraphs = [
    ...notices
      .slice(0, listedInMail)
      .map(({ text, url, expiresAt }) =>
        [`${text}.`, expiresAt && `It expires at ${expiresAt.slice(0, 16).replace('T', ' ')} UTC.`, url]
          .filter(Boolean)
          .join('\n'),
      ),
    ...(more > 0 ? [`And ${more} more:\n${publicUrl}/inbox`] : []),
    `-- \nOpening a link decides nothing. You can switch these mails off:\n${publicUrl}/account`,
  ];
  const subject = first && notices.length === 1 ? first.text : `${notices.length} runs need you`;
  await mailer?.send({ to: email, subject, text: paragraphs.join('\n\n') });
}

/** Signed as the Standard Webhooks specification says. */
async function post(
  { vault, outbound }: CommonServices,
  member: Member,
  notices: Notice[],
): Promise<undefined> {
  const { sealedWebhook } = await loadChannels(ownerOf(member));
  const opened = sealedWebhook && vault.open(sealedWebhook, placeOfWebhook(member.id));
  if (!opened)
    throw new Error('The webhook was saved under another STELLWERK_SECRET. Set its address again.');
  const { url, secret } = JSON.parse(opened) as { url: string; secret: string };
  const http = await outbound.clientFor(member);
  for (const notice of notices) {
    const [body, timestamp] = [JSON.stringify(notice), String(Math.floor(Date.now() / 1000))];
    const signature = createHmac('sha256', Buffer.from(secret.slice('whsec_'.length), 'base64'))
      .update(`${notice.id}.${timestamp}.${body}`)
      .digest('base64');
    const headers = {
      'content-type': 'application/json',
      'webhook-id': notice.id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    };
    const request = { method: 'POST', url: new URL(url), headers, body: Buffer.from(body) };
    const { status } = await (
      await http.open({ ...request, timeoutMs: webhookTimeoutMs, reuseConnection: false })
    ).send();
    if (status < 200 || status > 299) throw new Error(`${request.url.host} answered ${status}`);
  }
}
