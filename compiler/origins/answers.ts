import type { Json } from '../../schemas/json.ts';
import { listOf } from '../outline/loose.ts';

/**
 * Whether an `ask` step names nobody but the run's owner. An email does not count as the owner, since it may be the
 * owner's in one installation and not in the next.
 * @param hasFieldNamedRun In such a workflow, `run.owner` is whatever that field holds.
 */
export function asksOnlyOwner(
  { to, escalate }: { to?: Json; escalate?: unknown },
  hasFieldNamedRun: boolean,
): boolean {
  const isOwner = (name: Json) =>
    !hasFieldNamedRun && typeof name === 'string' && /^\{\{\s*run\.owner\s*\}\}$/.test(name);
  return escalate === undefined && listOf(to).every(isOwner);
}
