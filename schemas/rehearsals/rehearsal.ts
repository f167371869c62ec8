import { z } from 'zod';
import { Euros } from '../credit/euros.ts';
import { Json, JsonObject } from '../json.ts';
import { limits } from '../limits.ts';
import { Phrase } from '../phrase.ts';
import { Case } from './recording.ts';

export const rehearsalDefaults = { last: 20, budgetEur: 1 };

const Budget = Euros.describe('The most that model calls may cost. With 0, no model is asked.');

export const RehearsalRequest = z.strictObject({
  last: z.int().min(1).max(limits.runsPerRehearsal).default(rehearsalDefaults.last),
  budgetEur: Budget.default(rehearsalDefaults.budgetEur),
  revision: z.string().optional().describe('Answers 409 unless the draft still has this revision.'),
});
export type RehearsalRequest = z.infer<typeof RehearsalRequest>;

export const CasesRequest = z.strictObject({
  cases: z.array(Case).min(1).max(limits.runsPerRehearsal),
  workflows: z
    .array(JsonObject)
    .min(1)
    .max(limits.workflowsPerRehearsal)
    .describe('Definitions, each after those that it calls. None is saved.'),
  integrations: z
    .array(JsonObject)
    .max(limits.workflowsPerRehearsal)
    .default([])
    .describe('They need no `auth`, and stand in for saved ones of the same key.'),
  budgetEur: Budget.default(0),
  accept: z
    .boolean()
    .default(false)
    .describe('Gives each case anew. A changed write keeps its recorded answer and decision.'),
  live: z
    .boolean()
    .default(false)
    .describe('Asks the model afresh at every turn, and lists differences of wording apart.'),
  model: z.string().min(1).max(300).optional().describe("With `live`: in place of every step's model."),
});
export type CasesRequest = z.infer<typeof CasesRequest>;

const ValueChange = z.object({
  path: z.string().describe('Such as `values.amount`. Empty for the whole.'),
  before: Json.optional(),
  after: Json.optional(),
  inWords: z
    .object({ before: Phrase.optional(), after: Phrase.optional() })
    .optional()
    .describe("Where a value is one of Stellwerk's messages: the same in the language that was asked for."),
});
export type ValueChange = z.infer<typeof ValueChange>;

const Change = z
  .object({
    type: z.enum([
      'write',
      'approval',
      'undo',
      'question',
      'child',
      'path',
      'wait',
      'status',
      'output',
      'field',
    ]),
    effect: z.enum(['added', 'removed', 'changed']),
    step: z.string().optional(),
    name: z.string().optional().describe('Of the tool, the field or the called workflow.'),
    within: Phrase.optional().describe('The child run in which it lies.'),
    asks: z.boolean().optional().describe('Whether the write would wait for approval.'),
    values: z.array(ValueChange),
  })
  .meta({ id: 'Change' });
export type Change = z.infer<typeof Change>;

const Rename = z.object({ type: z.enum(['step', 'field']), from: z.string(), to: z.string() });
export type Rename = z.infer<typeof Rename>;

const RehearsedRun = z.object({
  run: z.string(),
  number: z.int(),
  title: z.string().optional().describe('What the run would be called under the draft.'),
  verdict: z.enum(['same', 'changed', 'incomplete']),
  changes: z.array(Change).describe('Writes first.'),
  renamed: z
    .array(Rename)
    .optional()
    .describe('What the draft calls otherwise than this run did. That is no change.'),
  reason: Phrase.optional().describe('Why it could not be followed to its end.'),
  abridged: z.literal(true).optional().describe('Changes or parts of long values were left out.'),
  reworded: z.array(Change).optional().describe('With `live`: differences that leave the verdict alone.'),
  turns: z.object({ reused: z.int(), asked: z.int() }),
  usage: z
    .object({
      models: z.array(z.string()),
      inputTokens: z.number(),
      outputTokens: z.number(),
      costEur: z.number(),
    })
    .optional()
    .describe('Of the turns that were asked, if any were.'),
  case: Case.optional().describe('With `accept`, if it came to an end.'),
});
export type RehearsedRun = z.infer<typeof RehearsedRun>;

export const Rehearsal = z
  .object({
    id: z.string(),
    status: z.enum(['running', 'completed']),
    total: z.int().describe('How many items it will have.'),
    budgetEur: z.number(),
    costEur: z.number(),
    items: z.array(RehearsedRun).describe('Those that are done: newest run first, or cases as given.'),
  })
  .meta({ id: 'Rehearsal' });
export type Rehearsal = z.infer<typeof Rehearsal>;

export function touchesWrites({ type }: Change): boolean {
  return type === 'write' || type === 'approval' || type === 'undo';
}

/** The runs that deserve a look: those with changed writes, then other changes, then incomplete ones. */
export function differingRuns(items: RehearsedRun[]): RehearsedRun[] {
  const rankOf = ({ verdict, changes }: RehearsedRun) =>
    changes.some(touchesWrites) ? 0 : verdict === 'changed' ? 1 : 2;
  return items.filter(({ verdict }) => verdict !== 'same').sort((a, b) => rankOf(a) - rankOf(b));
}

/** Each rename once, as `old → new`. */
export function renamesIn(items: RehearsedRun[]): string[] {
  return [...new Set(items.flatMap(({ renamed = [] }) => renamed.map(({ from, to }) => `${from} → ${to}`)))];
}
