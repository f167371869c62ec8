import { askModel } from '../../domain/models/ask.ts';
import { StepFailure, type ActiveStep } from '../../domain/runs/active-step.ts';
import { backOff } from '../../domain/runs/backoff.ts';
import { mergeOrigins } from '../../domain/runs/fields.ts';
import { interrupt } from '../../domain/runs/waiting.ts';
import type { WorkerServices } from '../../domain/services.ts';
import { ModelFault } from '../../llm/faults.ts';
import { limits } from '../../schemas/limits.ts';
import type { Move } from '../../schemas/runs/execution.ts';
import { once, recall } from '../../store/runs/journal.ts';
import { sizeOf } from '../chat/fitting.ts';
import { hasImages, makePrompt, openingMessages, whyNothingIsReadable, withoutImages } from './prompt.ts';
import { modelToolsOf, type AgentTask } from './task.ts';
import {
  callOrder,
  loadTranscript,
  messagesOf,
  promptKey,
  turnKey,
  type Transcript,
  type Turn,
} from './transcript.ts';

interface TurnContext {
  services: WorkerServices;
  step: ActiveStep;
  task: AgentTask;
  number: number;
  cancelled: AbortSignal;
}

const leastRoom = 2000;

const speechlessTurns = 3;

function isSpeechless({ turns }: Transcript, count: number): boolean {
  return turns.length >= count && turns.slice(-count).every(({ turn }) => turn.calls.length === 0);
}

class NothingToRead extends Error {}

/** Asks the model once, unless its answer is in the journal. Gives the calls to make, in order. */
export async function takeTurn(context: TurnContext): Promise<Move | { type: 'calls'; calls: number[] }> {
  const { step, task, number } = context;
  const key = turnKey(step, number);
  try {
    let turn = await recall<Turn>(key);
    if (!turn) {
      const transcript = await loadTranscript(step, number - 1);
      if (number > task.maxTurns) return await task.runOut(transcript);
      if (task.chat && isSpeechless(transcript, speechlessTurns * step.run.current.tries))
        throw new StepFailure(
          "The model's answers are empty, cut off or filtered. Ask for less, or in other words.",
        );
      const typing = task.chat?.typing(number);
      turn = await once(step.holder, 'turn', key, () =>
        nextTurn(context, transcript, typing?.show).finally(() => typing?.stop()),
      );
      await typing?.finish();
    }
    if ('reply' in task.closing && turn.calls.length === 0 && turn.text) {
      return await task.closing.reply(await loadTranscript(step, number));
    }
    return { type: 'calls', calls: callOrder(turn, task) };
  } catch (error) {
    if (error instanceof NothingToRead && task.giveUp) return task.giveUp(error.message);
    if (error instanceof ModelFault) return handleFault(context, error);
    throw error;
  }
}

async function nextTurn(
  { services, step, task, cancelled }: TurnContext,
  transcript: Transcript,
  onText?: (text: string) => void,
): Promise<Turn> {
  const seeing = await once(
    step.holder,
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
  for (;;) {
    const prompt = blind ? withoutImages(seeing) : seeing;
    const unreadable = whyNothingIsReadable(prompt);
    // With no other source, a model could only invent.
    if (unreadable && task.giveUp && task.functions.length === 0) throw new NothingToRead(unreadable);
    const recalled = await task.recallTurn?.(seeing, transcript);
    if (recalled) return { ...recalled, origins };
    const own = [...(await openingMessages(prompt)), ...messagesOf(transcript, task)];
    const framed = await task.chat?.frame(own, room ?? limits.chatCharacters);
    const messages = framed?.messages ?? own;
    const { model, timeoutSeconds } = task;
    try {
      const request = { model, messages, tools: modelToolsOf(task), mustCall, timeoutSeconds, onText };
      const reply = await askModel(services, step, request, cancelled);
      return { ...reply, blind, room, origins: mergeOrigins(origins, framed?.origins ?? []) };
    } catch (error) {
      const kind = error instanceof ModelFault ? error.kind : undefined;
      if (kind === 'cannot_see' && hasImages(prompt)) blind = true;
      else if (kind === 'refused' && mustCall) mustCall = false;
      else if (kind === 'too_long' && framed && (room ?? Infinity) > leastRoom)
        room = Math.floor(Math.min(room ?? Infinity, sizeOf(messages)) / 2);
      else throw error;
    }
  }
}

function handleFault(
  { services, step, number }: TurnContext,
  { kind, message: cause, retryAfterMs }: ModelFault,
) {
  const message = `The model could not be asked: ${cause.replace(/\.$/, '')}.`;
  switch (kind) {
    case 'overloaded':
    case 'timeout':
    case 'error':
      return backOff(
        step,
        turnKey(step, number),
        { reason: kind, message, retryAfterMs },
        services.patienceMs,
      );
    case 'no_model': {
      const remedy =
        "An admin can mend that in the workspace's providers, or the operator with OPENAI_BASE_URL, OPENAI_API_KEY and STELLWERK_MODEL. Then resume the run.";
      return interrupt(step, { reason: kind, message: `${message} ${remedy}` });
    }
    case 'no_credit':
      return interrupt(step, {
        reason: kind,
        message: `${message} Top up at the provider, and resume the run.`,
      });
    case 'too_long':
      throw new StepFailure(`${message} Let the step read less, or choose a model with a larger context.`);
    case 'refused':
    case 'cannot_see':
      throw new StepFailure(message);
  }
}
