import { Notifications } from '../../schemas/notices/notices.ts';
import { en } from '../../schemas/phrase.ts';
import { readVariable } from '../arguments.ts';
import type { Context } from '../context.ts';
import { exitCodes, type ExitCode } from '../failure.ts';
import { styled, timeOf } from '../terminal/text.ts';

interface Options {
  mail?: boolean;
  webhookFrom?: string;
  removeWebhook?: boolean;
  test?: boolean;
}

const path = '/notifications';

export async function notices({ api, output }: Context, { test, ...changes }: Options): Promise<ExitCode> {
  const { mail, webhookFrom, removeWebhook } = changes;
  const webhookUrl = removeWebhook ? null : webhookFrom && readVariable('--webhook-from', webhookFrom);
  const saved = await (Object.keys(changes).length > 0
    ? api.call('PUT', path, Notifications, { body: { mail, webhookUrl } })
    : api.get(path, Notifications));
  output.print(
    `Mail     ${!saved.mail ? 'off' : saved.canMail ? 'on' : 'needs STELLWERK_SMTP_URL, and an email of yours'}`,
    `Webhook  ${saved.webhookHost ?? 'none'}`,
  );
  if (saved.signingSecret) output.print('Its signing secret is shown only this once:', saved.signingSecret);

  const { failures } = test ? await api.call('POST', `${path}/test`, Notifications) : saved;
  const failed = Object.entries(failures).flatMap(([channel, failure]) =>
    failure ? [styled('red', `The ${channel} failed at ${timeOf(failure.at)}: ${en(failure.message)}`)] : [],
  );
  output.printAll(test && failed.length === 0 ? ['A test notice was delivered.'] : failed);
  output.document({ ...saved, failures });
  return test && failed.length > 0 ? exitCodes.failure : exitCodes.success;
}
