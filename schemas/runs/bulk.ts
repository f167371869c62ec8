import { z } from 'zod';
import { limits } from '../limits.ts';
import { Phrase } from '../phrase.ts';
import { openStatuses, type Run, type RunStatus } from './run.ts';

export const BulkAction = z
  .enum(['retry', 'resume', 'cancel', 'discard', 'lookup', 'move'])
  .describe('`lookup` looks up a write in doubt once more, and sends nothing.');
export type BulkAction = z.infer<typeof BulkAction>;

export const BulkRequest = z.strictObject({
  action: BulkAction,
  ids: z.array(z.string().max(100)).min(1).max(limits.runsPerAction),
  version: z.int().min(1).optional().describe("For `move`: the version that the runs' owner has installed."),
});
export type BulkRequest = z.infer<typeof BulkRequest>;

export const BulkResult = z
  .object({
    items: z
      .array(
        z.object({
          id: z.string(),
          ok: z.boolean(),
          message: Phrase.optional().describe('Why it was refused.'),
          code: z.string().optional().describe('As in `ProblemDetails`.'),
        }),
      )
      .describe('One for each id, in the order given.'),
  })
  .meta({ id: 'BulkResult' });
export type BulkResult = z.infer<typeof BulkResult>;

/** "All that match" takes only runs with these statuses, since the action would be refused for any other. */
export const statusesFor: Record<BulkAction, readonly RunStatus[]> = {
  retry: ['failed'],
  resume: ['interrupted'],
  cancel: openStatuses,
  discard: ['interrupted', 'failed'],
  lookup: ['interrupted'],
  // A run that sleeps in a `wait` step is running.
  move: ['running', 'waiting', 'interrupted', 'failed'],
};

/** What is done to a run reaches the runs below it, so those need no request of their own. */
export function withoutCoveredChildren<Item extends Pick<Run, 'id' | 'parent'>>(runs: Item[]): Item[] {
  const byId = new Map(runs.map((run) => [run.id, run]));
  return [...byId.values()].filter(({ parent }) => parent === null || !byId.has(parent));
}

const runsPerRequest = 50;

/** Sends the ids in small requests and gives each answer as it comes, so that a person sees progress and can stop. */
export async function* inPortions<Item>(
  ids: string[],
  send: (ids: string[]) => Promise<{ items: Item[] }>,
): AsyncGenerator<Item[]> {
  for (let start = 0; start < ids.length; start += runsPerRequest)
    yield (await send(ids.slice(start, start + runsPerRequest))).items;
}
