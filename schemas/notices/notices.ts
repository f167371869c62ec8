import { z } from 'zod';
import { phrase, Phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

export type Channel = 'mail' | 'webhook';

/** The input of the workflow that delivers notices. */
export interface Recipient {
  workspace: string;
  owner: string;
  channel: Channel;
}

/** It names no value of the run, since it leaves Stellwerk. */
export interface Notice {
  id: string;
  type: 'approval' | 'question' | 'interruption' | 'failure' | 'handover' | 'test';
  /** For people, in the member's language. */
  text: string;
  url: string;
  workspace: string;
  /** 0 the first time. */
  reminder: number;
  workflow?: string;
  run?: string;
  number?: number;
  step?: string | null;
  /** The id of the approval, question or interruption. */
  wait?: string;
  expiresAt?: string;
}

export const NotificationRequest = z.strictObject({
  mail: z.boolean().optional(),
  webhookUrl: z
    .url({
      protocol: /^https?$/,
      ...saying(
        phrase(
          'must be an address such as https://chat.example.com/hooks/…',
          'muss eine Adresse wie https://chat.example.com/hooks/… sein',
        ),
      ),
    })
    .max(2000)
    .nullable()
    .optional()
    .describe('Kept as a secret. Null removes it.'),
});
export type NotificationRequest = z.infer<typeof NotificationRequest>;

const Failure = z.object({ at: z.iso.datetime(), message: Phrase }).nullable();

export const Notifications = z
  .object({
    mail: z.boolean(),
    canMail: z.boolean().describe('False without a mail server, or without an email.'),
    webhookHost: z.string().nullable(),
    signingSecret: z.string().optional().describe('Shown only when `webhookUrl` is set.'),
    failures: z.object({ mail: Failure, webhook: Failure }).describe('Of the latest try, if it failed.'),
  })
  .meta({ id: 'Notifications' });
export type Notifications = z.infer<typeof Notifications>;
