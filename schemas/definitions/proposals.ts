import { z } from 'zod';
import { limits } from '../limits.ts';
import { Phrase } from '../phrase.ts';
import { Problem } from '../problems.ts';

export const ProposalRequest = z.strictObject({
  description: z
    .string()
    .trim()
    .min(1)
    .max(limits.descriptionCharacters)
    .describe('What the workflow should do, or what should change.'),
  source: z.string().optional().describe('The YAML to change. By default the saved draft, if there is one.'),
  model: z.string().min(1).max(200).optional().describe("By default the workspace's."),
});
export type ProposalRequest = z.infer<typeof ProposalRequest>;

export const Caution = z.object({
  kind: z.enum([
    'unapproved',
    'removed',
    'conditional',
    'approvers',
    'fewer',
    'editable',
    'rejection',
    'shown',
    'external',
    'unfixed',
    'dropped',
    'way',
    'callee',
    'shared',
  ]),
  step: z.string().nullable(),
  subject: z.string().describe('The tool, or the workflow.'),
  message: Phrase,
});
export type Caution = z.infer<typeof Caution>;

export const Proposal = z.object({
  source: z.string().describe('The proposed YAML. Nothing has been saved.'),
  before: z
    .string()
    .optional()
    .describe('The text that was changed, spaced as `source` is, to compare them.'),
  note: z.string().describe("The model's own words on it, which nothing has checked."),
  problems: z.array(Problem).describe('What the repairs have left.'),
  warnings: z.array(Problem),
  cautions: z.array(Caution).describe('Where it asks people less than before, or writes without asking.'),
  repairs: z.int().describe('How often the model was asked again.'),
  stopped: Phrase.optional().describe('Why the repairs ended early.'),
  model: z.string(),
  costEur: z.number(),
});
export type Proposal = z.infer<typeof Proposal>;
