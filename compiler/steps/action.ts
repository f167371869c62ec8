import { own } from '../../schemas/json.ts';
import { firstOf, sourceIn, sourceOfResult, sourcesOfFills, type Sources } from '../origins/sources.ts';
import {
  approval,
  dependency,
  exit,
  rejectionExit,
  setting,
  template,
  templatedFills,
} from '../outline/keys.ts';
import type { Call, Fill } from '../outline/types.ts';
import { undo, undoDependency } from '../outline/undo.ts';
import { extraNames } from '../scope.ts';
import { referencesIn } from '../templates/references.ts';
import type { StepKindOf } from './kind.ts';

export const action: StepKindOf<'action'> = {
  keys: {
    next: exit,
    tool: dependency,
    input: template(),
    approval(step, where) {
      approval(step, where);
      rejectionExit(step, [...where, 'onReject']);
    },
    allowExternal: setting,
    fills: templatedFills(extraNames),
    undo,
  },
  dependencies: (step) => [
    { type: 'tool', where: [], valuesKey: 'input' },
    ...undoDependency(step, ['undo']),
  ],
  originsOfFills: (step, trace) =>
    sourcesOfFills(step, (fill) =>
      firstOf(step.calls, (call) => sourceOf(fill, call, trace.sourcesAt(step))),
    ),
  routingTerms: () => [],
  chooses: false,
  hasResult: true,
};

/** Besides the run's fields, a fill can read the result and the input of the call. */
function sourceOf(fill: Fill, call: Call, sources: Sources): string | undefined {
  return firstOf(referencesIn(fill.template), ({ name, key }) => {
    if (name === 'result') return sourceOfResult(call, sources);
    if (name === 'input') return sourceIn(own(call.values, key ?? '') ?? call.values, sources);
    return sources.get(name);
  });
}
