import { canonicalJson } from '../../schemas/json.ts';
import { checkBranches } from '../checks/branches.ts';
import { branchExit, exit } from '../outline/keys.ts';
import { listOf } from '../outline/loose.ts';
import type { StepKindOf } from './kind.ts';

/** It fills no field itself. compiler/outline/branches.ts leads what its branches fill to the steps after it. */
export const parallel: StepKindOf<'parallel'> = {
  keys: {
    branches(step, where) {
      for (const index of listOf(step.raw.branches).keys()) branchExit(step, [...where, index]);
    },
    next: exit,
  },
  dependencies: () => [],
  originsOfFills: () => [],
  // An approval in one branch holds up the join. So a step that leaves the branches may open the way to the next.
  routingTerms: ({ branches }, { role }) =>
    role === 'fork'
      ? []
      : [canonicalJson(branches.flatMap(({ steps }) => steps.map(({ id = '' }) => id)).sort())],
  chooses: false,
  hasResult: false,
  problems: checkBranches,
};
