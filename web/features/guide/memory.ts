import { useState } from 'react';
import { useSession } from '../../api/session.ts';

/** A choice about the guide, which this browser keeps for the member. Its progress is never stored. */
export function useRemembered(name: 'begun' | 'closed' | 'model-skipped'): [isSet: boolean, set: () => void] {
  const { me } = useSession();
  const key = `guide/${me.workspace}/${me.id}/${name}`;
  const [isSet, setIsSet] = useState(() => localStorage.getItem(key) !== null);
  return [
    isSet,
    () => {
      localStorage.setItem(key, 'true');
      setIsSet(true);
    },
  ];
}
