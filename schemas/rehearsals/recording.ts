import { z } from 'zod';
import { Escalate, Exclusions, MemberNames } from '../definitions/deciders.ts';
import { FileRef } from '../definitions/fields.ts';
import { Key } from '../definitions/names.ts';
import { ApprovalPolicy } from '../definitions/steps.ts';
import { ToolContract } from '../definitions/tools.ts';
import { Json, JsonObject } from '../json.ts';
import { phrase } from '../phrase.ts';
import { EventKey, EventName } from '../runs/sent-events.ts';
import { Outcome } from '../runs/waits.ts';
import { saying } from '../saying.ts';

// What one run met and did, apart from its plan. Rehearsals replay it, and a case file is one in YAML.

const Origins = z.array(z.string());
const instantForm = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)$/;
const Instant = z
  .string()
  .refine(
    (text) => instantForm.test(text) && !Number.isNaN(Date.parse(text)),
    saying(
      phrase(
        'must be a time such as 2027-03-01T08:00:00Z',
        'muss ein Zeitpunkt wie 2027-03-01T08:00:00Z sein',
      ),
    ),
  );

const RecordedCall = z.strictObject({
  tool: z.string(),
  write: z.boolean().optional(),
  input: JsonObject.describe("As proposed, before an approver's edits."),
  approval: z
    .strictObject({
      ...ApprovalPolicy.pick({ exclude: true, editable: true, escalate: true }).shape,
      approvers: z.array(z.string()).optional(),
      count: z.int().optional().describe('What `count` gave for the proposed values.'),
      timeoutSeconds: z.number().optional(),
      decision: Outcome.optional(),
    })
    .optional()
    .describe('Present if a person was asked.'),
  result: Json.optional(),
  origins: Origins.optional(),
  response: JsonObject.optional().describe("The `status` and the `headers` of an HTTP integration's answer."),
  nextPage: z.string().optional().describe('The address that the answer gave for the rest of its list.'),
  lost: z.string().optional().describe('Why a write that succeeded has no result.'),
  failure: z.strictObject({ message: z.string(), isRefusal: z.boolean() }).optional(),
});
export type RecordedCall = z.infer<typeof RecordedCall>;

const named = { id: z.string(), name: z.string() };

const RecordedTurn = z.strictObject({
  asked: z.string().describe('The fingerprint of all that the model had been given.'),
  text: z.string().optional(),
  calls: z
    .array(
      z.union([
        z.strictObject({ ...named, arguments: JsonObject }),
        z.strictObject({ ...named, problem: z.string() }),
      ]),
    )
    .optional(),
  message: JsonObject.optional().describe("The provider's own form of it, if that says more."),
  blind: z.boolean().optional(),
  failure: z.string().optional().describe('Why there was no reply.'),
});
export type RecordedTurn = z.infer<typeof RecordedTurn>;

const RecordedAnswer = z.strictObject({
  function: z.string(),
  arguments: JsonObject,
  content: z.string(),
  origins: Origins.optional(),
  problem: z.string().optional(),
});

const RecordedQuestion = z.strictObject({
  title: z
    .string()
    .optional()
    .describe('As it was shown. Without it, a change of the question is not reported.'),
  to: MemberNames.optional(),
  exclude: Exclusions.optional(),
  escalate: Escalate.optional(),
  timeoutSeconds: z.number().optional(),
  outcome: Outcome.optional().describe('`answered` with `by` and `fields`, or `expired`.'),
});
export type RecordedQuestion = z.infer<typeof RecordedQuestion>;

const RecordedEvent = z.strictObject({
  name: EventName,
  key: EventKey,
  timedOut: z.literal(true).optional().describe('None came in time.'),
  sentAt: Instant.optional().describe('By default when the step began.'),
  data: Json.optional(),
  origins: Origins.optional(),
});

