import type { JsonObject } from '../../schemas/json.ts';
import { once } from '../../store/runs/journal.ts';
import { StepFailure, type ActiveStep } from '../runs/active-step.ts';
import { CallRefused, type ToolCall } from './tool-call.ts';

export interface FailedCall {
  tool: string;
  input: JsonObject;
  message: string;
  isRefusal: boolean;
}

/** No run reads this, so a retry calls again. It lets a rehearsal fail the same call in the same way. */
export async function noteFailure(step: ActiveStep, { key, tool, input }: ToolCall, error: unknown) {
  if (!(error instanceof StepFailure)) return;
  const failed = { tool: tool.name, input, message: error.message, isRefusal: error instanceof CallRefused };
  await once<FailedCall>(step.holder, 'failure', `${key}/failure${step.run.current.tries}`, () =>
    Promise.resolve(failed),
  );
}
