import { nextPrint, offerOf, openingPrint } from '../../domain/rehearsals/model-input.ts';
import { messageOf } from '../../domain/rehearsals/model-work.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import { ActiveStep } from '../../engine/active-step.ts';
import { hasImages, openingMessages, type Prompt } from '../../engine/agents/prompt.ts';
import { loadTranscript, promptKey, type PaidReply } from '../../engine/agents/transcript.ts';
import { StepFailure } from '../../engine/failures.ts';
import { recall } from '../../engine/journal.ts';
import { isFault, type ModelQuestion, type Models } from '../../engine/ports.ts';
import { isHalt } from '../../engine/results.ts';
import { toEuros, toMicro } from '../../schemas/credit/euros.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { RecordedTurn } from '../../schemas/rehearsals/recording.ts';
import type { Playback } from '../playback.ts';
import { recordedFailure, type Terms } from '../terms.ts';

/** Gives the turn that the record has for just this input. The live model is asked if there is none, and in a live trial. */
export function recordedModels(playback: Playback): Models {
  /** A turn that was given without the pictures. It waits until the engine asks without them too. */
  let postponed: RecordedTurn | undefined;
  return {
    async ask(step, question) {
      const prompt = await recall<Prompt>(step, promptKey(step));
      if (!prompt) throw new Error(`${promptKey(step)} is not in the journal.`);
      if (playback.terms.trial) return askLive(playback, step, prompt, question);
      const turn = postponed ?? (await takeRecordedTurn(playback, step, prompt));
      if (!turn) return askLive(playback, step, prompt, question);
      if (turn.failure !== undefined) throw new StepFailure(recordedFailure(playback.terms, turn.failure));
      postponed = turn.blind && showsPictures(question) ? turn : undefined;
      if (postponed)
        return {
          type: 'fault',
          kind: 'cannot_see',
          message: phrase('It could not see pictures.', 'Es konnte keine Bilder sehen.'),
        };
      playback.terms.turns.reused++;
      return replyOf(turn);
    },
  };
}

async function takeRecordedTurn({ script }: Playback, step: ActiveStep, prompt: Prompt) {
  const offer = await offerOf(step.store, step.plan, step.definition);
  const { turns } = await loadTranscript(step, (step.part.turn ?? 1) - 1);
  return script.turn(turns.reduce(nextPrint, openingPrint(offer, prompt)));
}

function replyOf(turn: RecordedTurn): PaidReply {
  const { text, calls = [] } = turn;
  const message = messageOf(turn) as unknown as PaidReply['message'];
  return { message, text, calls, model: '', costEur: 0, usage: { prompt_tokens: 0, completion_tokens: 0 } };
}

function showsPictures({ messages }: ModelQuestion): boolean {
  return messages.some(({ role, content }) => role === 'user' && Array.isArray(content));
}

async function askLive(playback: Playback, step: ActiveStep, prompt: Prompt, question: ModelQuestion) {
  const { live, isCase, trial } = playback.terms;
  playback.requireBudget();
  if (isCase && hasImages(prompt))
    throw new Unrecorded(
      phrase(
        'The model would be asked again about a picture, and a case holds none.',
        'Das Modell würde erneut zu einem Bild befragt, und ein Testfall enthält keine Bilder.',
      ),
    );
  if (!(await live.countTurn()))
    throw new Unrecorded(
      phrase(
        `The rehearsal has asked for ${limits.turnsPerRehearsal} turns, which is the limit.`,
        `Die Probe hat das Modell ${limits.turnsPerRehearsal.toLocaleString('de')}-mal gefragt, öfter ist es nicht möglich.`,
      ),
    );
  let { messages } = question;
  if (showsPictures(question)) {
    // The recorded files have left the pictures empty.
    const withFiles = new ActiveStep({ ...step.ports, files: live.files }, step.run, step.plan, step.part);
    const opening = await openingMessages(withFiles, prompt);
    messages = [...opening, ...messages.slice(opening.length)];
  }
  const reply = await live.models.ask(step, { ...question, messages, model: trial?.model ?? question.model });
  if (!isHalt(reply) && !isFault(reply)) countReply(playback.terms, reply);
  return reply;
}

function countReply(terms: Terms, { model, usage, costEur = 0 }: PaidReply): void {
  const sum = terms.usage ?? { models: [], inputTokens: 0, outputTokens: 0, costEur: 0 };
  terms.turns.asked++;
  terms.usage = {
    models: [...new Set([...sum.models, model])],
    inputTokens: sum.inputTokens + usage.prompt_tokens,
    outputTokens: sum.outputTokens + usage.completion_tokens,
    costEur: toEuros(toMicro(sum.costEur) + toMicro(costEur)),
  };
}
