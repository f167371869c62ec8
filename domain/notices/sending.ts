import { createHmac } from 'node:crypto';
import type { Channel, Notice } from '../../schemas/notices/notices.ts';
import { en, inLanguage, phrase, phraseOf, PhrasedError } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadChannels, noteDelivery } from '../../store/notices/channels.ts';
import { isOutage } from '../errors.ts';
import type { CommonServices } from '../services.ts';
import { ownerOf } from '../workspaces/access.ts';
import { readerOf } from '../workspaces/reader.ts';
import { mailOf, type Message } from './messages.ts';

const webhookTimeoutMs = 10_000;

export const placeOfWebhook = (member: string): string => `notices/${member}`;

/** Sends one mail, or a request for each notice. False if that failed, which the member can look up. */
export async function send(
  services: CommonServices,
  member: Member,
  channel: Channel,
  messages: Message[],
): Promise<boolean> {
  const failure = await (channel === 'mail' ? mail : post)(services, member, messages).catch(
    (error: unknown) => {
      if (isOutage(error)) throw error;
      return phraseOf(error);
    },
  );
  if (failure)
    services.log.warn({ member: member.id, channel, cause: en(failure) }, 'A notice was not delivered.');
  await noteDelivery(ownerOf(member), channel, failure);
  return failure === undefined;
}

async function mail(
  { mailer, publicUrl }: CommonServices,
  member: Member,
  messages: Message[],
): Promise<undefined> {
  const reader = await readerOf(member);
  await mailer?.send(member.email ?? '', reader.language, mailOf(messages, reader, publicUrl));
}

/** Signed as the Standard Webhooks specification says. */
async function post(
  { vault, outbound }: CommonServices,
  member: Member,
  messages: Message[],
): Promise<undefined> {
  const { sealedWebhook } = await loadChannels(ownerOf(member));
  const opened = sealedWebhook && vault.open(sealedWebhook, placeOfWebhook(member.id));
  if (!opened)
    throw new PhrasedError(
      phrase(
        'The webhook was saved under another STELLWERK_SECRET. Set its address again.',
        'Der Webhook wurde unter einem anderen STELLWERK_SECRET gespeichert. Geben Sie seine Adresse erneut ein.',
      ),
    );
  const { url, secret } = JSON.parse(opened) as { url: string; secret: string };
  const http = await outbound.clientFor(member);
  for (const { inMail, ...message } of messages) {
    const notice: Notice = { ...message, text: inLanguage(message.text, member.language ?? 'en') };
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
    if (status < 200 || status > 299)
      throw new PhrasedError(
        phrase(`${request.url.host} answered ${status}`, `${request.url.host} hat mit ${status} geantwortet`),
      );
  }
}
