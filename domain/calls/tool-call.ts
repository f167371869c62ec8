import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { parseForeignJson, type Json, type JsonObject } from '../../schemas/json.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import type { ToolFault } from '../../tools/faults.ts';
import { StepFailure } from '../runs/active-step.ts';
import type { Setback } from '../runs/backoff.ts';

/** One call of a tool, with its final values. */
export interface ToolCall {
  /** Its journal key. */
  key: string;
  tool: ToolContract;
  input: JsonObject;
  /** The outside sources that shaped the input. */
  origins: string[];
  /** The approval that must cover it, if it needs one. */
  approval?: string;
  /** Only the auto mode of its conversation allows it. */
  byAutoMode?: boolean;
}

/** The call surely had no effect. It fails an action, and goes back to an agent's model. */
export class CallRefused extends StepFailure {}

export function describeFault(tool: ToolContract, cause: string): string {
  return `${tool.name} failed: ${cause.replace(/\.$/, '')}.`;
}

export function setbackOf(tool: ToolContract, { kind, message, retryAfterMs }: ToolFault): Setback {
  const reason = kind === 'timeout' || kind === 'error' ? kind : 'overloaded';
  return { reason, message: describeFault(tool, message), retryAfterMs };
}

/** A body that is not the JSON it claims to be stays text. */
export function resultOf({ body, isJson }: ToolAnswer): Json {
  if (body.trim() === '') return null;
  try {
    return isJson ? parseForeignJson(body) : body;
  } catch {
    return body;
  }
}
