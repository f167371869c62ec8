import type { Citation } from '../../schemas/knowledge/sources.ts';
import { en, joinPhrases, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { ModelMessage, ModelReply } from '../../schemas/runs/messages.ts';
import type { EndStatus } from '../../schemas/runs/run.ts';
import type { ActiveStep } from '../active-step.ts';
import { recallUnder } from '../journal.ts';
import { repeatsIn, type Telling } from './advice.ts';
import { closingToolOf, type AgentTask } from './task.ts';

export interface PaidReply extends ModelReply {
  model: string;
  costEur?: number;
}

export interface Turn extends PaidReply {
  /** The model turned out not to see, so pictures are left out from here on. */
  blind: boolean;
  /** In a chat: the characters that the model turned out to take. */
  room?: number;
  /** The outside sources of all that the model had read, and so of all that it said. */
  origins: string[];
}

/** What the model is told about one of its calls. */
export interface CallResult {
  content: string;
  origins: string[];
  /** The call went exactly as proposed and gave nothing to read, so a `finish` beside it can stand. */
  asProposed?: boolean;
  /** For people. The model reads `content`. */
  problem?: Phrase;
  /** The problem is that nobody approved the call. */
  isRejected?: true;
  /** The sections of documents that `content` holds. */
  citations?: Citation[];
  /** The run that a supervisor's call led to. `slot` is the same for the same workflow and input. */
  child?: { run: string; workflow: string; slot: string; status: EndStatus };
}

export interface Transcript {
  turns: { turn: Turn; results: (CallResult | undefined)[] }[];
}

type Visit = Pick<ActiveStep, 'key'>;

export const promptKey = (step: Visit) => `${step.key}/prompt`;
export const turnKey = (step: Visit, turn: number) => `${step.key}/turn${turn}`;
export const callKey = (step: Visit, turn: number, call: number) => `${turnKey(step, turn)}/call${call}`;

/** The first `count` turns, with the results of their calls. */
export async function loadTranscript(step: ActiveStep, count: number): Promise<Transcript> {
  if (count === 0) return { turns: [] };
  const [turns, results] = await Promise.all([
    recallUnder<Turn>(step, step.key, 'turn'),
    recallUnder<CallResult>(step, step.key, 'result'),
  ]);
  return {
    turns: Array.from({ length: count }, (_, index) => {
      const turn = turns.get(turnKey(step, index + 1));
      if (!turn) throw new Error(`${turnKey(step, index + 1)} is not in the journal.`);
      return { turn, results: turn.calls.map((_call, call) => results.get(callKey(step, index + 1, call))) };
    }),
  };
}

/** The indexes of the calls to make. The closing call comes last, whatever the model's order. */
export function callOrder({ calls }: Turn, task: AgentTask): number[] {
  const closes = (index: number) => Number(calls[index]?.name === closingToolOf(task)?.name);
  return [...calls.keys()].slice(0, task.callsPerTurn).sort((a, b) => closes(a) - closes(b));
}

export function messagesOf(transcript: Transcript, task: AgentTask, tell?: Telling): ModelMessage[] {
  const repeats = tell && repeatsIn(transcript);
  const skipped = `Error: not made. The limit of calls in one turn is ${task.callsPerTurn}.`;
  const closing = closingToolOf(task);
  const reminder = closing
    ? `Nobody reads that. Go on with a function call, and call "${closing.name}" when you are done.`
    : 'That answer was empty or cut off. Call a function, or give your final answer in fewer words.';
  return transcript.turns.flatMap(({ turn: { message, calls }, results }, number): ModelMessage[] => [
    message,
    ...calls.map(({ id }, index): ModelMessage => ({
      role: 'tool',
      tool_call_id: id,
      content:
        tell?.(results[index], repeats?.[number]?.[index] ?? false) ?? results[index]?.content ?? skipped,
    })),
    ...(calls.length ? [] : [{ role: 'user', content: reminder } as const]),
  ]);
}

/** Tells the model what was wrong with a call, so that it can do better. */
export function mistake(problem: Phrase): CallResult {
  return { content: `Error: ${en(problem)}`, origins: [], problem };
}

/** A failure, followed by why the provider ended the model's last answer early, or else by `detail`. */
export function withWhyStopped(failure: Phrase, transcript: Transcript, detail?: Phrase): Phrase {
  const cause = whyStopped(transcript) ?? detail;
  return cause ? joinPhrases([failure, cause], ' ') : failure;
}

function whyStopped({ turns }: Transcript): Phrase | undefined {
  const { stoppedBy, usage } = turns.at(-1)?.turn ?? {};
  if (!stoppedBy) return undefined;
  if (stoppedBy === 'filter')
    return phrase(
      "The model refused to answer, or the provider's content filter stopped it.",
      'Das Modell hat die Antwort verweigert, oder der Inhaltsfilter des Anbieters hat sie gestoppt.',
    );
  const tokens = usage?.completion_tokens;
  return phrase(
    `Its last answer was cut off${tokens ? ` after ${tokens} tokens` : ''}, and reasoning counts towards that limit. An admin can raise the model's maxOutputTokens or lower its reasoningEffort.`,
    `Seine letzte Antwort wurde${tokens ? ` nach ${tokens.toLocaleString('de')} Token` : ''} abgeschnitten, wobei das Nachdenken mitzählt. Ein Admin kann maxOutputTokens des Modells erhöhen oder reasoningEffort senken.`,
  );
}

/** Pictures and encrypted reasoning do not count, as their bytes say little about their tokens. */
export function sizeOf(value: unknown): number {
  return JSON.stringify(value, (key, child: unknown) =>
    key === 'image_url' || key === 'responseOutput' ? null : child,
  ).length;
}
