import { cutFenced } from '../../engine/agents/fence.ts';
import { sizeOf } from '../../engine/agents/transcript.ts';
import type { ModelMessage } from '../../schemas/runs/messages.ts';

/** An earlier message with all that followed it. */
export interface Exchange {
  whole: ModelMessage[];
  /** Without the calls and their results. */
  brief: ModelMessage[];
}

const leastPerMessage = 300;

function cut(message: ModelMessage, most: number): ModelMessage {
  const { content } = message;
  if (typeof content === 'string') return { ...message, content: cutFenced(content, most) };
  if (message.role !== 'user' || !Array.isArray(content)) return message;
  const parts = message.content as Exclude<typeof message.content, string>;
  return {
    ...message,
    content: parts.map((part) =>
      part.type === 'text' ? { ...part, text: cutFenced(part.text, most) } : part,
    ),
  };
}

/** Cuts the longest first, so that a large file or result leaves the question whole. */
function within(messages: ModelMessage[], room: number): ModelMessage[] {
  let fitted = messages;
  for (let most = room; sizeOf(fitted) > room && most >= leastPerMessage; most = Math.floor(most * 0.8))
    fitted = messages.map((message) => cut(message, most));
  return fitted;
}

/**
 * What the model sees of a conversation, in about `room` characters. The exchange at hand comes first, but
 * leaves a quarter to those before it.
 * @param earlier Newest first. It is read only as far as it fits.
 */
export async function fitConversation(
  current: ModelMessage[],
  earlier: AsyncIterable<Exchange>,
  room: number,
) {
  const messages = within(current, Math.floor(room * 0.75));
  let left = room - sizeOf(messages);
  for await (const { whole, brief } of earlier) {
    const taken = sizeOf(whole) <= left / 2 ? whole : within(brief, Math.floor(left / 2));
    left -= sizeOf(taken);
    if (left < 0) return { messages, isCut: true };
    messages.unshift(...taken);
  }
  return { messages, isCut: false };
}
