import { fingerprint } from '../../engine/fingerprint.ts';
import type { Recipient } from '../../schemas/notices/notices.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadChannels } from '../../store/notices/channels.ts';
import { findRecipientsToCheck, putOffCheck, queueNotice } from '../../store/notices/notices.ts';
import { findRunsToAnnounce, setAnnouncement } from '../../store/runs/announcements.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { membersOf } from '../../store/workspaces/members.ts';
import { loadWorkspace } from '../../store/workspaces/workspaces.ts';
import type { Duty, Sweep } from '../duty.ts';
import { openChannels } from '../notices/channels.ts';
import type { WorkerServices } from '../services.ts';
import { mayDecide, maySeeRun, ownerOf } from '../workspaces/access.ts';
import { settingsOf } from '../workspaces/settings.ts';

const runsPerRound = 200;
const recheckMs = 30_000;

const markedRuns: Sweep<RunRecord> = {
  name: 'Announcing a run',
  findDue: () => findRunsToAnnounce(runsPerRound),
  idOf: (run) => run._id,
  work: announce,
  putOff: (run, at) => setAnnouncement(run, { at, reminder: run.announce?.reminder ?? 0 }),
  atOnce: 10,
  drains: true,
};

const recipientsWithNotices: Sweep<Recipient> = {
  name: 'Starting a delivery of notices',
  findDue: () => findRecipientsToCheck(),
  idOf: ({ owner, channel }) => `${owner}/${channel}`,
  async work(recipient, { background }) {
    await background.deliverNotices(recipient);
    await putOffCheck(recipient, new Date(Date.now() + recheckMs));
  },
  putOff: putOffCheck,
};

/**
 * Turns the mark that a run got as it stopped into notices, and has them delivered. The mark is part of the
 * write that stopped the run, so no crash loses a notice.
 */
export const notices: Duty = { everyMs: 2000, sweeps: [markedRuns, recipientsWithNotices] };

/** Viewers hear of trouble too, since nobody reads the notices of a service account. */
function concerns(member: Member, run: RunRecord): boolean {
  const { waiting, status } = run;
  if (waiting && waiting.type !== 'interruption') return mayDecide(member, waiting);
  return (waiting !== null || status === 'failed' || run.undo?.stage === 'refused') && maySeeRun(member, run);
}

async function announce(run: RunRecord, services: WorkerServices): Promise<void> {
  const workspace = await loadWorkspace(run.workspace);
  const reminder = run.announce?.reminder ?? 0;
  const about = { run: run._id, attempt: run.attempt, wait: run.waiting?.id ?? null, reminder };
  const ofUndo = run.undo?.stage === 'refused' && ({ isOfUndo: true } as const);
  const now = new Date();
  for (const member of membersOf(workspace).filter((each) => concerns(each, run))) {
    for (const channel of openChannels(services, member, await loadChannels(ownerOf(member)))) {
      const notice = { ...ownerOf(member), channel, ...about, ...ofUndo };
      await queueNotice({ _id: `ntc_${fingerprint(notice)}`, ...notice, createdAt: now, checkAt: now });
    }
  }
  const { reminders, remindAfterSeconds } = settingsOf(workspace);
  const next = { at: new Date(now.getTime() + remindAfterSeconds * 1000), reminder: reminder + 1 };
  await setAnnouncement(run, run.waiting && reminder < reminders ? next : null);
}
