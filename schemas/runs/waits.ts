import { z } from 'zod';
import { FormField } from '../definitions/fields.ts';
import { ToolTitles } from '../definitions/tools.ts';
import { Json, JsonObject } from '../json.ts';
import { Phrase } from '../phrase.ts';
import { Extraction } from './evidence.ts';
import { FieldView } from './fields.ts';

export const InterruptionReason = z.enum([
  'overloaded',
  'timeout',
  'no_model',
  'no_credit',
  'budget',
  'reconnect',
  'permission',
  'handover',
  'outcome_unknown',
  'result_needed',
]);
export type InterruptionReason = z.infer<typeof InterruptionReason>;

/** The entry of `show` that names the write which the call may repeat. No field's name holds a space. */
export const repeatLabel = 'Already written';

/** The name in an approval's `show` of the files that its input gives only by their ids. */
export const namedFilesLabel = 'Files it sends';

export const ApprovalRequest = z.object({
  type: z.literal('approval'),
  tool: z.string(),
  titles: ToolTitles.optional(),
  title: z.string().optional().describe("What is being decided. By default the step's name."),
  input: JsonObject.describe('Exactly what will be sent.'),
  fixed: z.array(z.string()).describe('The keys of `input` that cannot be edited.'),
  count: z.int().optional().describe('How many people the proposed values need.'),
  editable: z.array(z.string()).optional().describe('If present, nothing else can be edited or added.'),
  edit: z
    .object({ by: z.string(), before: JsonObject.describe('What was proposed for the values that differ.') })
    .optional()
    .describe('Present if an edit has made this approval of an earlier one.'),
  origins: z.record(z.string(), z.array(z.string())).describe('The outside sources that shaped each value.'),
  extractions: z
    .array(Extraction)
    .optional()
    .describe('The values in `input` that an agent has taken from files.'),
  documents: z
    .array(z.string())
    .optional()
    .describe('The electronic invoices that its values were read from.'),
  show: z.record(z.string(), FieldView),
  repeats: Phrase.optional().describe(
    `Which write it may repeat. \`show\` has this in English, as "${repeatLabel}".`,
  ),
  labels: z
    .record(z.string(), z.string())
    .optional()
    .describe('For those fields in `show` that have a label.'),
  inputLabels: z
    .record(z.string(), z.string())
    .optional()
    .describe('For those values in `input` that have a label, by a path such as `values.amount`.'),
  replacesBuiltin: z
    .literal(true)
    .optional()
    .describe("The tool is the workspace's own, under a built-in one's name."),
});
export type ApprovalRequest = z.infer<typeof ApprovalRequest>;

const PresentRow = z.object({
  values: JsonObject.nullable().describe('Null if the table has no such row.'),
  readAt: z.iso.datetime(),
  changedAt: z.iso.datetime().optional().describe('Present if it has changed since the approval was opened.'),
});
export type PresentRow = z.infer<typeof PresentRow>;

export const WriteStatus = z
  .enum(['pending', 'done', 'existed', 'refused', 'unknown', 'not_sent'])
  .describe('How an approved write has ended. `existed`: `records.add` found the row there, and added none.');
export type WriteStatus = z.infer<typeof WriteStatus>;

/** An agent's question has only `text`. That of an `ask` step has all of these. */
const QuestionRequest = z.object({
  type: z.literal('question'),
  text: z.string().describe('What is asked. For an `ask` step, the same as `title`.'),
  title: z.string().optional(),
  fields: z.record(z.string(), FormField).optional().describe('The form of an `ask` step.'),
  show: z.record(z.string(), FieldView).optional(),
  labels: z
    .record(z.string(), z.string())
    .optional()
    .describe('For those fields in `show` that have a label.'),
});
export type QuestionRequest = z.infer<typeof QuestionRequest>;

/** An agent's question is a form with one field. */
export function formOfQuestion({ fields }: Pick<QuestionRequest, 'fields'>): Record<string, FormField> {
  return fields ?? { answer: { type: 'text', required: true, multiline: true } };
}

const SentWrite = z.object({
  tool: z.string(),
  titles: ToolTitles.optional(),
  input: JsonObject,
  sentAt: z.iso.datetime(),
});

const NeededValue = z.object({
  name: z.string().describe('As a template names it, such as `result.id`.'),
  path: z.array(z.union([z.string(), z.number()])).describe('Its place in `result`.'),
});
export type NeededValue = z.infer<typeof NeededValue>;

const branch = z.string().optional().describe('If it is in a branch: the first step of that branch.');

export const CreditCap = z.enum(['balance', 'monthly_limit']);
export type CreditCap = z.infer<typeof CreditCap>;

export const Interruption = z
  .object({
    id: z.string().optional().describe('As in the inbox, and for `resume`.'),
    reason: InterruptionReason,
    message: Phrase,
    resumesAt: z.iso.datetime().optional().describe('When the run goes on by itself.'),
    run: z.string().optional().describe('The child run that is interrupted, if it is not this run itself.'),
    branch,
    service: z
      .string()
      .optional()
      .describe('For `reconnect`: the service at which the owner needs a connection.'),
    budget: z
      .object({ run: z.string(), afterResumeEur: z.number() })
      .optional()
      .describe('The run whose budget is used up, and what resuming raises it to.'),
    credit: z
      .object({
        cap: CreditCap,
        neededEur: z.number().describe('What the next model call may cost.'),
        pricing: z
          .string()
          .optional()
          .describe('A fingerprint of the models and prices from which that follows.'),
      })
      .optional()
      .describe('What is used up, unless that is an account at a provider or a service.'),
    write: SentWrite.optional().describe('The write whose outcome is unknown.'),
    written: SentWrite.optional().describe('The write that was made, and whose result is needed.'),
    needs: z.array(NeededValue).optional().describe("The parts of the write's result that later steps need."),
  })
  .meta({ id: 'Interruption' });
