import { randomInt } from 'node:crypto';
import { ModelFault, PromptWasCut } from '../../../llm/faults.ts';
import { stringifyJson } from '../../../schemas/json.ts';
import type { Finding } from '../../../schemas/models/check.ts';
import type { ModelApi } from '../../../schemas/models/providers.ts';
import type { Phrase } from '../../../schemas/phrase.ts';
import type { ModelFaultKind } from '../../../schemas/runs/faults.ts';
import type { ModelMessage, ModelReply, ModelTool } from '../../../schemas/runs/messages.ts';
import type { Question } from '../consult.ts';

// Each probe asks the model something made up, whose right answer is known.

export type Ask = (question: Question) => Promise<ModelReply | ModelFault>;

export interface Outcome {
  finding: Finding;
  detail?: Phrase;
  reply?: ModelReply;
}

const findingsOfFaults: Record<ModelFaultKind, Finding> = {
  no_model: 'no_model',
  no_credit: 'no_credit',
  timeout: 'out_of_time',
  overloaded: 'unavailable',
  error: 'unavailable',
  refused: 'refused',
  too_long: 'small_context',
  cannot_see: 'blind',
};

/** @param problem The finding if the answer is not right. */
function judge(
  answer: ModelReply | ModelFault,
  isRight: (reply: ModelReply) => boolean,
  problem: Finding,
): Outcome {
  if (answer instanceof PromptWasCut) return { finding: 'prompt_cut', detail: answer.phrase };
  if (answer instanceof ModelFault) return { finding: findingsOfFaults[answer.kind], detail: answer.phrase };
  if (isRight(answer)) return { finding: 'works', reply: answer };
  return { finding: answer.stoppedBy === 'length' ? 'answer_cut_off' : problem, reply: answer };
}

/** A number that no model can guess and no cache can hold. */
const newNumber = () => String(randomInt(100_000, 1_000_000));
const mentions = (number: string) => (reply: ModelReply) => !!reply.text?.replace(/\D/g, '').includes(number);

const order = '4711';
const findOrder: ModelTool = {
  name: 'find_order',
  description: 'Gives the tracking number of an order.',
  parameters: {
    type: 'object',
    properties: { order: { type: 'string', description: 'The number of the order.' } },
    required: ['order'],
    additionalProperties: false,
  },
};
const aboutTheOrder: ModelMessage[] = [
  { role: 'system', content: 'Use your tools to answer. Never invent a value.' },
  { role: 'user', content: `What is the tracking number of order ${order}?` },
];

/** Asks as a step does: freely at first, and then with a forced call. */
export async function probeToolCall(ask: Ask, api: ModelApi): Promise<Outcome> {
  const question = { messages: aboutTheOrder, tools: [findOrder] };
  const isRight = ({ calls: [call] }: ModelReply) =>
    call?.name === findOrder.name &&
    'arguments' in call &&
    stringifyJson(call.arguments.order).includes(order);
  const free = await ask(question);
  if (free instanceof ModelFault) {
    const other = api === 'chat' ? 'responses' : 'chat';
    const mayBeTheApi = [400, 404, 405, 422, 501].includes(free.status ?? 0);
    if (mayBeTheApi && !((await ask({ ...question, api: other })) instanceof ModelFault))
      return { finding: `needs_${other}`, detail: free.phrase };
  }
  if (free instanceof ModelFault || free.calls.length > 0 || free.stoppedBy === 'length')
    return judge(free, isRight, 'wrong_arguments');
  const forced = await ask({ ...question, mustCall: true });
  // A step goes on without the force if the server refuses it.
  if (forced instanceof ModelFault && forced.kind !== 'refused' && forced.kind !== 'no_model')
    return judge(forced, isRight, 'no_call');
  if (forced instanceof ModelFault || forced.calls.length === 0) return { finding: 'no_call', reply: free };
  return { finding: isRight(forced) ? 'only_forced_call' : 'wrong_arguments', reply: forced };
}

export async function probeFollowUp(ask: Ask, { message, calls }: ModelReply): Promise<Outcome> {
  const trackingNumber = newNumber();
  const content = JSON.stringify({ trackingNumber });
  const results = calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content }) as const);
  const answer = await ask({ messages: [...aboutTheOrder, message, ...results], tools: [findOrder] });
  return judge(answer, mentions(trackingNumber), 'result_ignored');
}

export async function probeStreaming(ask: Ask): Promise<Outcome> {
  const shown = new Set<string>();
  const answer = await ask({
    messages: [{ role: 'user', content: 'Count from one to twenty, in words.' }],
    onText: (text) => text && shown.add(text),
  });
  return judge(answer, () => shown.size > 0, 'not_streamed');
}

/** 128 by 128 pixels, green on the left and yellow on the right. */
const picture =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAIAAAACAAQMAAAD58POIAAAABlBMVEUAoAD/5gBj/EbeAAAACXBIWXMAAAPoAAAD6AG1e1JrAAAAIUlEQVRIx2NggIL/UMAwKjAqMCowKjAqMCowKjAqQFsBABWg/C4tAxYUAAAAAElFTkSuQmCC';

export async function probePicture(ask: Ask): Promise<Outcome> {
  const content = [
    {
      type: 'text',
      text: 'Which two colours does this picture have? Answer with two English words.',
    } as const,
    { type: 'image_url', image_url: { url: picture } } as const,
  ];
  const answer = await ask({ messages: [{ role: 'user', content }] });
  return judge(answer, ({ text = '' }) => /green/i.test(text) && /yellow/i.test(text), 'picture_misread');
}

export async function probeLongPrompt(ask: Ask): Promise<Outcome> {
  const code = newNumber();
  const filler = 'The goods were packed and sent on the same day.\n'.repeat(500);
  const content = `The door code is ${code}.\n\n${filler}\nWhat is the door code? Answer with the number alone.`;
  return judge(await ask({ messages: [{ role: 'user', content }] }), mentions(code), 'beginning_missed');
}

export function judgeTokenCounts(whole: ModelReply, streamed: ModelReply | undefined): Outcome {
  const isCounted = ({ usage }: ModelReply) => usage.prompt_tokens > 0 && usage.completion_tokens > 0;
  if (!isCounted(whole)) return { finding: 'no_counts' };
  return { finding: streamed && !isCounted(streamed) ? 'no_counts_in_streams' : 'works' };
}
