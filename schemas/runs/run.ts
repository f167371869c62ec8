import { z } from 'zod';
import { FileRef } from '../definitions/fields.ts';
import { Json, JsonObject } from '../json.ts';
import { Phrase } from '../phrase.ts';
import { FieldView } from './fields.ts';
import { MoveView } from './move.ts';
import { AwaitedEvent } from './sent-events.ts';
import { LeftWrites } from './undo.ts';
import { Interruption, Pending } from './waits.ts';

const OpenStatus = z.enum(['queued', 'running', 'waiting', 'interrupted']);
const EndStatus = z.enum(['completed', 'failed', 'skipped', 'rejected', 'cancelled']);
export type EndStatus = z.infer<typeof EndStatus>;

export const RunStatus = z.enum([...OpenStatus.options, ...EndStatus.options]);
export type RunStatus = z.infer<typeof RunStatus>;

export const openStatuses = OpenStatus.options;

export function hasEnded(status: RunStatus): status is EndStatus {
  return (EndStatus.options as RunStatus[]).includes(status);
}

const ItemCounts = z.object({
  total: z.int(),
  started: z.int(),
  ended: z
    .record(EndStatus, z.int())
    .optional()
    .describe('How many items ended in each way, once all have ended.'),
});
export type ItemCounts = z.infer<typeof ItemCounts>;

const StepView = z.object({
  id: z.string(),
  name: z.string(),
  status: RunStatus.exclude(['queued', 'skipped']),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional(),
  error: Phrase.optional(),
  exit: z.string().optional().describe('The key that has led on: `rules.0`, `otherwise` or `onTimeout`.'),
  until: z.iso
    .datetime()
    .optional()
    .describe('When it goes on: after a `wait`, or with a write after `not_done`.'),
  event: AwaitedEvent.optional().describe('The event that it waits for at present, at most until `until`.'),
  items: ItemCounts.optional().describe('For `call` with `each`.'),
  branches: z
    .array(z.string())
    .optional()
    .describe('For `parallel`: the id of the first step of each branch.'),
  branch: z.string().optional().describe('For a step in a branch: the id of the first step of that branch.'),
});
export type StepView = z.infer<typeof StepView>;

const ChildView = z.object({
  id: z.string(),
  workflow: z.string(),
  number: z.int(),
  title: z.string().optional(),
  step: z.string().describe('The step that called it.'),
  status: RunStatus,
});
export type ChildView = z.infer<typeof ChildView>;

export const Run = z
  .object({
    id: z.string(),
    number: z.int(),
    title: z.string().optional().describe("From the workflow's `title`, once its fields have values."),
    workflow: z.string(),
    ofFormerWorkflow: z
      .literal(true)
      .optional()
      .describe('Its workflow was deleted, and another has the key now.'),
    owner: z.string().describe('The id of the member for whom it runs.'),
    version: z.int().nullable().describe("Null for a draft's test run."),
    moves: z.array(MoveView).optional().describe('Its moves to other versions, oldest first.'),
    status: RunStatus,
    input: JsonObject.nullable(),
    output: Json,
    error: z.object({ step: z.string().nullable(), message: Phrase }).nullable(),
    reason: Phrase.optional().describe(
      'Why the run was skipped or rejected, or what a cancelled step had written.',
    ),
    cancelled: z
      .object({ by: z.string(), at: z.iso.datetime() })
      .optional()
      .describe('Who has cancelled or discarded it.'),
    interruption: Interruption.nullable(),
    costEur: z.number().describe('What its model calls have cost, with those of the runs below it.'),
    fields: z.record(z.string(), FieldView),
    files: z.array(FileRef).optional().describe('What it was given, has fetched and has made.'),
    steps: z
      .array(StepView)
      .describe(
        'One entry per visit, in order. A `parallel` step is followed by its branches, one after the other.',
      ),
    pending: z.array(Pending).describe('With all that the runs below it wait for.'),
    parent: z.string().nullable().describe('The run that called it.'),
    children: z.array(ChildView).describe('The runs that it called, in order.'),
    undo: z
      .object({ run: z.string(), number: z.int(), status: RunStatus, ...LeftWrites.shape })
      .optional()
      .describe('The run that takes back its writes.'),
    undoRequest: z
      .object({ status: z.enum(['pending', 'refused']), message: Phrase.optional() })
      .optional()
      .describe('Its undo is about to start, or was due and had to be refused.'),
    undoes: z
      .object({
        run: z.string(),
        number: z.int(),
        remaining: z.int().describe('How many writes come after the one that it stands at.'),
      })
      .optional()
      .describe('The run whose writes this one takes back.'),
    createdAt: z.iso.datetime(),
    endedAt: z.iso.datetime().nullable(),
    abridged: z
      .literal(true)
      .optional()
      .describe('Large values, early steps, children or pending items were left out.'),
  })
  .meta({ id: 'Run' });
export type Run = z.infer<typeof Run>;

/** Whether it stands still until someone decides, answers or resumes. */
export function needsPerson({ pending, interruption }: Run): boolean {
  return pending.length > 0 || (interruption !== null && interruption.resumesAt === undefined);
}

export const RunContext = z.object({
  mayOperate: z.boolean().describe('Whether you may retry, resume, cancel, move and undo it.'),
  labels: z.record(z.string(), z.string()).optional().describe('What the workflow calls its fields.'),
  definition: Json.optional().describe('As the run uses it, for those who may read the workflow.'),
  temporalUrl: z
    .string()
    .optional()
    .describe("Its page in the Temporal Web UI, for the first workspace's admins."),
});
export type RunContext = z.infer<typeof RunContext>;

export const JournalEntry = z
  .object({
    key: z.string().describe('Step, visit, turn and call.'),
    type: z.enum([
      'prompt',
      'turn',
      'result',
      'read',
      'items',
      'memory',
      'write',
      'approval',
      'question',
      'interruption',
      'signal',
      'event',
    ]),
    at: z.iso.datetime(),
    content: Json,
  })
  .meta({ id: 'JournalEntry' });
export type JournalEntry = z.infer<typeof JournalEntry>;