const stepShape = {
  step: z.string().nullable().describe('Null for the responsibility check.'),
  branch: z.string().optional().describe('For a step in a branch: the first step of that branch.'),
  at: Instant.describe('What "now" was.'),
  status: z.enum(['failed', 'rejected', 'cancelled']).optional().describe('Unless it completed.'),
  tries: z.int().min(1).max(1000).optional(),
  until: Instant.optional(),
  event: RecordedEvent.optional().describe('What a `wait` with `event` has waited for, and what came.'),
  gap: z.string().optional().describe('Why a call of this step is missing here.'),
  knowledge: z
    .strictObject({ asked: z.string(), system: z.string(), found: z.string() })
    .optional()
    .describe('What its documents, skills and global knowledge gave the model.'),
  turns: z.array(RecordedTurn).optional(),
  answers: z.array(RecordedAnswer).optional().describe('To questions, searches and requests for a skill.'),
  question: RecordedQuestion.optional().describe('For an `ask` step.'),
  calls: z.array(RecordedCall).optional(),
  items: z.int().optional().describe('The length of the list of `each`.'),
};
export interface RecordedStep extends z.infer<z.ZodObject<typeof stepShape>> {
  children?: Recording[];
}

const RecordedFile = z.strictObject({
  ...FileRef.shape,
  reading: z
    .strictObject({
      type: z.enum(['content', 'image', 'unreadable']),
      text: z.string(),
      detail: z.string().optional().describe('Why the file is unreadable.'),
      pages: z.array(z.int().min(1)).optional().describe('The pages that a model is shown as pictures.'),
    })
    .optional()
    .describe('What a model was shown of it.'),
});
export type RecordedFile = z.infer<typeof RecordedFile>;

const fieldStates = {
  fields: JsonObject.optional(),
  noValue: z.record(z.string(), z.string()).optional(),
};

const runShape = {
  workflow: Key,
  run: z.string().max(100),
  number: z.int(),
  facts: z
    .strictObject({
      publicUrl: z.string().optional(),
      owner: z.string().optional(),
      startedBy: z.string().optional(),
    })
    .optional()
    .describe('What `run` says in templates, besides its id and number.'),
  item: z.int().optional().describe('For a child of `each`: its place in the list, from 0.'),
  gap: z.string().optional().describe('Why this run cannot be rehearsed.'),
  trigger: z.strictObject({ ...fieldStates, origins: z.record(z.string(), Origins).optional() }),
  files: z.array(RecordedFile).optional(),
};
const RecordedUndo = z.strictObject({
  starts: z.enum(['by itself', 'on request']),
  calls: z
    .array(
      z.strictObject({
        step: z.string().describe('The step whose write it takes back.'),
        tool: z.string(),
        asks: z.boolean().describe('Whether it has an approval.'),
        input: JsonObject.optional(),
        problem: z.string().optional().describe('Why its input cannot be rendered.'),
      }),
    )
    .describe('Newest write first.'),
});
export type RecordedUndo = z.infer<typeof RecordedUndo>;

const End = z.strictObject({
  at: Instant,
  status: z.string(),
  output: Json.optional(),
  error: z.string().optional(),
  reason: z.string().optional(),
  ...fieldStates,
  undo: RecordedUndo.optional().describe('How a failed or rejected run would be undone.'),
});
export interface Recording extends z.infer<z.ZodObject<typeof runShape>> {
  steps: RecordedStep[];
  /** Its fields are those that steps have filled. */
  end: z.infer<typeof End>;
}

/** When the run went on from the step at this index. The steps of other branches, which follow it in the list, do not tell. */
export function leftAt({ steps, end }: Recording, index: number): string {
  for (let later = index + 1, step; (step = steps[later]); later++)
    if (step.branch === undefined || step.branch === steps[index]?.branch) return step.at;
  return end.at;
}

const Child: z.ZodType<Recording> = z.lazy(() => z.strictObject(recordingShape)).meta({ id: 'RecordedRun' });
const recordingShape = {
  ...runShape,
  steps: z.array(z.strictObject({ ...stepShape, children: z.array(Child).optional() })),
  end: End,
};

export const caseFormat = 1;

export const Case = z
  .strictObject({
    format: z.literal(caseFormat, {
      ...saying(
        phrase(
          `must be ${caseFormat}. A file of a later format needs a newer Stellwerk`,
          `muss ${caseFormat} sein. Eine Datei in einem späteren Format braucht ein neueres Stellwerk`,
        ),
      ),
    }),
    ...recordingShape,
    tools: z.array(ToolContract).optional().describe('Those of MCP servers, which no other file describes.'),
  })
  .meta({ id: 'Case' });
export type Case = z.infer<typeof Case>;
