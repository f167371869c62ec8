import type { Member } from '../../schemas/workspaces/members.ts';
import { fingerprint } from '../../store/ids.ts';
import { loadChannels } from '../../store/notices/channels.ts';
import { findRecipientsToCheck, putOffCheck, queueNotice } from '../../store/notices/notices.ts';
import { findRunsToAnnounce, setAnnouncement } from '../../store/runs/announcements.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { membersOf } from '../../store/workspaces/members.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import { doChore } from '../chores.ts';
import type { WorkerServices } from '../services.ts';
import { mayDecide, maySeeRun, ownerOf } from '../workspaces/access.ts';
import { settingsOf } from '../workspaces/settings.ts';
import { openChannels } from './channels.ts';

const runsPerSweep = 200;
const runsAtOnce = 10;
const recheckMs = 30_000;

/**
 * Turns the mark that a run got as it stopped into notices, and has Temporal deliver them. The mark is
 * part of the write that stopped it, so no crash loses a notice. True if more is due at once.
 */
export async function announceRuns(services: WorkerServices): Promise<boolean> {
  const due = await findRunsToAnnounce(runsPerSweep);
  await doChore(services.log, due, {
    name: 'Announcing a run',
    idOf: (run) => run._id,
    work: (run) => announce(services, run),
    putOff: (run, at) => setAnnouncement(run, { at, reminder: run.announce?.reminder ?? 0 }),
    atOnce: runsAtOnce,
  });
  await doChore(services.log, await findRecipientsToCheck(), {
    name: 'Starting a delivery of notices',
    idOf: ({ owner, channel }) => `${owner}/${channel}`,
    async work(recipient) {
      await services.executions.deliverNotices(recipient);
      await putOffCheck(recipient, new Date(Date.now() + recheckMs));
    },
    putOff: putOffCheck,
  });
  return due.length === runsPerSweep;
}

/** Viewers hear of trouble too, since nobody reads the notices of a service account. */
function concerns(member: Member, run: RunRecord): boolean {
  const { waiting, status } = run;
  if (waiting && waiting.type !== 'interruption') return mayDecide(member, waiting);
  return (waiting !== null || status === 'failed') && maySeeRun(member, run);
}

async function announce(services: WorkerServices, run: RunRecord): Promise<void> {
  const workspace = await loadWorkspace(run.workspace);
  const reminder = run.announce?.reminder ?? 0;
  const about = { run: run._id, attempt: run.attempt, wait: run.waiting?.id ?? null, reminder };
  const now = new Date();
  for (const member of membersOf(workspace).filter((each) => concerns(each, run))) {
    for (const channel of openChannels(services, member, await loadChannels(ownerOf(member)))) {
      const notice = { ...ownerOf(member), channel, ...about };
      await queueNotice({ _id: `ntc_${fingerprint(notice)}`, ...notice, createdAt: now, checkAt: now });
    }
  }
  const { reminders, remindAfterSeconds } = settingsOf(workspace);
  const next = { at: new Date(now.getTime() + remindAfterSeconds * 1000), reminder: reminder + 1 };
  await setAnnouncement(run, run.waiting && reminder < reminders ? next : null);
}
