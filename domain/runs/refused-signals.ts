import { limits } from '../../schemas/limits.ts';
import type { RefusedSignal } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { ownedBy } from '../../store/database.ts';
import { fingerprint } from '../../store/ids.ts';
import { countEntries, once, recallUnder } from '../../store/runs/journal.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findWait, type WaitRecord } from '../../store/runs/waits.ts';
import { handleOf } from '../workspaces/access.ts';
import { visitKeyOf } from './active-step.ts';

const longestReason = 1000;

const prefixUnder = (key: string) => `${key}/signals`;

/**
 * Puts a refusal into the run's journal, under the wait that the signal named or else under the current step.
 * Equal refusals share an entry, so a flood of bad signals leaves only a few, and crowds out no other.
 */
export async function recordRefusedSignal(
  run: RunRecord,
  waitId: string | undefined,
  { reason, by }: RefusedSignal,
): Promise<void> {
  if ((await countEntries(run._id, 'signal')) >= limits.refusedSignalsPerRun) return;
  const wait = waitId === undefined ? null : await findWait(waitId);
  const prefix = prefixUnder(wait?.run === run._id ? wait.key : visitKeyOf(run));
  const refusal = { reason: reason.slice(0, longestReason), by };
  const key = `${prefix}/${fingerprint(refusal).slice(0, 16)}`;
  await once({ ...ownedBy(run), run: run._id }, 'signal', key, () => Promise.resolve(refusal));
}

/** Leaves out the refusals of other members, since those can quote their edits. */
export async function refusedSignalsFor(member: Member, wait: WaitRecord): Promise<RefusedSignal[]> {
  const all = await recallUnder<RefusedSignal>(prefixUnder(wait.key), 'signal');
  return [...all.values()].filter(({ by }) => by === undefined || by === handleOf(member));
}
