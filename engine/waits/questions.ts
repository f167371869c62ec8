import { printValue } from '../../compiler/values/text.ts';
import type { StepOf } from '../../schemas/definitions/steps.ts';
import { stringifyJson } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Outcome } from '../../schemas/runs/waits.ts';
import type { ActiveStep } from '../active-step.ts';
import { missingInTitle, withEvidenceOnlyFrom } from '../evidence/questions.ts';
import { fieldViewsOf, neverFilled, withoutValues } from '../fields.ts';
import { isHalt, type Halt } from '../results.ts';
import { labelsOfFields } from './labels.ts';
import { shorten } from '../state.ts';
import { seatingFor } from './seating-terms.ts';
import { awaitOutcome, type NewWait } from './waits.ts';

/** The origin of an answer that someone else has given to a question for the run's owner alone. */
export const standInOrigin = 'answer:stand-in';

/** The key of the question that an `ask` step puts in one try of a visit. */
export const questionKeyOf = (visit: string, tries: number): string => `${visit}/question${tries}`;

/**
 * How the question of an `ask` step has ended. Until it has, the step halts here. A retry asks anew, with the whole
 * time limit, unless an earlier try has got an answer.
 */
export async function awaitAnswer(step: ActiveStep, ask: StepOf<'ask'>): Promise<Outcome | Halt> {
  const { tries } = step.run.current;
  for (let earlier = 1; earlier < tries; earlier++) {
    const wait = await step.store.waits.findByKey(questionKeyOf(step.key, earlier));
    const outcome = wait?.outcome && (await step.loadValue(wait.outcome));
    if (outcome?.status === 'answered') return outcome;
  }
  const ended = await awaitOutcome(step, questionKeyOf(step.key, tries), () => describeQuestion(step, ask));
  return isHalt(ended) ? ended : ended.outcome;
}

async function describeQuestion(step: ActiveStep, ask: StepOf<'ask'>): Promise<NewWait> {
  const { to, exclude, escalate, fields, show: shown = [], timeoutSeconds } = ask;
  const title = await titleOf(step, ask);
  const values = { ...withoutValues(shown, neverFilled), ...(await step.fields(shown)) };
  const visible = stringifyJson(
    Object.values(values).map((field) => ('value' in field ? field.value : null)),
  );
  const files = step.run.files.map(({ id }) => id).filter((id) => visible.includes(id));
  const flagged = await missingInTitle(step, ask.title ?? null, title, values);
  const show = fieldViewsOf(withEvidenceOnlyFrom(files, { ...flagged, ...values }));
  return {
    request: {
      type: 'question',
      text: title,
      title,
      fields,
      show,
      labels: labelsOfFields(step.plan.workflow, shown),
    },
    seating: await seatingFor(step, {
      named: to,
      namedAs: phrase('those in "to"', 'in „to“ Genannten'),
      exclude,
      escalate,
    }),
    expiresAt:
      timeoutSeconds === undefined ? undefined : new Date(step.now().getTime() + timeoutSeconds * 1000),
    files,
  };
}

async function titleOf(step: ActiveStep, { id, name = id, title }: StepOf<'ask'>): Promise<string> {
  const rendered = title === undefined ? undefined : await step.render(title);
  return shorten(printValue(rendered ?? '').trim(), limits.questionCharacters).toWellFormed() || name;
}
