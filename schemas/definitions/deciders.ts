import { z } from 'zod';
import { limits } from '../limits.ts';

// The keys that say who may decide. An approval and an `ask` step have them in common.

const MemberName = z.string().min(1);

/** Emails, member ids, or templates that give one or a list of them. */
export const MemberNames = z.array(MemberName).min(1).max(limits.namedDeciders);

const OneOrMoreNames = z.union([MemberNames, MemberName]);

export const Exclusions = OneOrMoreNames.describe(
  'Members who cannot decide, such as `{{ run.startedBy }}`: emails, or templates.',
);

export const Escalate = z
  .strictObject({
    afterSeconds: z.number().positive().max(limits.approvalTimeoutSeconds),
    to: OneOrMoreNames.describe('Emails, or templates.'),
  })
  .describe('If nobody has decided after this time, these members are told and may decide too.');
export type Escalate = z.infer<typeof Escalate>;
