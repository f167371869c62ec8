import { z } from 'zod';
import { PageQuery } from '../paging.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';
import { Euros } from './euros.ts';

export const Credit = z
  .object({
    balanceEur: z.number().nullable().describe("The workspace's. Null while it is unlimited."),
    reservedEur: z.number().describe('The part of it that is reserved for model calls under way.'),
    month: z.string(),
    spentEur: z.number().describe('By you, in this month.'),
    monthlyLimitEur: z.number().nullable().describe('Yours.'),
  })
  .meta({ id: 'Credit' });
export type Credit = z.infer<typeof Credit>;

export const ChangedCredit = Credit.extend({
  resumed: z.int().optional().describe('With `resume`: how many runs go on.'),
});
export type ChangedCredit = z.infer<typeof ChangedCredit>;

const resume = z
  .boolean()
  .optional()
  .describe("Also resume all members' runs that have stopped at the balance.");

export const BalanceRequest = z.strictObject({
  balanceEur: Euros.nullable().describe('Null for unlimited.'),
  resume,
});

export const TopUpRequest = z.strictObject({ amountEur: Euros.positive(), resume });

const Dimension = z.enum(['member', 'workflow', 'model', 'day']);
export type Dimension = z.infer<typeof Dimension>;

const Day = z.iso
  .date(saying(phrase('must be a day such as 2027-03-01', 'muss ein Tag wie 2027-03-01 sein')))
  .optional();

export const UsageQuery = PageQuery.extend({
  by: z
    .string()
    .default('member,workflow,model')
    .transform((list) => list.split(',').map((name) => name.trim()))
    .pipe(z.array(Dimension))
    .describe('What a row stands for: any of member, workflow, model and day, with commas.'),
  from: Day.describe("In the workspace's time zone. By default the first of this month."),
  to: Day.describe('Included. By default today.'),
});
export type UsageQuery = z.infer<typeof UsageQuery>;

export const Usage = z
  .object({
    member: z.string().optional(),
    memberName: z.string().optional().describe('Also of one who has left.'),
    workflow: z.string().optional(),
    model: z.string().optional(),
    day: z.string().optional(),
    calls: z.int(),
    inputTokens: z.number(),
    outputTokens: z.number(),
    costEur: z.number(),
    estimatedEur: z.number().describe('The part of the cost for calls whose real cost nobody heard.'),
  })
  .meta({ id: 'Usage' });
export type Usage = z.infer<typeof Usage>;
