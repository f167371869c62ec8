import { rootWorkflowOf, visibleIdOf } from '../../engine/run-state.ts';
import { planAtWork } from '../../engine/undo/plan.ts';
import { publicIdOf } from '../../engine/waits/addressees.ts';
import { hasTooFewDeciders, placeOf } from '../../engine/waits/seats.ts';
import { requestOf, voteViewsOf } from '../../engine/waits/voting.ts';
import { own } from '../../schemas/json.ts';
import type { InboxItem, Tally, WaitRequest } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { isAccepted } from '../../store/handovers/handovers.ts';
import { runStore } from '../../store/runs/run-store.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { findRoot } from '../../store/runs/tree.ts';
import { ifVisibleTo } from '../workspaces/run-access.ts';
import { presentRowOf } from './present-row.ts';
import { ifOpen, latestVersionOf, mayReadValues, type SeatedWait } from './wait-access.ts';

/**
 * A wait as the inbox, a run's `pending` and a chat show it.
 * @param addressee Whose inbox it is in. Without one, it is for someone who sees the whole run.
 */
export async function itemOf(found: SeatedWait, addressee?: Member): Promise<InboxItem> {
  const { run, wait, seating, situation, version } = found;
  // The one step of a reply in a chat has a name that would tell its reader nothing.
  const workflow = run.chat ? undefined : (await planAtWork(runStore, run)).workflow;
  const stepName = workflow?.steps.find(({ id }) => id === wait.step)?.name;
  const place = {
    id: publicIdOf({ id: wait._id, version }),
    run: visibleIdOf(run),
    workflow: run.workflow,
    workflowName: workflow?.name,
    number: run.number,
    runTitle: await titleFor(run, addressee),
    step: wait.step,
    stepName,
    branch: run.branch?.name,
    since: wait.createdAt.toISOString(),
    expiresAt: wait.expiresAt?.toISOString(),
  };
  const request = await requestOf(runStore.values, wait, seating, version);
  if (request.type === 'interruption') return { ...place, ...request };

  const name = stepName ?? wait.step ?? '';
  const isOpen = ifOpen(found) !== undefined;
  const holder = addressee && isOpen ? placeOf(seating, addressee.id, situation)?.holder : undefined;
  const isWithheld = addressee !== undefined && !mayReadValues(addressee, found);
  const standing = {
    tooFewDeciders: (isOpen && hasTooFewDeciders(seating, situation)) || undefined,
    heldUp: isOpen ? await holdUpOf(found, request) : undefined,
    withheld: isWithheld || undefined,
    for: holder && holder !== addressee?.id ? situation.roster.get(holder)?.handle : undefined,
  };
  const shown = isWithheld ? withoutValues(request, name) : request;
  if (shown.type === 'question') return { ...place, ...shown, ...standing };

  // The votes on an earlier version are void.
  const votes = version === latestVersionOf(seating) ? voteViewsOf(seating) : [];
  return {
    ...place,
    ...shown,
    ...standing,
    title: shown.title ?? name,
    row: addressee && isOpen && !isWithheld ? await presentRowOf(wait, shown, addressee) : undefined,
    count: seating.count,
    approvedBy: votes.map(({ by }) => by),
    ...(votes.length > 0 && !isWithheld && { votes }),
  };
}

async function titleFor(run: RunRecord, addressee: Member | undefined): Promise<string | undefined> {
  // Another branch may have named the run since this one began.
  const title = (run.branch ? await findRun(run.branch.of) : run)?.title;
  return title && (!addressee || (await ifVisibleTo(addressee, run))) ? title : undefined;
}

type ForPerson = Exclude<WaitRequest, { type: 'interruption' }>;

async function holdUpOf({ run, situation }: SeatedWait, request: ForPerson): Promise<Tally['heldUp']> {
  if (!situation.roster.get(run.owner)?.mayAct) return 'owner_has_left';
  if (!run.handover || request.type !== 'approval') return undefined;
  const needsAccount = own((await planAtWork(runStore, run)).tools, request.tool)?.connection !== undefined;
  const workflow = rootWorkflowOf((await findRoot(run)) ?? run);
  return needsAccount && !(await isAccepted(run.handover.id, workflow)) ? 'handover_not_accepted' : undefined;
}

/** A title is made of the run's values too. Nothing is copied here, so that no new key of a request can slip through. */
function withoutValues(request: ForPerson, name: string): ForPerson {
  if (request.type === 'question') return { type: 'question', text: name, title: name };
  const { tool, titles } = request;
  return { type: 'approval', tool, titles, input: {}, fixed: [], origins: {}, show: {} };
}
