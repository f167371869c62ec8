import { z } from 'zod';
import { Json } from '../json.ts';
import { Phrase } from '../phrase.ts';
import { Problem } from '../problems.ts';
import { FormField } from './fields.ts';
import { Key } from './names.ts';
import { Access } from './workflow.ts';

export const WorkflowSummary = z
  .object({
    key: z.string(),
    name: z.string(),
    access: Access.describe('As last published. An unpublished workflow is private.'),
    version: z.int().nullable().describe('The newest published version.'),
  })
  .meta({ id: 'WorkflowSummary' });
export type WorkflowSummary = z.infer<typeof WorkflowSummary>;

export const Draft = z
  .object({
    ...WorkflowSummary.shape,
    description: z.string().optional().describe('As last published, for those who may not change it.'),
    definition: Json.optional().describe('For those who may read it.'),
    source: z.string().optional().describe('The text as it was saved, for those who may change it.'),
    revision: z.string().optional().describe('Changes with `source`.'),
    problems: z.array(Problem).describe('What keeps the draft from being published.'),
    warnings: z.array(Problem),
    changed: z.boolean().describe('Whether it, or a tool that it uses, differs from the newest version.'),
  })
  .meta({ id: 'Draft' });
export type Draft = z.infer<typeof Draft>;

/** The revision of what does not exist yet. */
export const noRevision = 'none';

export const RevisionQuery = z.strictObject({
  revision: z
    .string()
    .optional()
    .describe(
      `Answers 409 unless what is saved still has this revision. \`${noRevision}\` saves only under a new key.`,
    ),
});

export const Publication = z.object({ version: z.int(), warnings: z.array(Problem) });
export type Publication = z.infer<typeof Publication>;

export const Version = z
  .object({ version: z.int(), publishedAt: z.iso.datetime(), definition: Json.optional() })
  .meta({ id: 'Version' });
export type Version = z.infer<typeof Version>;

export const InstallationRequest = z.strictObject({
  version: z
    .int()
    .min(1)
    .optional()
    .describe(
      'By default the newest, but a change of `connections`, `paused`, `viewers`, `operators` or `signingSecret` keeps the version.',
    ),
  connections: z
    .record(Key, Key)
    .optional()
    .describe('For each service, the key of your connection. By default your only one there.'),
  paused: z.boolean().optional().describe('Pauses triggers that fire by themselves, not starts by hand.'),
  viewers: z.array(z.string()).max(200).optional().describe('Members who may see the runs that follow.'),
  operators: z
    .array(z.string())
    .max(200)
    .optional()
    .describe(
      'Members who see all its runs, hear when they stop, and may retry, resume, cancel, move and undo them.',
    ),
  signingSecret: z
    .string()
    .trim()
    .max(1000)
    .optional()
    .describe(
      'For a webhook with a `signature` or `handshake: meta`. It is never shown. Left out or blank, it stays.',
    ),
});
export type InstallationRequest = z.infer<typeof InstallationRequest>;

const Polling = z.object({
  since: z.iso
    .datetime()
    .nullable()
    .describe('Events from this time on start runs. Null until it has begun.'),
  polledAt: z.iso
    .datetime()
    .nullable()
    .describe('All that the service showed at this time has its run, or is in `unread`.'),
  error: z
    .object({ message: Phrase, needsConnection: z.boolean().optional(), at: z.iso.datetime() })
    .nullable()
    .describe('Of the last poll.'),
  unread: z
    .array(z.object({ id: z.string(), cause: Phrase, triedAt: z.iso.datetime(), isGivenUp: z.boolean() }))
    .describe('Events that could not be loaded. One that is given up has a run without a value.'),
});

export const Installation = z
  .object({
    workflow: z.string(),
    version: z.int(),
    paused: z.boolean(),
    viewers: z.array(z.string()),
    operators: z.array(z.string()),
    fields: z.record(z.string(), FormField).describe('The form of the installed version.'),
    webhookUrl: z.string().optional().describe('A secret: whoever has it can start runs.'),
    hasSigningSecret: z.boolean().optional().describe('For a webhook with a `signature`.'),
    handedOverUrls: z
      .array(z.string())
      .optional()
      .describe(
        'Further addresses, of installations that were handed to you. They end with the next rotation.',
      ),
    awaitsHandover: z
      .string()
      .optional()
      .describe('The handover that you have to accept before it uses your connections.'),
    formUrl: z.string().optional().describe('The page of a public form.'),
    connections: z.record(z.string(), z.string()).optional().describe('By service, if it needs any.'),
    missingConnections: z
      .array(z.string())
      .optional()
      .describe('The services at which it lacks one that works.'),
    polling: Polling.optional().describe('For an integration trigger that is not paused.'),
  })
  .meta({ id: 'Installation' });
export type Installation = z.infer<typeof Installation>;
