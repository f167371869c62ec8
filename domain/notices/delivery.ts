import { visibleIdOf } from '../../engine/run-state.ts';
import { planAtWork } from '../../engine/undo/plan.ts';
import { publicIdOf } from '../../engine/waits/addressees.ts';
import { escapeHidden } from '../../schemas/hidden-text.ts';
import type { Recipient } from '../../schemas/notices/notices.ts';
import { phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { waitKinds } from '../../schemas/waits/kinds.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { ownedBy } from '../../store/database.ts';
import { loadChannels } from '../../store/notices/channels.ts';
import { findNoticesFor, removeNotices, type NoticeRecord } from '../../store/notices/notices.ts';
import { runStore } from '../../store/runs/run-store.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { findListedMember, findMember } from '../../store/workspaces/members.ts';
import { isOutage } from '../errors.ts';
import { capThatStops } from '../runs/credit-stops.ts';
import { mayDecide, mayStaff, seatsAt } from '../runs/wait-access.ts';
import type { WorkerServices } from '../services.ts';
import { isAdmin } from '../workspaces/access.ts';
import { ifVisibleTo } from '../workspaces/run-access.ts';
import { openChannels } from './channels.ts';
import { happenings, sentenceOf, type Message } from './messages.ts';
import { send } from './sending.ts';

const noticesPerRound = { mail: 2000, webhook: 100 };

/** Why a stopped run needs an admin, who may not see it, and the page on which they can help. */
const adminTasks = {
  handover: { text: happenings.handover, page: '/app/workspace' },
  balance: { text: happenings.balance, page: '/app/workspace/credit' },
  monthly_limit: { text: happenings.monthly_limit, page: '/app/workspace' },
};
const failure = { notice: happenings.failure, noticeLeadsTo: 'run' };
const refusedUndo = { notice: happenings.refusedUndo, noticeLeadsTo: 'run' };

/** One round for one member and channel. `more` says that the next may follow at once. */
export async function deliverNotices(
  services: WorkerServices,
  recipient: Recipient,
): Promise<'nothing' | 'more' | 'mailed' | 'failed'> {
  const { channel } = recipient;
  const records = await findNoticesFor(recipient, noticesPerRound[channel]);
  if (records.length === 0) return 'nothing';
  const member = await findMember(recipient.workspace, recipient.owner);
  const isWanted =
    member && openChannels(services, member, await loadChannels(ownedBy(recipient))).includes(channel);
  let hasMailed = false;
  for (const batch of channel === 'mail' ? [records] : records.map((record) => [record])) {
    const notices = isWanted ? await noticesOf(services, member, batch) : [];
    if (member && notices.length > 0) {
      if (!(await send(services, member, channel, notices))) return 'failed';
      hasMailed = channel === 'mail';
    }
    await removeNotices(batch.map(({ _id }) => _id));
  }
  return hasMailed ? 'mailed' : 'more';
}

async function adminTaskAt(run: RunRecord) {
  const need = (await findListedMember(run.workspace, run.owner)) ? capThatStops(run) : 'handover';
  return need && adminTasks[need];
}

/** The run and its step by the names that the app shows. The run's own title is left out, as it holds values. */
async function namesIn(run: RunRecord): Promise<{ name: Phrase; stepName?: string }> {
  if (run.chat) return { name: phrase('A reply in a chat', 'Eine Antwort im Chat') };
  // A run that has failed because its plan cannot be read must still be told of.
  const plan = await planAtWork(runStore, run).catch((error: unknown) => {
    if (isOutage(error)) throw error;
  });
  const onOneLine = (name: string) => escapeHidden(name.replace(/\s+/g, ' '));
  const name = onOneLine(plan?.workflow.name ?? run.workflow);
  const stepName = plan?.workflow.steps.find(({ id }) => id === run.current.step)?.name;
  return {
    name: phrase(`${name} #${run.number}`, `„${name}“ Nr. ${run.number}`),
    stepName: stepName && onOneLine(stepName),
  };
}

/** Leaves out what has been settled or given to someone else since, and a notice that its own reminder has caught up with. */
async function noticesOf(
  { publicUrl }: WorkerServices,
  member: Member,
  records: NoticeRecord[],
): Promise<Message[]> {
  const byRun = new Map<string, Message>();
  for (const { _id: id, wait, attempt, reminder, workspace, isOfUndo, ...record } of records) {
    const run = await findRun(record.run);
    const isStillSo = isOfUndo ? run?.undo?.stage === 'refused' : run?.status === 'failed';
    const awaited = run?.waiting && publicIdOf(run.waiting);
    if (!run || (wait ? awaited !== wait : !isStillSo || run.attempt !== attempt)) continue;
    const seats = run.waiting?.type === 'interruption' ? undefined : await seatsAt(run);
    const isToStaff = seats !== undefined && !mayDecide(member, seats);
    if (isToStaff && !mayStaff(member, seats)) continue;
    const task = !seats && isAdmin(member) ? await adminTaskAt(run) : undefined;
    // The run may have been handed over since, or the member dropped as its operator.
    const maySee = Boolean(seats ?? (await ifVisibleTo(member, run)));
    if (!maySee && !task) continue;
    const { workflow, number, waiting } = run;
    const type = waiting?.type ?? 'failure';
    const { notice, noticeLeadsTo } = waiting ? waitKinds[waiting.type] : isOfUndo ? refusedUndo : failure;
    const path = noticeLeadsTo === 'inbox' ? `/inbox/${String(wait)}` : `/runs/${visibleIdOf(run)}`;
    const happening = isToStaff ? happenings.tooFewDeciders : (task?.text ?? notice);
    // A private workflow is hidden even from the admin who is asked for help.
    const names = maySee ? await namesIn(run) : undefined;
    byRun.set(run._id, {
      id,
      type,
      text: sentenceOf(verbatim(`${workflow} #${number}`), happening, reminder),
      inMail: names && {
        text: sentenceOf(names.name, happening, reminder),
        stepName: seats && !isToStaff ? names.stepName : undefined,
      },
      url: `${publicUrl}${task ? `${task.page}?workspace=${workspace}` : path}`,
      workspace,
      reminder,
      workflow,
      run: visibleIdOf(run),
      number,
      step: run.current.step,
      wait: wait ?? undefined,
      expiresAt: waiting?.expiresAt?.toISOString(),
    });
  }
  return [...byRun.values()];
}
