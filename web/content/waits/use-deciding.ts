import { useMutation } from '@tanstack/react-query';
import { useEffect, useState } from 'react';

/** Longer than a double click, whose second half must not fall on what has just appeared. */
const armingMs = 600;

interface Choice {
  name: string;
  send: () => Promise<unknown>;
}

/** The buttons of a decision. They wake a moment after they appear, and only one of them is ever sent. */
export function useDeciding(areShown = true) {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(areShown), armingMs);
    return () => {
      clearTimeout(timer);
      setArmed(false);
    };
  }, [areShown]);
  const { mutate, variables, error, isPending, isSuccess } = useMutation({
    mutationFn: ({ send }: Choice) => send(),
  });
  const isSent = isPending || isSuccess;
  return {
    error,
    isSent,
    buttonOf: (name: string, send: Choice['send']) => ({
      isBusy: isSent && variables.name === name,
      disabled: !isArmed || (isSent && variables.name !== name),
      onClick: () => mutate({ name, send }),
    }),
  };
}
