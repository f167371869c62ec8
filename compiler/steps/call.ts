import type { Issue } from '../../schemas/check.ts';
import { firstOf, sourceIn, sourcesOfAllFills } from '../origins/sources.ts';
import type { Trace } from '../origins/trace.ts';
import { dependency, exit, resultField, setting, template } from '../outline/keys.ts';
import type { StepOutline } from '../outline/types.ts';
import { keepsType, parseTemplate } from '../templates/parse.ts';
import type { StepKindOf } from './kind.ts';

export const call: StepKindOf<'call'> = {
  keys: {
    next: exit,
    workflow: dependency,
    each: template(),
    input: (step, where) => template(step.raw.each === undefined ? [] : ['item'])(step, where),
    into: resultField,
    concurrency: setting,
  },
  dependencies: () => [{ type: 'workflow', where: [], valuesKey: 'input' }],
  originsOfFills: (step, trace) => sourcesOfAllFills(step, sourceOfResult(step, trace)),
  routingTerms: () => [],
  chooses: false,
  hasResult: true,
  problems: checkWholeTemplates,
  warnings: warnOfMissingOutput,
};

/** With `each`, the result also holds the items and the error messages of those that failed. */
function sourceOfResult(step: StepOutline, trace: Trace): string | undefined {
  return firstOf(step.children, (use) => {
    const child = trace.child(step, use);
    if (step.raw.each === undefined) return child?.sourceOfOutput();
    return sourceIn(step.raw.each, trace.sourcesAt(step)) ?? child?.sourceAnywhere();
  });
}

function* checkWholeTemplates({ raw, path }: StepOutline): Iterable<Issue> {
  for (const [key, gives] of [
    ['each', 'a list'],
    ['input', 'an object'],
  ] as const) {
    const value = raw[key];
    if (typeof value !== 'string' || 'problem' in parseTemplate(value) || keepsType(value)) continue;
    yield { path: [...path, key], message: `must be ${gives}, or one {{ … }} that gives ${gives}` };
  }
}

function* warnOfMissingOutput({ raw, path, children }: StepOutline): Iterable<Issue> {
  const called = children[0]?.callee?.plan.workflow;
  if (!called || raw.into === undefined || raw.each !== undefined) return;
  if (called.steps.some((step) => step.kind === 'output' && !step.fail)) return;
  yield {
    path: [...path, 'into'],
    message: `gets no value, since "${called.key}" has no output step. Add one there`,
  };
}
