import { createContext, use } from 'react';
import { t } from '../../../../ui/language.ts';
import { Choice, type InputProps, type Options } from './inputs.tsx';
import type { Spot } from './spot.ts';

export const StepOptions = createContext<Options>([]);

/** Whether the step at hand lies in a branch of a `parallel` step. */
export const IsInBranch = createContext(false);

export function stepOptionsOf(steps: Spot): Options {
  const named = steps.items.map(
    (step) => [step.at('id').text, step.at('name').text || step.at('id').text] as const,
  );
  return [...new Map(named.filter(([id]) => id))];
}

/** Where a run goes on. `without` says what happens without a step, and `null` demands one. */
export function StepLink({ without, ...props }: InputProps & { without?: string | null }) {
  const steps = use(StepOptions);
  const end = use(IsInBranch)
    ? t('End of the branch', 'Ende des Zweigs')
    : t('End of the run', 'Ende des Laufs');
  return <Choice {...props} options={without === null ? steps : [['', without ?? end], ...steps]} />;
}
