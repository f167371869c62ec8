import { termsOfQuestion } from '../domain/rehearsals/recorded-questions.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import { readFields } from '../engine/form.ts';
import type { RunState } from '../engine/run-state.ts';
import type { StepOf } from '../schemas/definitions/steps.ts';
import { de, en, phrase } from '../schemas/phrase.ts';
import { describeProblems } from '../schemas/problems.ts';
import type { Outcome, QuestionRequest } from '../schemas/runs/waits.ts';
import type { Playback } from './playback.ts';
import { noAnswerTo } from './script.ts';

/** How the question of an `ask` step or of an agent ended in the record. */
export async function recordedAnswer(
  playback: Playback,
  run: RunState,
  { text, title }: QuestionRequest,
): Promise<Outcome> {
  const { script, plan, visit } = playback;
  const step = plan.workflow.steps.find(({ id }) => id === run.current.step);
  if (step?.kind !== 'ask') {
    const recorded = script.answer('ask_user', { question: text });
    if (!recorded) throw noAnswerTo('ask_user', { question: text });
    const answered = { status: 'answered', by: '(recorded)' } as const;
    if (!recorded.origins) return { ...answered, answer: recorded.content };
    // The record has someone else's answer between the lines of its fence, which the engine adds again.
    return { ...answered, answer: recorded.content.split('\n').slice(1, -1).join('\n'), external: true };
  }
  const asked = { title, ...termsOfQuestion(step) };
  visit.trace.question = asked;
  const outcome = await fitted(script.question(text)?.outcome, step, run);
  visit.trace.question = { ...asked, outcome };
  return outcome;
}

/** The recorded answer as the draft's form takes it. A field that the form has lost is left out. */
async function fitted(outcome: Outcome | undefined, step: StepOf<'ask'>, run: RunState): Promise<Outcome> {
  if (outcome?.status === 'expired' && step.timeoutSeconds !== undefined) return outcome;
  if (outcome?.status !== 'answered')
    throw new Unrecorded(
      phrase(
        'It would ask a question, and the record has no answer to that.',
        'Es würde eine Frage gestellt, auf die die Aufzeichnung keine Antwort hat.',
      ),
    );
  const given = Object.entries(outcome.fields ?? {}).filter(([name]) => Object.hasOwn(step.fields, name));
  const findFile = (id: string) => Promise.resolve(run.files.find((file) => file.id === id));
  const read = await readFields(step.fields, Object.fromEntries(given), findFile, 'fields');
  if ('problems' in read)
    throw new Unrecorded(
      phrase(
        `The form would not take the recorded answer. ${en(describeProblems(read.problems))}.`,
        `Das Formular würde die aufgezeichnete Antwort nicht annehmen. ${de(describeProblems(read.problems))}.`,
      ),
    );
  return { ...outcome, fields: read.values };
}
