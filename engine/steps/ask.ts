import { ValueError } from '../../compiler/errors.ts';
import { traceThrough } from '../../compiler/evidence/trace.ts';
import { asksOnlyOwner } from '../../compiler/origins/answers.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { hasFieldNamed } from '../../compiler/yielding-names.ts';
import { holdsFiles, type FileRef } from '../../schemas/definitions/fields.ts';
import type { StepOf } from '../../schemas/definitions/steps.ts';
import { own } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import type { Answered } from '../../schemas/runs/waits.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import { originsAmong, unfilledOnSideExit } from '../fields.ts';
import { leftBlank } from '../form.ts';
import { isHalt, type Done, type Halt } from '../results.ts';
import { awaitAnswer, standInOrigin } from '../waits/questions.ts';

const unanswered = phrase('Nobody answered in time.', 'Niemand hat rechtzeitig geantwortet.');

export function namesFilledByAsk({ fields, fills }: StepOf<'ask'>): string[] {
  return Object.keys({ ...fields, ...fills });
}

/** Puts a form to a person, and makes their answer fields of the run. */
export async function runAsk(step: ActiveStep): Promise<Done | Halt> {
  const ask = step.as('ask');
  const outcome = await awaitAnswer(step, ask);
  if (isHalt(outcome)) return outcome;
  if (outcome.status !== 'answered') return followTimeout(step, ask);
  // Whoever stores an answer also gives its files to the run, but may have crashed in between.
  await step.store.tree.addFiles(step.run, filesOfAnswer(ask, outcome));
  const given = fieldsOfAnswer(step, ask, outcome);
  return { type: 'done', next: ask.next, fills: { ...given, ...(await fillsOf(step, ask, given, outcome)) } };
}

function followTimeout({ run }: ActiveStep, ask: StepOf<'ask'>): Done {
  // If `onFailure` leads on, there will be no retry, and a later step may pass the message on to people.
  if (ask.onTimeout === undefined)
    throw new StepFailure(
      ask.onFailure === 'fail'
        ? phrase(`${en(unanswered)} A retry asks again.`, `${de(unanswered)} Eine Wiederholung fragt erneut.`)
        : unanswered,
    );
  const fills = unfilledOnSideExit(run, namesFilledByAsk(ask), unanswered);
  return { type: 'done', next: ask.onTimeout, exit: 'onTimeout', error: unanswered, fills };
}

function filesOfAnswer(ask: StepOf<'ask'>, { fields = {} }: Answered): FileRef[] {
  return Object.entries(ask.fields).flatMap(([name, field]) =>
    holdsFiles(field) ? ([own(fields, name) ?? []].flat() as FileRef[]) : [],
  );
}

/** What anyone but the owner answers is outside content. So is a file, whoever uploads it. */
function fieldsOfAnswer(
  { plan }: ActiveStep,
  ask: StepOf<'ask'>,
  { fields = {}, external }: Answered,
): Fields {
  const isOfStandIn = external && asksOnlyOwner(ask, hasFieldNamed(plan.workflow, 'run'));
  const origin = isOfStandIn ? standInOrigin : 'answer';
  const given: Fields = {};
  for (const [name, field] of Object.entries(ask.fields)) {
    const value = own(fields, name);
    const origins = external || holdsFiles(field) ? [origin] : [];
    given[name] = value === undefined ? leftBlank : { value, origins };
  }
  return given;
}

async function fillsOf(
  step: ActiveStep,
  { fills: templates = {} }: StepOf<'ask'>,
  given: Fields,
  { by }: Answered,
): Promise<Fields> {
  const before = await step.scope(namesUsedBy(templates), { answer: { by } });
  const scope = { ...before, fields: { ...before.fields, ...given } };
  const fills: Fields = {};
  for (const [name, template] of Object.entries(templates)) {
    const used = namesUsedBy(template).map((each) => own(scope.fields, each));
    const filled = await step.compute('renderFill', template, scope).catch((error: unknown) => {
      // The form allows an optional field to be left blank, so that must not fail the step.
      if (error instanceof ValueError && used.includes(leftBlank)) return { noValue: error.phrase };
      throw error;
    });
    const origins = originsAmong(used);
    fills[name] =
      'value' in filled
        ? { ...filled, origins, ...traceThrough(template, filled.value, scope.fields) }
        : filled;
  }
  return fills;
}
