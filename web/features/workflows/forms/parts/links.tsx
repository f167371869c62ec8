import { createContext, use } from 'react';
import { t } from '../../../../ui/language.ts';
import { Choice, type InputProps, type Options } from './inputs.tsx';
import type { Spot } from './spot.ts';

export const StepOptions = createContext<Options>([]);

/** Whether the step at hand lies in a branch of a `parallel` step. */
export const IsInBranch = createContext(false);

/** Opens the dialog that adds a step at the key with this path. */
export const AddStepAt = createContext<((path: Spot['path']) => void) | undefined>(undefined);

/** No step can have this id. */
const newStep = '+';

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
  // The graph draws an exit such as a timeout only once it leads somewhere, so its first step is added here.
  const addStepAt = use(AddStepAt);
  const { spot } = props;
  const options: Options = [
    ...(without === null ? [] : [['', without ?? end] as const]),
    ...steps,
    ...(addStepAt ? [[newStep, t('A new step…', 'Neuer Schritt …')] as const] : []),
  ];
  return (
    <Choice
      {...props}
      options={options}
      onChange={(id) => (id === newStep ? addStepAt?.(spot.path) : spot.set(id || undefined))}
    />
  );
}