export type Interruption = z.infer<typeof Interruption>;

const InterruptionRequest = z.object({
  type: z.literal('interruption'),
  ...Interruption.omit({ id: true, run: true, branch: true }).shape,
});

/** What a run stops for. It stops for one thing at a time. */
export const WaitRequest = z.discriminatedUnion('type', [
  ApprovalRequest,
  QuestionRequest,
  InterruptionRequest,
]);
export type WaitRequest = z.infer<typeof WaitRequest>;

const place = {
  id: z.string(),
  run: z.string().describe('The run to signal.'),
  workflow: z.string(),
  workflowName: z.string().optional().describe('For those who are asked, and may not see the workflow.'),
  number: z.int(),
  runTitle: z.string().optional().describe("The run's `title`, for those who may see the run."),
  step: z.string().nullable(),
  stepName: z.string().optional(),
  branch,
  since: z.iso.datetime(),
  expiresAt: z.iso.datetime().optional(),
};

const unverified = z.literal(true).optional().describe('The email in `by` was not verified at the time.');

/** Who has decided. */
const decider = {
  by: z.string(),
  for: z.string().optional().describe('The absent member whose deputy they were.'),
  unverified,
};

const VoteView = z.object({ ...decider, comment: z.string().optional() });
export type VoteView = z.infer<typeof VoteView>;

const standing = {
  tooFewDeciders: z.literal(true).optional().describe('Too few are left, so an admin has to reassign it.'),
  heldUp: z
    .enum(['owner_has_left', 'handover_not_accepted'])
    .optional()
    .describe('Why its run cannot go on at present, whatever is decided.'),
  withheld: z
    .literal(true)
    .optional()
    .describe('You have it as an admin, to reassign it, and without its values.'),
  for: z.string().optional().describe('In your inbox: the absent member as whose deputy you would decide.'),
};

/** How far an approval has come. */
export const Tally = z.object({
  count: z.int().describe('How many different people must approve.'),
  approvedBy: z.array(z.string()).describe('Those who have approved these values.'),
  votes: z.array(VoteView).optional().describe('The same, with their comments.'),
  ...standing,
});
export type Tally = z.infer<typeof Tally>;

export const Pending = z
  .discriminatedUnion('type', [
    ApprovalRequest.extend({
      ...place,
      ...Tally.shape,
      row: PresentRow.optional().describe(
        'In the inbox, while it is open: the row that it changes or deletes.',
      ),
    }),
    QuestionRequest.extend({ ...place, ...standing }),
  ])
  .meta({ id: 'Pending' });
export type Pending = z.infer<typeof Pending>;

export const InboxItem = z.discriminatedUnion('type', [Pending, InterruptionRequest.extend(place)]);
export type InboxItem = z.infer<typeof InboxItem>;

export const Outcome = z
  .discriminatedUnion('status', [
    z.object({
      status: z.literal('approved'),
      ...decider,
      comment: z.string(),
      edits: JsonObject.describe('The values that the approver changed.'),
      votes: z
        .array(VoteView)
        .optional()
        .describe('Under `count` or `exclude`: all who have approved. `by` was the last.'),
    }),
    z.object({ status: z.literal('rejected'), ...decider, comment: z.string() }),
    z.object({
      status: z.literal('answered'),
      ...decider,
      answer: z.string().optional().describe("To an agent's question."),
      fields: JsonObject.optional().describe('To an `ask` step, without the fields that were left blank.'),
      external: z.literal(true).optional().describe("Someone other than the run's owner has answered."),
    }),
    z.object({ status: z.literal('done'), by: z.string(), unverified, result: Json }),
    z.object({ status: z.literal('not_done'), by: z.string(), unverified }),
    z.object({ status: z.literal('resumed'), by: z.string().optional(), unverified }),
    z.object({ status: z.literal('expired') }),
  ])
  .meta({ id: 'Outcome' });
export type Outcome = z.infer<typeof Outcome>;
export type Answered = Extract<Outcome, { status: 'answered' }>;

const Addable = z.object({
  name: z.string(),
  type: z.enum(['string', 'number', 'boolean']),
  isList: z.boolean(),
});
export type Addable = z.infer<typeof Addable>;

export const RefusedSignal = z.object({
  reason: Phrase,
  by: z.string().optional().describe('The member whose key signed it, if that was proved.'),
});
export type RefusedSignal = z.infer<typeof RefusedSignal>;

export const InboxEntry = z.object({
  item: InboxItem,
  open: z.boolean(),
  outcome: Outcome.nullable().describe('Null while it is open, and if its run ended without a decision.'),
  replacedBy: z.string().optional().describe('The approval that an edit has made of this one.'),
  write: WriteStatus.optional(),
  maySeeRun: z.boolean(),
  mayOpenFiles: z.boolean().describe('False if it has ended undecided, and you may not see its run.'),
  mayDecide: z.boolean().describe('False once it is closed, and once you have approved.'),
  mayReassign: z.boolean(),
  addable: z
    .array(Addable)
    .optional()
    .describe('For an open approval: plain values that its tool takes, and that were not proposed.'),
  refusedSignals: z
    .array(RefusedSignal)
    .optional()
    .describe('Why signals for it changed nothing: yours, and those that proved no sender.'),
});
export type InboxEntry = z.infer<typeof InboxEntry>;

export const Settled = z.object({
  id: z.string(),
  run: z.string(),
  status: z.string().describe('`pending` if others still have to approve.'),
  missing: z.int().optional().describe('How many approvals are still missing.'),
  replacedBy: z.string().optional().describe('The new approval that your edit has made.'),
});
export type Settled = z.infer<typeof Settled>;
