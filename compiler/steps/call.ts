import type { Issue } from '../../schemas/check.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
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
function sourceOfResult(step: StepOutline, trace: Trace): Phrase | undefined {
  return firstOf(step.children, (use) => {
    const child = trace.child(step, use);
    if (step.raw.each === undefined) return child?.sourceOfOutput();
    return sourceIn(step.raw.each, trace.sourcesAt(step)) ?? child?.sourceAnywhere();
  });
}

function* checkWholeTemplates({ raw, path }: StepOutline): Iterable<Issue> {
  for (const [key, gives] of [
    ['each', phrase('a list', 'eine Liste')],
    ['input', phrase('an object', 'ein Objekt')],
  ] as const) {
    const value = raw[key];
    if (typeof value !== 'string' || 'problem' in parseTemplate(value) || keepsType(value)) continue;
    yield {
      path: [...path, key],
      message: phrase(
        `must be ${en(gives)}, or one {{ … }} that gives ${en(gives)}`,
        `muss ${de(gives)} sein oder ein einzelnes {{ … }}, das ${de(gives)} ergibt`,
      ),
    };
  }
}

function* warnOfMissingOutput({ raw, path, children }: StepOutline): Iterable<Issue> {
  const called = children[0]?.callee?.plan.workflow;
  if (!called || raw.into === undefined || raw.each !== undefined) return;
  if (called.steps.some((step) => step.kind === 'output' && !step.fail)) return;
  yield {
    path: [...path, 'into'],
    message: phrase(
      `gets no value, since "${called.key}" has no output step. Add one there`,
      `erhält keinen Wert, da „${called.key}“ keinen Ergebnisschritt hat. Fügen Sie dort einen hinzu`,
    ),
  };
}
