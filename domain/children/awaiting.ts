import { skeletonOf } from '../../compiler/skeleton.ts';
import type { ChildStarts } from '../../schemas/runs/execution.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import type { Idleness, RunChange, RunRecord } from '../../store/runs/runs.ts';
import { Paused, type ActiveStep } from '../runs/active-step.ts';
import { placeOf, workflowTypeOf } from '../runs/executions.ts';
import {
  createChild,
  findChild,
  requireAccess,
  retryIfFailed,
  type ChildInput,
  type ChildRequest,
} from './launch.ts';

/** Only `working` holds a place of a list's `concurrency`. */
type Standing = 'working' | 'waiting' | 'interrupted' | Idleness;

/** What an open child means for its parent. */
export function standingOf({ status, waiting, idle }: RunRecord): Standing {
  if (status === 'interrupted') return waiting?.expiresAt ? 'backing_off' : status;
  if (status === 'waiting') return status;
  return status === 'running' && idle ? idle : 'working';
}

/** A parent whose children go on by themselves stays `running`. */
function changeFor(standing: Standing, { parent }: RunRecord): RunChange {
  if (standing === 'waiting' || standing === 'interrupted') return { status: standing };
  return standing === 'working' || !parent ? { status: 'running' } : { status: 'running', idle: standing };
}

/**
 * Starts, retries or finds the child, and gives it once it has ended. Until then the run stops here.
 * @param makeInput Is called only for a new child, so that a template cannot fail the step beside a child at work.
 */
export async function awaitChild(
  step: ActiveStep,
  request: Omit<ChildRequest, 'input'>,
  makeInput: () => Promise<ChildInput>,
): Promise<RunRecord> {
  const found = await findChild(request.key);
  if (!found || found.status === 'failed') await requireAccess(step, request.called);
  const child = found
    ? await retryIfFailed(found, request.ticket)
    : await createChild(step, { ...request, input: await makeInput() });
  if (!hasEnded(child.status)) return pauseForChildren(step, standingOf(child), [child]);
  await step.change({ status: 'running' });
  return child;
}

/** The run needs no check meanwhile: each child that ends or waits reports to it. */
export async function pauseForChildren(
  step: ActiveStep,
  standing: Standing,
  children: RunRecord[],
  also?: RunChange,
): Promise<never> {
  await step.change({ ...changeFor(standing, step.run), checkAt: null, ...also });
  const starts = await startsOf(children.filter((child) => child.status === 'queued'));
  throw new Paused({ type: 'wait', id: 'children', on: 'children', forPerson: false, children: starts });
}

async function startsOf(queued: RunRecord[]): Promise<ChildStarts | undefined> {
  const [first] = queued;
  if (!first) return undefined;
  return {
    workflowType: workflowTypeOf(first),
    skeleton: skeletonOf(await loadPlan(first.plan)),
    runs: queued.map((child) => ({
      run: child._id,
      attempt: child.attempt,
      number: child.number,
      place: placeOf(child),
    })),
  };
}
