import { questionKeyOf } from '../../engine/waits/questions.ts';
import type { Step, StepOf } from '../../schemas/definitions/steps.ts';
import type { RecordedQuestion, Recording } from '../../schemas/rehearsals/recording.ts';
import type { Change } from '../../schemas/rehearsals/rehearsal.ts';
import type { Json } from '../../schemas/json.ts';
import { differences } from './differences.ts';
import type { Traces } from './recorded-calls.ts';

/** Whom a step asks and for how long, as its definition says it. */
export function termsOfQuestion({ to, exclude, escalate, timeoutSeconds }: StepOf<'ask'>) {
  return { to, exclude, escalate, timeoutSeconds };
}

/** The question of this visit, if it is one of an `ask` step. Of a step that was retried, the last question counts. */
export async function recordedQuestion(
  { archive: { values }, waits }: Traces,
  step: Step | undefined,
  visit: string,
  tries: number,
): Promise<RecordedQuestion | undefined> {
  if (step?.kind !== 'ask') return undefined;
  for (let number = tries; number > 0; number--) {
    const wait = waits.get(questionKeyOf(visit, number));
    const request = wait && (await values.load(wait.request));
    if (request?.type !== 'question') continue;
    const outcome = wait?.outcome && (await values.load(wait.outcome));
    return { title: request.title, ...termsOfQuestion(step), outcome };
  }
  return undefined;
}

/** Where a step would ask something else, or ask other people. A case that gives only the answer is not compared. */
export function compareQuestions(recorded: Recording, rehearsed: Recording): Change[] {
  const askedIn = ({ steps }: Recording) =>
    steps.flatMap(({ step, at, question }) =>
      question?.title === undefined
        ? []
        : { step, at, asked: { ...question, outcome: undefined } as unknown as Json },
    );
  const before = askedIn(recorded);
  return askedIn(rehearsed).flatMap(({ step, at, asked }): Change[] => {
    const index = before.findIndex((each) => each.step === step && each.at === at);
    const [same] = index < 0 ? [] : before.splice(index, 1);
    const values = same ? differences(same.asked, asked) : [];
    return values.length ? [{ type: 'question', effect: 'changed', step: step ?? '', values }] : [];
  });
}
