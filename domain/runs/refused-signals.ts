import { fingerprint } from '../../engine/fingerprint.ts';
import { holderOf, type Stored, type WaitRecord } from '../../engine/records.ts';
import { visitKeyOf } from '../../engine/run-state.ts';
import { limits } from '../../schemas/limits.ts';
import { mapPhrase } from '../../schemas/phrase.ts';
import type { RefusedSignal } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { countEntries, findEntriesUnder, insertEntry } from '../../store/runs/journal.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { loadValue, storeValue } from '../../store/runs/values.ts';
import { handleOf } from '../workspaces/access.ts';
import { findWaitByPublicId } from './wait-access.ts';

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
  const wait = waitId === undefined ? null : await findWaitByPublicId(waitId);
  const prefix = prefixUnder(wait?.run === run._id ? wait.key : visitKeyOf(run));
  const refusal = { reason: mapPhrase(reason, (text) => text.slice(0, longestReason)), by };
  const key = `${prefix}/${fingerprint(refusal).slice(0, 16)}`;
  const holder = holderOf(run);
  const content = await storeValue(refusal, holder);
  await insertEntry({ _id: key, ...holder, type: 'signal', content, createdAt: new Date() });
}

/** Leaves out the refusals of other members, since those can quote their edits. */
export async function refusedSignalsFor(member: Member, wait: WaitRecord): Promise<RefusedSignal[]> {
  const entries = await findEntriesUnder(prefixUnder(wait.key), 'signal');
  const all = await Promise.all(entries.map(({ content }) => loadValue(content as Stored<RefusedSignal>)));
  return all.filter(({ by }) => by === undefined || by === handleOf(member));
}
