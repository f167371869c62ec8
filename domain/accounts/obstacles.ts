import { isInDoubt, isInFlight } from '../../engine/interlock/doubts.ts';
import { visibleIdOf } from '../../engine/run-state.ts';
import { mayGoOn } from '../../engine/status.ts';
import {
  countOpenRoots,
  findRunsWaitingFor,
  readUnfinishedWrites,
  type Holder,
} from '../../store/accounts/leftovers.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { mayAct } from '../../store/workspaces/members.ts';
import { isPerson, ownerOf } from '../workspaces/access.ts';
import { hasAdmin } from '../workspaces/roster.ts';
import { settingsOf } from '../workspaces/settings.ts';
import type { Membership } from './operator.ts';

// What stands in the way of deleting an account, each in a sentence with its remedy.

/** A workspace in which no other person is goes with the account. The first one always stays. */
export function goesWithAccount({ workspace, member }: Membership): boolean {
  return !workspace.first && !workspace.members.some((other) => other.id !== member.id && isPerson(other));
}

const nameOf = (run: RunRecord) => `${run.workflow} #${run.number} (${visibleIdOf(run)})`;

function lastAdmin(membership: Membership): string[] {
  const { workspace, member } = membership;
  const others = workspace.members.filter(({ id }) => id !== member.id);
  if (member.role !== 'admin' || goesWithAccount(membership) || hasAdmin(others)) return [];
  const remedy = others.some(isPerson)
    ? `Make another member an admin: stellwerk accounts EMAIL --admin-of ${workspace._id}`
    : 'Invite another admin first.';
  return [`They are its last admin. ${remedy}`];
}

async function writesInDoubt(holder: Holder): Promise<string[]> {
  const sentences = [];
  for await (const write of readUnfinishedWrites(holder)) {
    const run = isInDoubt(write) && (await findRun(write.run));
    // Nobody can settle a write of a run that was discarded, or that has gone past it.
    if (!run || (!isInFlight(write, new Date()) && !mayGoOn(run))) continue;
    sentences.push(
      `A write is in doubt: ${write.tool} in ${nameOf(run)}, sent at ${write.sentAt.toISOString()}. Its owner must settle it, or discard or delete the run.`,
    );
  }
  return sentences;
}

async function waitsForThemAlone({ workspace, member }: Membership): Promise<string[]> {
  return (await findRunsWaitingFor(ownerOf(member)))
    .filter(({ waiting }) => !waiting?.deciders.some((id) => id !== member.id && mayAct(workspace, id)))
    .map((run) => `${nameOf(run)} waits for them alone. They must decide, or its owner must cancel it.`);
}

export async function obstaclesIn(membership: Membership, cancelRuns: boolean): Promise<string[]> {
  const { workspace, member } = membership;
  const isErased = goesWithAccount(membership);
  const holder = isErased ? { workspace: workspace._id } : ownerOf(member);
  const open = cancelRuns ? 0 : await countOpenRoots(holder);
  return [
    ...lastAdmin(membership),
    ...(await writesInDoubt(holder)),
    ...(isErased ? [] : await waitsForThemAlone(membership)),
    ...(open > 0 ? [`Open runs: ${open}. Let them end, or add --cancel-runs.`] : []),
  ].map((sentence) => `In "${settingsOf(workspace).name}": ${sentence}`);
}
