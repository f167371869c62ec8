import { adminsOf } from '../../engine/waits/addressees.ts';
import { escalatedIfDue, storeTurnout } from '../../engine/waits/voting.ts';
import { findRunsToReview, markForReview } from '../../store/runs/inbox.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findWait } from '../../store/runs/waits.ts';
import {
  forgetChangedMembers,
  loadWorkspace,
  type WorkspaceRecord,
} from '../../store/workspaces/workspaces.ts';
import { stellwerkIn } from '../workspaces/audit.ts';
import { seated } from './wait-access.ts';
import { auditedAs } from './wait-audit.ts';

// Who may decide is worked out anew for every request, so it is never out of date. A review does what no request would:
// it escalates, puts a wait into the admins' inbox or takes it out, and has a notice sent to new deciders.

const reviewedAtOnce = 100;

/** If the run has changed since it was read, it stays due. */
export async function reviewSeats(run: RunRecord): Promise<void> {
  const { waiting } = run;
  const wait = waiting && (await findWait(waiting.id));
  if (!waiting || !wait) return;
  const open = { ...(await seated(run, wait)), waiting };
  const seating = escalatedIfDue(open);
  const to = seating.escalation?.to.map((id) => open.situation.roster.get(id)?.handle ?? id);
  const events =
    seating === open.seating ? [] : [{ action: `${wait.type}.escalated`, details: { to } } as const];
  await auditedAs(stellwerkIn(run.workspace), open, events, () =>
    storeTurnout(storedRuns, open, { seating }),
  );
}

/** Marks for review every run that waits for one of the members who have changed, or for the admins. */
export async function markWaitsOfChangedMembers(workspace: WorkspaceRecord): Promise<void> {
  if (!workspace.changedMembers) return;
  await markForReview([...workspace.changedMembers, adminsOf(workspace._id)]);
  await forgetChangedMembers(workspace);
}

/**
 * Reviews the first of a removed member's waits right away, so that an admin finds them in the inbox at once. The duty
 * `seats` does the rest, also after a crash.
 */
export async function reviewAfterRemoval(workspace: string): Promise<void> {
  await markWaitsOfChangedMembers(await loadWorkspace(workspace));
  await Promise.all((await findRunsToReview(reviewedAtOnce, workspace)).map(reviewSeats));
}
