import type {
  ChatCompletionAssistantMessageParam,
  ChatCompletionFunctionTool,
  ChatCompletionMessageParam,
} from 'openai/resources';
import { z } from 'zod';
import type { CallArguments } from './model-arguments.ts';

/** Loose on purpose: servers add fields of their own, and expect them back unchanged. */
const ToolCall = z.looseObject({
  id: z.string().nullish(),
  function: z.looseObject({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});

const TokenCount = z.number().min(0).max(1e9).catch(0);

export const Completion = z.looseObject({
  choices: z
    .array(
      z.looseObject({
        finish_reason: z.string().nullish(),
        message: z.looseObject({ content: z.unknown().optional(), tool_calls: z.array(ToolCall).nullish() }),
      }),
    )
    .min(1),
  usage: z
    .object({ prompt_tokens: TokenCount, completion_tokens: TokenCount })
    .catch({ prompt_tokens: 0, completion_tokens: 0 }),
});
export type Completion = z.infer<typeof Completion>;

export type ModelMessage = ChatCompletionMessageParam;
export type ModelTool = ChatCompletionFunctionTool['function'];
export type ModelCall = { id: string; name: string } & CallArguments;

export interface ModelReply {
  /** To be sent back in later turns. Only what a server would refuse is changed. */
  message: ChatCompletionAssistantMessageParam;
  calls: ModelCall[];
  /** Its prose, unless that is empty or was cut off. */
  text?: string;
  usage: Completion['usage'];
}
