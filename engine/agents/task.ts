import type { JsonObject } from '../../schemas/json.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import type { ModelMessage, ModelTool } from '../../schemas/runs/messages.ts';
import type { Done, End, Halt } from '../results.ts';
import type { Briefing, Prompt } from './prompt.ts';
import type { CallResult, Transcript } from './transcript.ts';

export interface FunctionCall {
  /** Its journal key. */
  key: string;
  turn: number;
  args: JsonObject;
  /** The outside sources that the model has read. */
  seen: string[];
}

export interface ModelFunction {
  tool: ModelTool;
  answer(call: FunctionCall): Promise<CallResult | Halt>;
}

/** The task ends when the model calls this function. */
export interface ClosingCall {
  tool: ModelTool;
  /** Ends the task, or says what is wrong with the arguments. */
  close(args: JsonObject, origins: string[]): Promise<Done | End | { problems: Phrase[] }>;
}

/** The task ends when the model replies without a call. */
interface ClosingReply {
  reply(transcript: Transcript): Promise<Done>;
}

/** What only a reply in a chat has: earlier messages, and a person who watches it being written. */
interface Chat {
  makePrompt(): Promise<Prompt>;
  /** Puts earlier exchanges after the system prompt, and cuts all to about `room` characters. */
  frame(messages: ModelMessage[], room: number): Promise<{ messages: ModelMessage[]; origins: string[] }>;
  typing(turn: number): TypingDisplay | undefined;
}

/** Shows a model's text while it is being written. */
export interface TypingDisplay {
  show: (text: string) => void;
  /** Nothing is shown after this. */
  stop(): Promise<void>;
  /** Says that the turn is in the journal. */
  finish(): Promise<void>;
}

/** What the one agent loop works on: an agent step, the responsibility check, a supervisor, or a reply in a chat. */
export interface AgentTask extends Briefing {
  chat?: Chat;
  model?: string;
  timeoutSeconds?: number;
  functions: ModelFunction[];
  callsPerTurn: number;
  maxTurns: number;
  closing: ClosingCall | ClosingReply;
  /** Set if neither a function nor the result can take a file. */
  takesNoFiles?: boolean;
  /** What to tell the model after a result, so that it knows how to go on. */
  adviceOn?(result: CallResult): string | undefined;
  /** Ends the task after its last turn. */
  runOut(transcript: Transcript): Promise<Done>;
  /** Ends the task without a model, when there is nothing that it could read. */
  giveUp?(reason: Phrase): Done;
}

export function closingToolOf({ closing }: AgentTask): ModelTool | undefined {
  return 'tool' in closing ? closing.tool : undefined;
}

export function modelToolsOf(task: AgentTask): ModelTool[] {
  return [...task.functions.map(({ tool }) => tool), closingToolOf(task)].filter(
    (tool) => tool !== undefined,
  );
}
