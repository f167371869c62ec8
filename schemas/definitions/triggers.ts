import { z } from 'zod';
import { JsonObject } from '../json.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';
import { FormField } from './fields.ts';
import { Description, FieldName, TimeZone } from './names.ts';

export const KnownSender = z.enum(['github', 'shopify', 'stripe', 'slack']);

const PlainSignature = z.strictObject({
  header: z
    .string()
    .regex(
      /^[\w-]{1,100}$/,
      saying(
        phrase(
          'must be the name of a header, such as X-Signature',
          'muss der Name eines Headers sein, etwa X-Signature',
        ),
      ),
    ),
  algorithm: z.enum(['sha256', 'sha1', 'sha512']).default('sha256'),
  encoding: z.enum(['hex', 'base64']).default('hex'),
  prefix: z.string().max(100).default('').describe('What stands before the digest, such as `sha256=`.'),
});
export type PlainSignature = z.infer<typeof PlainSignature>;

const Signature = z
  .union([KnownSender, PlainSignature])
  .describe('How the sender signs the body. The secret is the `signingSecret` of the installation.');
export type Signature = z.infer<typeof Signature>;

const responsibility = Description.trim()
  .min(1)
  .optional()
  .describe('Which cases belong here. A model skips the others.');

const fields = z.record(FieldName, FormField);

export const Trigger = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('manual'), responsibility }),
  z.strictObject({ type: z.literal('form'), responsibility, fields }),
  z.strictObject({
    type: z.literal('public_form'),
    responsibility,
    fields,
    thanks: Description.trim().min(1).optional().describe('The text that follows a submission.'),
    privacyUrl: z
      .url({
        protocol: /^https?$/,
        ...saying(
          phrase(
            'must be an address that begins with https:// or http://',
            'muss eine Adresse sein, die mit https:// oder http:// beginnt',
          ),
        ),
      })
      .max(2000)
      .optional(),
  }),
  z.strictObject({
    type: z.literal('schedule'),
    responsibility,
    cron: z.string().max(500).describe('Minute, hour, day of month, month and day of week, as in Unix cron.'),
    timezone: TimeZone.optional().describe("By default the workflow's."),
  }),
  z.strictObject({
    type: z.literal('webhook'),
    responsibility,
    signature: Signature.optional(),
    handshake: z
      .enum(['meta', 'graph'])
      .optional()
      .describe("Whose check of the address is answered. Meta's verify token is the `signingSecret`."),
    dedupe: z
      .string()
      .max(1000)
      .optional()
      .describe('A template over `body`, `query` and `headers`. Deliveries with one value make one run.'),
  }),
  z.strictObject({
    type: z.literal('integration'),
    responsibility,
    event: z.string().min(1).max(200).describe('`service.event`, such as `gmail.new_mail`.'),
    input: JsonObject.default({}).describe('Which events count. It takes no templates.'),
  }),
]);
export type Trigger = z.infer<typeof Trigger>;
export type TriggerOf<Type extends Trigger['type']> = Extract<Trigger, { type: Type }>;

/** They always have a value. A start by hand may leave out those not required, and then gets a default. */
export const builtInFields: Record<'schedule' | 'webhook' | 'integration', Record<string, FormField>> = {
  schedule: {
    scheduled_at: { type: 'date', required: false, description: 'The time of the run. By default now.' },
  },
  integration: {
    event: { type: 'json', required: true, description: 'What happened, in the shape of that event.' },
  },
  webhook: {
    body: { type: 'json', required: false, description: 'The body of the delivery.' },
    query: { type: 'json', required: false, description: 'The parameters in its address.' },
  },
};

/** The fields that a trigger fills. A caller's `input` fills the same. */
export function fieldsOfTrigger(trigger: Trigger): Record<string, FormField> {
  if (trigger.type === 'manual') return {};
  return 'fields' in trigger ? trigger.fields : builtInFields[trigger.type];
}
