import { z } from 'zod';

const named = z.array(z.object({ key: z.string(), name: z.string() }));

/** What a deletion would affect. */
export const Callers = z
  .object({
    workflows: named,
    hidden: z.int().describe('How many more workflows call it that you may not see.'),
    agents: named,
    hiddenAgents: z.int().describe('How many more agents use it that you may not see.'),
  })
  .meta({ id: 'Callers' });
export type Callers = z.infer<typeof Callers>;
