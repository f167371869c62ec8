import { useEffect, useState } from 'react';
import type { z } from 'zod';
import { parseJson, stringifyJson } from '../../schemas/json.ts';

const prefix = 'unsent:';
const authorKey = `${prefix}author`;

export function forgetUnsent(): void {
  for (const key of Object.keys(sessionStorage)) if (key.startsWith(prefix)) sessionStorage.removeItem(key);
}

/** A plain page signs out without script, so the next person in this tab may find what the last one typed. */
export function keepUnsentOf(account: string): void {
  if (sessionStorage.getItem(authorKey) === account) return;
  forgetUnsent();
  sessionStorage.setItem(authorKey, account);
}

/** What was typed and not sent, which outlasts a reload of this tab. Key the component by `place`. */
export function useUnsent<T>(place: string, shape: z.ZodType<T>, blank: T) {
  const key = prefix + place;
  const [value, setValue] = useState(
    () => shape.safeParse(parseJson(sessionStorage.getItem(key) ?? 'null')).data ?? blank,
  );
  const blankText = stringifyJson(blank);
  const forget = () => sessionStorage.removeItem(key);
  useEffect(() => {
    // If the storage is full, an older edit must not come back in place of this one.
    sessionStorage.removeItem(key);
    if (stringifyJson(value) === blankText) return;
    try {
      sessionStorage.setItem(key, stringifyJson(value));
    } catch {
      // It then lasts until the reload.
    }
  }, [key, value, blankText]);
  return [value, setValue, forget] as const;
}
