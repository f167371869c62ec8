import { ValueError } from '../../compiler/errors.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { holdsFiles } from '../../schemas/definitions/fields.ts';
import type { StepOf } from '../../schemas/definitions/steps.ts';
import { own } from '../../schemas/json.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import type { Answered } from '../../schemas/runs/waits.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import { mergeOrigins, unfilledOnSideExit } from '../fields.ts';
import { leftBlank } from '../form.ts';
import { isHalt, type Done, type Halt } from '../results.ts';
import { awaitAnswer } from '../waits/questions.ts';

const unanswered = 'Nobody answered in time.';

export function namesFilledByAsk({ fields, fills }: StepOf<'ask'>): string[] {
  return Object.keys({ ...fields, ...fills });
}

/** Puts a form to a person, and makes their answer fields of the run. */
export async function runAsk(step: ActiveStep): Promise<Done | Halt> {
  const ask = step.as('ask');
  const outcome = await awaitAnswer(step, ask);
  if (isHalt(outcome)) return outcome;
  if (outcome.status !== 'answered') return followTimeout(step, ask);
  const given = fieldsOfAnswer(ask, outcome);
  return { type: 'done', next: ask.next, fills: { ...given, ...(await fillsOf(step, ask, given, outcome)) } };
}

function followTimeout({ run }: ActiveStep, ask: StepOf<'ask'>): Done {
  if (ask.onTimeout === undefined) throw new StepFailure(`${unanswered} A retry asks again.`);
  const fills = unfilledOnSideExit(run, namesFilledByAsk(ask), unanswered);
  return { type: 'done', next: ask.onTimeout, error: unanswered, fills };
}

/** What anyone but the owner answers is outside content. So is a file, whoever uploads it. */
function fieldsOfAnswer(ask: StepOf<'ask'>, { fields = {}, external }: Answered): Fields {
  const given: Fields = {};
  for (const [name, field] of Object.entries(ask.fields)) {
    const value = own(fields, name);
    const origins = external || holdsFiles(field) ? ['answer'] : [];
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
      if (error instanceof ValueError && used.includes(leftBlank)) return { noValue: error.message };
      throw error;
    });
    const origins = mergeOrigins(...used.map((field) => (field && 'origins' in field ? field.origins : [])));
    fills[name] = 'value' in filled ? { ...filled, origins } : filled;
  }
  return fills;
}
