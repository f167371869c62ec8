import type { ActiveStep } from '../../domain/runs/active-step.ts';
import { finishStep } from '../../domain/runs/advance.ts';
import type { Move } from '../../schemas/runs/execution.ts';
import type { FieldState } from '../../schemas/runs/fields.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

/** Why a child did not complete. */
export function describeEnd({ workflow, number, status, error, reason }: RunRecord): string {
  const child = `Run ${number} of "${workflow}"`;
  if (error) return `${child} failed${error.step ? ` at step "${error.step}"` : ''}: ${error.message}`;
  return `${child} was ${status}${reason ? `: ${reason}` : '.'}`;
}

/**
 * Finishes a call or supervisor step.
 * @param error Shown at the step, although the run goes on.
 */
export function fillInto(step: ActiveStep, field: FieldState, error?: string): Promise<Move> {
  const { into, next } = step.as('call', 'supervisor');
  const result = 'value' in field ? field : undefined;
  return finishStep(step, into === undefined ? { next, result } : { next, fills: { [into]: field }, error });
}
