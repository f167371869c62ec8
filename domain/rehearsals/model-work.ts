import type { Turn } from '../../engine/agents/transcript.ts';
import type { RunStore } from '../../engine/run-store.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { en, type Phrase } from '../../schemas/phrase.ts';
import type { RecordedFile, RecordedStep, RecordedTurn } from '../../schemas/rehearsals/recording.ts';
import { withoutResponseOutput } from '../../schemas/runs/messages.ts';
import { isFromDocuments, nextPrint, offerOf, openingPrint, type Opening } from './model-input.ts';

/** The contents of a run's journal, by key. */
export type Entries = ReadonlyMap<string, unknown>;

interface PromptEntry extends Opening {
  parts: { type: string; text: string; reason?: Phrase; pages?: number[] }[];
}
interface ResultEntry {
  content: string;
  origins: string[];
  problem?: Phrase;
  asProposed?: boolean;
}

/** The functions whose answers come from neither a tool nor a workflow. */
const answeredFunctions = ['ask_user', 'search_documents', 'read_skill'];

export const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length ? list : undefined);

export function messageOf({ message, text, calls }: RecordedTurn): JsonObject {
  const sent = calls?.map(({ id, name, ...call }) => ({
    id,
    function: { name, arguments: stringifyJson('arguments' in call ? call.arguments : {}) },
    type: 'function',
  }));
  return message ?? { content: text ?? null, role: 'assistant', ...(sent && { tool_calls: sent }) };
}

/** What the model of one visit was given and said. Nothing, if the visit has no prompt. */
export async function modelWorkOf(
  store: Pick<RunStore, 'loadPlan'>,
  plan: Plan,
  { step, key, failure }: { step: string | null; key: string; failure?: string },
  entries: Entries,
): Promise<Pick<RecordedStep, 'knowledge' | 'turns' | 'answers'>> {
  const prompt = entries.get(`${key}/prompt`) as PromptEntry | undefined;
  if (!prompt) return {};
  const definition = plan.workflow.steps.find(({ id }) => id === step);
  const opening = openingPrint(await offerOf(store, plan, definition), prompt);
  const turns: RecordedTurn[] = [];
  const answers: RecordedStep['answers'] = [];
  let asked = opening;
  for (let number = 1; entries.has(`${key}/turn${number}`); number++) {
    const turn = entries.get(`${key}/turn${number}`) as Turn;
    const results = turn.calls.map(
      (_, index) => entries.get(`${key}/turn${number}/call${index}`) as ResultEntry | undefined,
    );
    turns.push(recordedTurn(asked, turn));
    for (const [index, call] of turn.calls.entries()) {
      const result = results[index];
      if (!result || result.asProposed || !('arguments' in call) || !answeredFunctions.includes(call.name))
        continue;
      const { content, origins, problem } = result;
      answers.push({
        function: call.name,
        arguments: call.arguments,
        content,
        origins: unlessEmpty(origins),
        problem: problem && en(problem),
      });
    }
    asked = nextPrint(asked, { turn, results });
  }
  if (failure?.startsWith('The model could not be asked')) turns.push({ asked, failure });
  const hasSources = definition?.kind === 'agent' && Object.hasOwn(plan.knowledge ?? {}, definition.id);
  return {
    knowledge: hasSources ? { asked: opening, ...knowledgeIn(prompt, definition.instruction) } : undefined,
    turns: unlessEmpty(turns),
    answers: unlessEmpty(answers),
  };
}

/** Encrypted reasoning is left out, since a case is a file that people read and pass on. */
function recordedTurn(asked: string, { text, calls, message: whole, blind }: Turn): RecordedTurn {
  const message = withoutResponseOutput(whole);
  const turn = { asked, text, calls: unlessEmpty(calls), blind: blind || undefined };
  const isPlain = stringifyJson(messageOf(turn)) === stringifyJson(message);
  return isPlain ? turn : { ...turn, message: message as unknown as JsonObject };
}

/** In the system prompt it stands between the instruction and the two standing rules. */
function knowledgeIn({ system, parts }: PromptEntry, instruction: string) {
  const heading = `Your instruction:\n${instruction}`;
  const paragraphs = system.slice(system.indexOf(heading) + heading.length).split('\n\n');
  return { system: paragraphs.slice(1, -2).join('\n\n'), found: parts.find(isFromDocuments)?.text ?? '' };
}

/** Adds to each file what the prompts show of it. */
export function withReadings(files: RecordedFile[], entries: Entries): RecordedFile[] {
  const readings = new Map<string, RecordedFile['reading']>();
  for (const [key, prompt] of entries) {
    if (!key.endsWith('/prompt')) continue;
    for (const { type, text, reason, pages } of (prompt as PromptEntry).parts) {
      const [opening, id] = /^The field "[^"]*" holds the file with the id (\w+):\n/.exec(text) ?? [];
      if (!opening || !id || (type !== 'content' && type !== 'image' && type !== 'unreadable')) continue;
      readings.set(id, { type, text: text.slice(opening.length), detail: reason && en(reason), pages });
    }
  }
  return files.map((file) => ({ ...file, reading: readings.get(file.id) ?? file.reading }));
}
