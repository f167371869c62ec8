import type { ModelTool } from '../../llm/provider.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { Move } from '../../schemas/runs/execution.ts';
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
  answer(call: FunctionCall): Promise<CallResult>;
}

/** The task ends when the model calls this function. */
export interface ClosingCall {
  tool: ModelTool;
  /** Ends the task, or says what is wrong with the arguments. */
  close(args: JsonObject, origins: string[]): Promise<Move | { problems: string[] }>;
}

/** The task ends when the model replies without a call. */
interface ClosingReply {
  reply(transcript: Transcript): Promise<Move>;
}

/** What the one agent loop works on: an agent step, the responsibility check, or a supervisor. */
export interface AgentTask {
  /** How the system prompt begins. */
  system: string;
  /** A template for the case at hand. It stands before the fields. */
  brief?: string;
  reads: string[];
  model?: string;
  timeoutSeconds?: number;
  functions: ModelFunction[];
  callsPerTurn: number;
  maxTurns: number;
  closing: ClosingCall | ClosingReply;
  /** Ends the task after its last turn. */
  runOut(transcript: Transcript): Promise<Move>;
  /** Ends the task without a model, when there is nothing that it could read. */
  giveUp?(reason: string): Promise<Move>;
}

export function closingToolOf({ closing }: AgentTask): ModelTool | undefined {
  return 'tool' in closing ? closing.tool : undefined;
}

export function modelToolsOf(task: AgentTask): ModelTool[] {
  return [...task.functions.map(({ tool }) => tool), closingToolOf(task)].filter(
    (tool) => tool !== undefined,
  );
}
