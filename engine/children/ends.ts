import { en } from '../../schemas/phrase.ts';
import type { FieldState } from '../../schemas/runs/fields.ts';
import type { ActiveStep } from '../active-step.ts';
import type { Done } from '../results.ts';
import type { RunState } from '../run-state.ts';

/** Why a child did not complete. */
export function describeEnd({ workflow, number, status, error, reason }: RunState): string {
  const child = `Run ${number} of "${workflow}"`;
  if (error) return `${child} failed${error.step ? ` at step "${error.step}"` : ''}: ${en(error.message)}`;
  return `${child} was ${status}${reason ? `: ${en(reason)}` : '.'}`;
}

/**
 * Finishes a call or supervisor step.
 * @param error Shown at the step, although the run goes on.
 */
export function fillInto(step: ActiveStep, field: FieldState, error?: string): Done {
  const { into, next } = step.as('call', 'supervisor');
  const result = 'value' in field ? field : undefined;
  return into === undefined
    ? { type: 'done', next, result }
    : { type: 'done', next, fills: { [into]: field }, error };
}
