import { canonicalJson } from '../../schemas/json.ts';
import { sourceIn, sourcesOfFills } from '../origins/sources.ts';
import { exit, templatedFills } from '../outline/keys.ts';
import type { StepKindOf } from './kind.ts';

export const set: StepKindOf<'set'> = {
  keys: { next: exit, fills: templatedFills() },
  dependencies: () => [],
  originsOfFills: (step, trace) =>
    sourcesOfFills(step, (fill) => sourceIn(fill.template, trace.sourcesAt(step))),
  // A later condition may test what it computes.
  routingTerms: ({ raw }) => [canonicalJson(raw.fills)],
  chooses: false,
  hasResult: true,
};
