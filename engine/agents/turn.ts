import { limits } from '../../schemas/limits.ts';
import { de, en, joinPhrases, phrase } from '../../schemas/phrase.ts';
import type { PromptCount } from '../../schemas/runs/messages.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import type { ActiveStep } from '../active-step.ts';
import { mergeOrigins } from '../fields.ts';
import { once, recall, record } from '../journal.ts';
import { isFault, type ModelFailure } from '../ports.ts';
import { interrupt, isHalt, type Done, type Halt, type StepResult } from '../results.ts';
import { backOff } from '../waits/backoff.ts';
import { askForAnswer, isGoingInCircles, withAdvice } from './advice.ts';
import {
  hasImages,
  hasOnlySpareImages,
  makePrompt,
  openingMessages,
  whyNothingIsReadable,
  withoutFileIds,
  withoutImages,
} from './prompt.ts';
import { modelToolsOf, type AgentTask } from './task.ts';
import {
  callOrder,
  loadTranscript,
  messagesOf,
  promptKey,
  sizeOf,
  turnKey,
  withWhyStopped,
  type Transcript,
  type Turn,
} from './transcript.ts';

/** A chat's messages are not cut to fewer characters than this. */
const leastRoom = 2000;

/** After so many turns in a row without an answer or a call, a chat's reply fails. */
const speechlessTurns = 3;

/** Not every server says so when it is the pictures that it cannot take. */
const mayBeDueToPictures = new Set<ModelFailure['kind']>(['refused', 'too_long', 'error']);

function isSpeechless({ turns }: Transcript, count: number): boolean {
  return turns.length >= count && turns.slice(-count).every(({ turn }) => turn.calls.length === 0);
}

/** Asks the model once, unless its answer is in the journal. Gives the calls to make, in order. */
export async function takeTurn(step: ActiveStep, task: AgentTask, number: number): Promise<StepResult> {
  const turn = (await recall<Turn>(step, turnKey(step, number))) ?? (await takeNewTurn(step, task, number));
  if ('type' in turn) return turn;
  if ('reply' in task.closing && turn.calls.length === 0 && turn.text)
    return task.closing.reply(await loadTranscript(step, number));
  return { type: 'calls', calls: callOrder(turn, task) };
}

async function takeNewTurn(step: ActiveStep, task: AgentTask, number: number): Promise<Turn | Done | Halt> {
  const transcript = await loadTranscript(step, number - 1);
  if (number > task.maxTurns) return task.runOut(transcript);
  if (task.chat && isSpeechless(transcript, speechlessTurns * step.run.current.tries)) {
    const message = phrase(
      "The model's answers are empty, cut off or filtered. Ask for less, or in other words.",
      'Die Antworten des Modells sind leer, abgeschnitten oder gefiltert. Fragen Sie weniger auf einmal, oder formulieren Sie es anders.',
    );
    return { type: 'fail', message: withWhyStopped(message, transcript) };
  }
  const typing = task.chat?.typing(number);
  const answer = await askModel(step, task, transcript, typing?.show).finally(() => typing?.stop());
  if (isFault(answer)) return followFault(step, number, answer);
  if ('type' in answer) return answer;
  const turn = await record(step, 'turn', turnKey(step, number), answer);
  await typing?.finish();
  return turn;
}

