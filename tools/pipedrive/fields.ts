import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { Id } from './api.ts';

// The inputs have Pipedrive's own names, as its results do. Each schema's output is the request's body.

export const Text = z.string().trim().min(1).max(255);

const oneOrMore = (item: z.ZodType<string, string>) =>
  z
    .union([item, z.array(item).max(50)])
    .transform((given) => [given].flat().map((value, index) => ({ value, primary: index === 0 })))
    .optional()
    .apply(
      withHint,
      phrase(
        'One or a list. They replace all that are there.',
        'Ein Eintrag oder eine Liste. Alle vorhandenen werden ersetzt.',
      ),
    );

const shared = {
  owner_id: Id.optional().apply(withHint, phrase('A user of Pipedrive.', 'Ein Benutzer von Pipedrive.')),
  label_ids: z.array(Id).max(100).optional(),
  custom_fields: z
    .record(
      z
        .string()
        .regex(
          /^[0-9a-f]{40}$/,
          saying(
            phrase(
              "must be the field's API key of 40 characters",
              'muss der API-Schlüssel des Felds mit 40 Zeichen sein',
            ),
          ),
        ),
      z.unknown(),
    )
    .optional()
    .apply(withHint, phrase('By their API keys.', 'Jeweils mit dem API-Schlüssel des Felds.')),
};

export const PersonFields = z.strictObject({
  name: Text,
  emails: oneOrMore(
    Text.regex(
      /^[^\s@,;]+@[^\s@,;]+$/,
      saying(phrase('must be one email', 'muss genau eine E-Mail-Adresse sein')),
    ),
  ),
  phones: oneOrMore(Text),
  org_id: Id.optional(),
  ...shared,
});

export const OrganizationFields = z.strictObject({
  name: Text,
  address: Text.transform((value) => ({ value })).optional(),
  website: Text.optional(),
  ...shared,
});

export const DealStatus = z.enum(['open', 'won', 'lost']);

export const DealFields = z.strictObject({
  title: Text,
  value: z.number().optional(),
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .length(3)
    .optional()
    .apply(withHint, phrase('Such as EUR.', 'Etwa EUR.')),
  person_id: Id.optional(),
  org_id: Id.optional(),
  pipeline_id: Id.optional(),
  stage_id: Id.optional(),
  status: DealStatus.optional(),
  lost_reason: Text.optional(),
  probability: z.int().min(0).max(100).optional(),
  expected_close_date: z.iso.date().optional(),
  ...shared,
});
