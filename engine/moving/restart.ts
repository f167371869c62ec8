import type { MoveReason } from '../../schemas/runs/move.ts';
import { isStepsFault } from '../failures.ts';
import type { WaitRecord } from '../records.ts';
import { visitKeyOf, type RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';
import { seatingOf } from '../waits/addressees.ts';
import type { EditPorts } from '../waits/edits.ts';
import { approversNeeded, type PlannedStep } from './preview.ts';
import type { FormerTerms, VisitChange } from './state.ts';

/** A visit that begins again drops its open wait. That must be no way round the people whom it has asked. */
export async function judgeRestart(ports: EditPorts, after: PlannedStep): Promise<VisitChange | MoveReason> {
  const { run, step } = after;
  const open = await findUndecided(ports.store, run);
  const request = open && (await ports.store.values.load(open.request));
  if (!open || !request) return restartWith(await exclusionsOf(ports.store, run));

  const { count, seats, excluded } = seatingOf(run, open);
  // A question that the owner cannot simply answer is a sign-off.
  const isForOwner = excluded.length === 0 && seats.some(({ holders }) => holders.includes(run.owner));
  const before = request.type === 'approval' || !isForOwner ? count : 0;
  try {
    const isAskedAgain = request.type === 'question' && step.kind === 'ask';
    const needed = before === 0 || isAskedAgain ? before : await approversNeeded(ports, after, request);
    if (needed < before) return { type: 'fewer_approvers', step: step.id, before, after: needed };
  } catch (error) {
    if (!isStepsFault(error)) throw error;
    return { type: 'step_would_fail', step: step.id, message: error.phrase };
  }
  return restartWith({ ...(await exclusionsOf(ports.store, run)), undecided: open._id });
}

const restartWith = (formerTerms: FormerTerms): VisitChange => ({ type: 'restart', formerTerms });

/** The approval or question at which the run waits, or that it has left without a decision. */
async function findUndecided({ waits }: RunStore, run: RunState): Promise<WaitRecord | null> {
  const { waiting, current } = run;
  if (waiting && waiting.type !== 'interruption') return waits.find(waiting.id);
  // If the run was failed from outside while it waited, a retry would open its approval again.
  const ofAction = await waits.findByKey(`${visitKeyOf(run)}/call/approval`);
  if (ofAction) return ofAction.outcome ? null : ofAction;
  const former = current.formerTerms?.undecided;
  return former === undefined ? null : waits.find(former);
}

async function exclusionsOf({ waits }: RunStore, run: RunState): Promise<FormerTerms> {
  const former = run.current.formerTerms;
  const seated = run.seating && (await waits.find(run.seating.wait));
  const seating = seated?.key.startsWith(`${visitKeyOf(run)}/`) ? seatingOf(run, seated) : undefined;
  return {
    excluded: [...new Set([...(former?.excluded ?? []), ...(seating?.excluded ?? [])])],
    ...((former?.excludesOwner ?? seating?.excludesOwner) && { excludesOwner: true }),
  };
}
