import { z } from 'zod';
import { FormField } from '../definitions/fields.ts';
import { Key } from '../definitions/names.ts';
import { Json, JsonObject } from '../json.ts';
import { Phrase } from '../phrase.ts';
import { FieldView } from '../runs/fields.ts';
import { AnswerRequest, DecisionRequest } from '../runs/requests.ts';
import { Run, RunStatus } from '../runs/run.ts';
import { ApprovalRequest, Interruption, Outcome, Tally, WriteStatus } from '../runs/waits.ts';

const CardStatus = z.enum([
  'pending',
  'declined',
  'denied',
  ...RunStatus.exclude(['queued']).options,
  'deleted',
  'approved',
  'answered',
  'expired',
]);

export const Card = z
  .object({
    id: z.string(),
    type: z.enum(['workflow', 'document', 'knowledge', 'approval', 'question']),
    status: CardStatus.describe("A started workflow's card has the status of its run."),
    message: z.string().describe("The id of the person's message that led to it."),
    conversation: z.string().optional().describe('Absent for an approval or a question.'),
    createdAt: z.iso.datetime(),
    text: Phrase.describe('What it asks, or how it stands, in words.'),
    title: z.string().optional(),
    input: JsonObject,
    origins: z
      .record(z.string(), z.array(z.string()))
      .describe('The outside sources that shaped each value.'),
    mayDecide: z.boolean().describe('Whether it is pending, and waits for you.'),
    workflow: z.string().optional(),
    name: z.string().optional().describe("The workflow's."),
    run: z.string().optional(),
    fields: z
      .record(z.string(), FormField)
      .optional()
      .describe('The form of a pending card, or of an `ask` step.'),
    missingConnections: z.array(z.string()).optional().describe('Services to connect before it can start.'),
    step: z.string().optional().describe('The name of the step at which the run is, or failed.'),
    seconds: z.number().optional().describe('How long the run took.'),
    output: Json.optional(),
    reason: Phrase.optional().describe('Why its run was skipped, rejected or cancelled.'),
    error: Run.shape.error.optional(),
    interruption: Interruption.optional(),
    tool: z.string().optional(),
    fixed: z.array(z.string()).optional().describe('The keys of `input` that cannot be edited.'),
    show: z.record(z.string(), FieldView).optional(),
    ...ApprovalRequest.pick({
      repeats: true,
      editable: true,
      edit: true,
      extractions: true,
      documents: true,
      titles: true,
      inputLabels: true,
      replacesBuiltin: true,
    }).shape,
    ...Tally.partial().shape,
    labels: z
      .record(z.string(), z.string())
      .optional()
      .describe('For those fields in `show` that have a label.'),
    expiresAt: z.iso.datetime().optional(),
    outcome: Outcome.optional().describe('How an approval or a question ended.'),
    write: WriteStatus.optional(),
  })
  .meta({ id: 'Card' });
export type Card = z.infer<typeof Card>;

export const CardRequest = z
  .strictObject({
    ...DecisionRequest.shape,
    ...AnswerRequest.shape,
    connections: z
      .record(Key, Key)
      .describe('For a workflow: by service, where you have several. Your installation keeps them.'),
  })
  .partial()
  .describe('`fields` or an `answer` for a question, and a `decision` for every other card.');
export type CardRequest = z.infer<typeof CardRequest>;

export const Note = z.strictObject({
  title: z.string().trim().min(1).max(200),
  text: z.string().trim().min(1),
});
