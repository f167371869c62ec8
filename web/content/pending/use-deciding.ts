import { useMutation } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { DecisionRequest } from '../../../schemas/runs/requests.ts';

type Decision = DecisionRequest['decision'];

/** Longer than a double click, whose second half must not fall on what has just appeared. */
const armingMs = 600;

/** The two buttons of a decision. They wake a moment after they appear, and only one of them is ever sent. */
export function useDeciding(decide: (decision: Decision) => Promise<unknown>, areShown = true) {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(areShown), armingMs);
    return () => {
      clearTimeout(timer);
      setArmed(false);
    };
  }, [areShown]);
  const { mutate, variables, error, isPending, isSuccess } = useMutation({ mutationFn: decide });
  const isSent = isPending || isSuccess;
  return {
    error,
    isSent,
    buttonOf: (decision: Decision) => ({
      isBusy: isSent && variables === decision,
      disabled: !isArmed || (isSent && variables !== decision),
      onClick: () => mutate(decision),
    }),
  };
}