/** Asks again without pictures, without a forced call or with fewer messages, if the model turns out to need that. */
async function askModel(
  step: ActiveStep,
  task: AgentTask,
  transcript: Transcript,
  onText?: (text: string) => void,
): Promise<Turn | Done | ModelFailure | Halt> {
  const seeing = await once(
    step,
    'prompt',
    promptKey(step),
    () => task.chat?.makePrompt() ?? makePrompt(step, task),
  );
  const last = transcript.turns.at(-1)?.turn;
  const results = transcript.turns.flatMap((turn) => turn.results);
  const origins = mergeOrigins(seeing.origins, ...results.map((result) => result?.origins ?? []));
  let blind = last?.blind ?? false;
  let room = last?.room;
  let mustCall = last?.calls.length === 0 && 'tool' in task.closing;
  // A chat's reply that is stuck is better ended by an answer from what the model has than by `maxTurns`.
  let mustAnswer = task.chat !== undefined && isGoingInCircles(transcript);
  for (;;) {
    const prompt = blind ? withoutImages(seeing) : seeing;
    const unreadable = whyNothingIsReadable(prompt);
    // With no other source, a model could only invent.
    if (unreadable && task.giveUp && task.functions.length === 0) return task.giveUp(unreadable);
    const opening = await openingMessages(step, task.takesNoFiles ? withoutFileIds(prompt) : prompt);
    const own = mustAnswer
      ? askForAnswer(opening, transcript)
      : [...opening, ...messagesOf(transcript, task, withAdvice(task))];
    const framed = await task.chat?.frame(own, room ?? limits.chatCharacters);
    const messages = framed?.messages ?? own;
    const reply = await step.ports.models.ask(step, {
      model: task.model,
      messages,
      tools: mustAnswer ? [] : modelToolsOf(task),
      mustCall,
      timeoutSeconds: task.timeoutSeconds,
      // A chat makes room by leaving out earlier messages.
      continues: last && !framed && blind === last.blind ? promptCountOf(last) : undefined,
      onText,
      isStillWanted: () => step.isStillWanted(),
    });
    if (isHalt(reply)) return reply;
    if (!isFault(reply))
      return { ...reply, blind, room, origins: mergeOrigins(origins, framed?.origins ?? []) };
    if (reply.kind === 'cannot_see' && hasImages(prompt)) blind = true;
    // A router that has no server for a forced call says that it has no such model.
    else if ((reply.kind === 'refused' || reply.kind === 'no_model') && mustCall) mustCall = false;
    else if (reply.kind === 'refused' && mustAnswer) mustAnswer = false;
    else if (mayBeDueToPictures.has(reply.kind) && hasOnlySpareImages(prompt)) blind = true;
    else if (reply.kind === 'too_long' && framed && (room ?? Infinity) > leastRoom)
      room = Math.floor(Math.min(room ?? Infinity, sizeOf(messages)) / 2);
    else return reply;
  }
}

function promptCountOf({ model, usage, promptTokens }: Turn): PromptCount {
  return { model, tokens: promptTokens ?? usage.prompt_tokens };
}

function followFault(
  step: ActiveStep,
  number: number,
  { kind, message: cause, retryAfterMs, status }: ModelFailure,
): Halt {
  const message = phrase(
    `The model could not be asked: ${withoutPeriod(en(cause))}.`,
    `Das Modell konnte nicht gefragt werden: ${withoutPeriod(de(cause))}.`,
  );
  switch (kind) {
    case 'overloaded':
    case 'timeout':
    case 'error':
      return backOff(step, turnKey(step, number), { reason: kind, message, retryAfterMs, status });
    case 'no_model': {
      const remedy = phrase(
        "An admin can mend that in the workspace's providers, or the operator with OPENAI_BASE_URL, OPENAI_API_KEY and STELLWERK_MODEL.",
        'Ein Admin kann das unter „Arbeitsbereich“ → „Modelle“ beheben, oder der Betreiber mit OPENAI_BASE_URL, OPENAI_API_KEY und STELLWERK_MODEL.',
      );
      return interrupt({ reason: kind, message: joinPhrases([message, remedy], ' ') });
    }
    case 'no_credit':
      return interrupt({
        reason: kind,
        message: phrase(
          `${en(message)} Top up at the provider.`,
          `${de(message)} Laden Sie das Guthaben beim Anbieter auf.`,
        ),
      });
    case 'too_long':
      return {
        type: 'fail',
        message: phrase(
          `${en(message)} Let the step read less, or choose a model with a larger context.`,
          `${de(message)} Lassen Sie den Schritt weniger lesen, oder wählen Sie ein Modell mit größerem Kontext.`,
        ),
      };
    case 'refused':
    case 'cannot_see':
      return { type: 'fail', message, culprit: { answered: status } };
  }
}
