import type { Issue } from '../../schemas/check.ts';
import { own } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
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
import type { Call, Fill, Outline, StepOutline } from '../outline/types.ts';
import { undo, undoDependency } from '../outline/undo.ts';
import { usesOf } from '../outline/uses.ts';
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
    fills: templatedFills([...extraNames, 'response']),
    undo,
  },
  dependencies: (step) => [
    { type: 'tool', where: [], valuesKey: 'input' },
    ...undoDependency(step, ['undo']),
  ],
  originsOfFills: (step, trace) =>
    sourcesOfFills(step, (fill) =>
      firstOf(step.calls, (call) => sourceOf(fill, call, trace.sourcesAt(step), trace.outline)),
    ),
  routingTerms: () => [],
  chooses: false,
  hasResult: true,
  problems: checkUseOfResponse,
};

/** Besides the run's fields, a fill can read the answer and the input of the call. */
function sourceOf(fill: Fill, call: Call, sources: Sources, { fields }: Outline): Phrase | undefined {
  return firstOf(referencesIn(fill.template), ({ name, key }) => {
    if (name === 'result' || (name === 'response' && !fields.has(name))) return sourceOfResult(call, sources);
    if (name === 'input') return sourceIn(own(call.values, key ?? '') ?? call.values, sources);
    return sources.get(name);
  });
}

function* checkUseOfResponse(step: StepOutline, { fields }: Outline): Iterable<Issue> {
  const tool = step.calls[0]?.tool;
  if (!tool || tool.endpoint.type === 'http' || fields.has('response')) return;
  for (const { name, path, extras, maybeLocal } of usesOf(step)) {
    if (name !== 'response' || maybeLocal || !extras.includes(name)) continue;
    yield {
      path,
      message: phrase(
        `only an HTTP integration gives a "response", and ${tool.name} is none. Use "result"`,
        `nur eine HTTP-Integration liefert eine „response“, und ${tool.name} gehört zu keiner. Verwenden Sie „result“`,
      ),
    };
  }
}
