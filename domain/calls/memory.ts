import { own, type Json, type JsonObject } from '../../schemas/json.ts';
import { fingerprint } from '../../store/ids.ts';
import { once, recall } from '../../store/runs/journal.ts';
import type { WriteContext } from '../../tools/service.ts';
import type { ActiveStep } from '../runs/active-step.ts';

/**
 * What a write keeps between its attempts. `used` collects the values that it was last given.
 * @param scope What the values are good for: one idempotency key at one account.
 * @param claimed What the attempt in doubt was given. A worker that lost its claim may have kept newer values.
 */
export function memoryOf(step: ActiveStep, callKey: string, scope: unknown, claimed: JsonObject) {
  const used = { ...claimed };
  const remember: WriteContext['remember'] = async <T extends Json>(
    name: string,
    make: () => Promise<T>,
    isStale?: (kept: T) => Promise<boolean>,
  ) => {
    // Preparing can leave a trace, such as a draft, so steps in memory must first hold against the stored run.
    await step.catchUp();
    // The journal only grows, so a value is replaced by its next edition.
    const keyOf = (edition: number) => `${callKey}/memory/${fingerprint(scope)}/${name}/${edition}`;
    let kept: T | undefined;
    let edition = 1;
    for (let next; (next = await recall<T>(keyOf(edition))) !== undefined; edition++) kept = next;
    kept = (own(claimed, name) as T | undefined) ?? kept;
    const value =
      kept === undefined || (await isStale?.(kept))
        ? await once(step.holder, 'memory', keyOf(edition), make)
        : kept;
    used[name] = value;
    return value;
  };
  return { used, remember };
}
