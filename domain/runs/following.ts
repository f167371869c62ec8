import { backoffEndOf, isAtWork } from '../../engine/status.ts';
import { awaitsUndoRun } from '../../engine/undo/state.ts';
import { phrase } from '../../schemas/phrase.ts';
import { hasEnded, type Run } from '../../schemas/runs/run.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findOpenBranches } from '../../store/runs/branches.ts';
import type { RunWithSteps } from '../../store/runs/runs.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { notFound } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { viewOf, visibleRun } from './views.ts';
import { Watch, withLongPoll, type LongPoll } from './watch.ts';

/** Gives the run now and after each change, until `stop` or its end. Quick changes may come as one. */
async function* states(
  { changes }: ApiServices,
  member: Member,
  id: string,
  stop: AbortSignal,
  { restsOnly = false, isNew = false } = {},
) {
  const watch = new Watch(changes, stop, restsOnly);
  watch.add(id);
  try {
    if (isNew && !stop.aborted) await watch.next();
    for (let seen = ''; ;) {
      const isLast = stop.aborted;
      // A stream can last for days, and so outlast a membership.
      const [run, isMember] = await Promise.all([
        visibleRun(member, id),
        (seen === '' && !isNew) || findMember(member.workspace, member.id),
      ]);
      if (!isMember) throw notFound(phrase(`run "${id}"`, `Der Lauf „${id}“`));
      // A run comes to rest by a change of its own. Only its progress includes that of its branches.
      const parts = [run, ...(restsOnly ? [] : await findOpenBranches(run._id))];
      const isWatchingMore = watch.add(...parts.map(({ _id }) => _id));
      const revisions = parts.map(({ _id, revision }) => `${_id}/${revision}`).join();
      if (revisions !== seen) yield run;
      seen = revisions;
      if (isLast || (hasEnded(run.status) && !(restsOnly && awaitsUndoRun(run)))) return;
      // A branch that was not watched yet may have changed since it was read.
      if (!isWatchingMore) await watch.next();
    }
  } finally {
    watch.close();
  }
}

export async function* followRun(services: ApiServices, member: Member, id: string, stop: AbortSignal) {
  for await (const run of states(services, member, id, stop)) yield await viewOf(run, { abridge: true });
}

function goesOnBefore(run: RunWithSteps, deadline: number): boolean {
  if (awaitsUndoRun(run)) return true;
  if (run.status === 'interrupted') return (backoffEndOf(run)?.getTime() ?? Infinity) < deadline;
  return isAtWork(run.status);
}

/**
 * The run as soon as it no longer goes on by itself, or as it is after `seconds`.
 * @param isNew It was stored in this very tick, so there is nothing to see before its first rest.
 */
export function awaitRun(
  services: ApiServices,
  member: Member,
  id: string,
  longPoll: LongPoll,
  isNew = false,
): Promise<Run> {
  return withLongPoll(longPoll, async (over, deadline) => {
    let latest: RunWithSteps | undefined;
    for await (latest of states(services, member, id, over, { restsOnly: true, isNew })) {
      if (!goesOnBefore(latest, deadline)) break;
    }
    return viewOf(latest ?? (await visibleRun(member, id)));
  });
}

/** For one who has decided. A named approver does not see the run, and a failure must not hide the decision. */
export async function awaitRunIfVisible(
  ...[services, member, id, longPoll]: Parameters<typeof awaitRun>
): Promise<void> {
  if (longPoll.seconds > 0) await awaitRun(services, member, id, longPoll).catch(() => undefined);
}
