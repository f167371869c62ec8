import type { ActiveStep } from '../../engine/active-step.ts';
import type { AgentTask } from '../../engine/agents/task.ts';
import { promptKey, sizeOf, withWhyStopped, type Transcript } from '../../engine/agents/transcript.ts';
import { StepFailure } from '../../engine/failures.ts';
import { recall } from '../../engine/journal.ts';
import type { Done } from '../../engine/results.ts';
import type { Answer } from '../../schemas/chat/conversations.ts';
import type { ChatSetup } from '../../schemas/chat/setup.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ModelMessage } from '../../schemas/runs/messages.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { WorkerServices } from '../services.ts';
import { fitConversation } from './fitting.ts';
import { History } from './history.ts';
import { noteFunctions } from './notes.ts';
import { makeChatPrompt, type ChatPrompt } from './prompt.ts';
import { subagentFunction } from './subagents.ts';
import { chatToolFunction } from './tool-use.ts';
import { Typing } from './typing.ts';
import { workflowFunction } from './workflow-use.ts';

async function frame(run: RunRecord, [system, ...current]: ModelMessage[], room: number) {
  const history = new History(run.chat);
  const { messages, isCut } = await fitConversation(current, history, room - sizeOf(system));
  const note = isCut
    ? '\n\nThe beginning of this conversation is left out for lack of room. Say so if you need it.'
    : '';
  const opening: ModelMessage = { role: 'system', content: `${system?.content as string}${note}` };
  return { messages: [opening, ...messages], origins: history.origins };
}

async function answerOf(step: ActiveStep, { turns }: Transcript): Promise<Done> {
  const { text = '', origins = [] } = turns.at(-1)?.turn ?? {};
  const found = [
    ...((await recall<ChatPrompt>(step, promptKey(step)))?.citations ?? []),
    ...turns.flatMap(({ results }) => results.flatMap((result) => result?.citations ?? [])),
  ];
  const marks = turns.flatMap(({ turn }) => turn.text?.match(/\[\d+(?:\s*[,;]\s*\d+)*\]/g) ?? []);
  const cited = new Set(marks.join().match(/\d+/g)?.map(Number));
  const value: Answer = { text, citations: found.filter(({ number }) => cited.delete(number)) };
  return { type: 'done', next: undefined, output: { value, origins } };
}

/** The task of a reply in a conversation, or of a subagent that such a reply asks. */
export async function chatTask(
  services: WorkerServices,
  step: ActiveStep,
  setup: ChatSetup,
): Promise<AgentTask> {
  const { tools, model, maxTurns } = step.as('agent');
  return {
    system: '',
    reads: [],
    chat: {
      makePrompt: () => makeChatPrompt(services, step, setup),
      frame: (messages, room) => frame(step.run, messages, room),
      typing: (turn) => (setup.isSubagent ? undefined : new Typing(step.run, turn)),
    },
    model,
    functions: [
      ...tools.map((use) => chatToolFunction(step, use)),
      ...step.ports.knowledge.functionsFor(step, setup.sources),
      ...setup.subagents.map((subagent) => subagentFunction(step, subagent)),
      ...(await Promise.all(setup.workflows.map((offer) => workflowFunction(step, offer, setup.workflows)))),
      ...noteFunctions(step, setup),
    ],
    callsPerTurn: limits.callsPerTurn,
    maxTurns: maxTurns * step.run.current.tries,
    closing: { reply: (transcript) => answerOf(step, transcript) },
    runOut(transcript) {
      const failure = phrase(
        `The model did not come to an answer within ${maxTurns} turns (maxTurns).`,
        `Das Modell ist in ${maxTurns} Runden (maxTurns) zu keiner Antwort gekommen.`,
      );
      throw new StepFailure(withWhyStopped(failure, transcript));
    },
  };
}
