import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { FieldState } from '../../schemas/runs/fields.ts';
import { statusNames } from '../../schemas/runs/status-names.ts';
import type { ActiveStep } from '../active-step.ts';
import type { Done } from '../results.ts';
import type { RunState } from '../run-state.ts';

export function describeChild({ workflow, number }: RunState): Phrase {
  return phrase(`Run ${number} of "${workflow}"`, `Lauf ${number} von „${workflow}“`);
}

/** @param subject What has failed, in the singular. */
export function describeError(subject: Phrase, { step, message }: NonNullable<RunState['error']>): Phrase {
  return phrase(
    `${en(subject)} failed${step ? ` at step "${step}"` : ''}: ${en(message)}`,
    `${de(subject)} ist${step ? ` bei Schritt „${step}“` : ''} fehlgeschlagen: ${de(message)}`,
  );
}

/** Why a child did not complete. */
export function describeEnd(run: RunState): Phrase {
  const { status, error, reason } = run;
  const child = describeChild(run);
  if (error) return describeError(child, error);
  return phrase(
    `${en(child)} was ${en(statusNames[status])}${reason ? `: ${en(reason)}` : '.'}`,
    `${de(child)} endete mit dem Status ${de(statusNames[status])}${reason ? `: ${de(reason)}` : '.'}`,
  );
}

/**
 * Finishes a call or supervisor step.
 * @param error Shown at the step, although the run goes on.
 */
export function fillInto(step: ActiveStep, field: FieldState, error?: Phrase): Done {
  const { into, next } = step.as('call', 'supervisor');
  const result = 'value' in field ? field : undefined;
  return into === undefined
    ? { type: 'done', next, result }
    : { type: 'done', next, fills: { [into]: field }, error };
}
