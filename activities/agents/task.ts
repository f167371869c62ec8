import type { ModelTool } from '../../llm/provider.ts';
import type { ToolUse } from '../../schemas/definitions/steps.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { Move } from '../../schemas/runs/execution.ts';

/** What the one agent loop works on: an agent step, or the responsibility check. */
export interface AgentTask {
  instruction: string;
  reads: string[];
  tools: ToolUse[];
  questions: boolean;
  model?: string;
  maxTurns: number;
  /** The function whose call ends the task. */
  closing: ModelTool;
  /** Ends the task, or says what is wrong with the arguments. */
  close(args: JsonObject, origins: string[]): Promise<Move | { problems: string[] }>;
  /** Ends the task without a model, when there is nothing that it could read. */
  giveUp?(reason: string): Promise<Move>;
}
