import { exit, setting, template } from '../outline/keys.ts';
import type { StepKindOf } from './kind.ts';

export const output: StepKindOf<'output'> = {
  keys: {
    next: exit,
    value(step, where) {
      template()(step, where);
      if (step.raw.fail !== true) step.output = step.raw.value;
    },
    fail: setting,
  },
  dependencies: () => [],
  originsOfFills: () => [],
  routingTerms: () => [],
  chooses: false,
  hasResult: true,
};
