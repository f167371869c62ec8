import { pauseForChildren, standingOf } from '../../domain/children/awaiting.ts';
import {
  createChild,
  requireAccess,
  retryIfFailed,
  type CalledWorkflow,
} from '../../domain/children/launch.ts';
import { isStepsFault, type ActiveStep } from '../../domain/runs/active-step.ts';
import { limits } from '../../schemas/limits.ts';
import type { Move } from '../../schemas/runs/execution.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findBusyChildren, findChildrenFailedBefore, hasChildIn } from '../../store/runs/tree.ts';
import { checkSharedInput, inputMaker } from './call-input.ts';
import { collect } from './collect.ts';
import { itemReader, recordItems } from './items.ts';

/** One look at a `call` with `each`: starts as many items as there is room for, or ends the step. */
export async function callForEach(step: ActiveStep, called: CalledWorkflow): Promise<Move> {
  const { current } = step.run;
  // The counts of an earlier try are left behind.
  const { total, started } = current.items ?? { total: await recordItems(step), started: 0 };
  const items = { total, started };
  if (!current.items) await step.change({ current: { ...current, items } });

  const busy = await findBusyChildren(step.key);
  const count = (standing: string) => busy.filter((child) => standingOf(child) === standing).length;
  // What interrupts many items would interrupt all the rest, and a busy service would be sent the whole list.
  const isHeldBack = count('interrupted') + count('backing_off') >= limits.interruptedItems;
  const room = isHeldBack ? 0 : step.as('call').concurrency - count('working');
  if (room > 0) busy.push(...(await launch(step, called, items, room)));

  const progress = { current: { ...current, items } };
  const standing = (['working', 'backing_off', 'interrupted'] as const).find((each) => count(each) > 0);
  if (standing) return pauseForChildren(step, standing, busy, progress);
  if (await hasChildIn(step.key, 'waiting')) return pauseForChildren(step, 'waiting', [], progress);
  // A child that has woken since the first look has changed this run's revision, and so undoes this pause.
  if (await hasChildIn(step.key, 'running')) return pauseForChildren(step, 'sleeping', [], progress);
  await step.change({ status: 'running', ...progress });
  return collect(step, called, total);
}

/** Gives the children that are now at work, and advances `items`. */
async function launch(
  step: ActiveStep,
  called: CalledWorkflow,
  items: { total: number; started: number },
  room: number,
) {
  const { tries } = step.run.current;
  const ticket = String(tries);
  const failed = tries > 1 ? await findChildrenFailedBefore(step.key, ticket, room) : [];
  if (failed.length === 0 && items.started === items.total) return [];
  await requireAccess(step, called);
  if (items.started === 0) await checkSharedInput(step);
  const launched: RunRecord[] = [];
  for (const child of failed) launched.push(await retryIfFailed(child, ticket));

  const [makeInput, readItem] = [await inputMaker(step, called), itemReader(step)];
  for (; launched.length < room && items.started < items.total; items.started++) {
    const item = items.started;
    try {
      const input = await makeInput(await readItem(item));
      const child = await createChild(step, { key: `${step.key}/item${item}`, called, input, item, ticket });
      // After a crash it may exist already, and have come far.
      if (child.status === 'queued') launched.push(child);
    } catch (error) {
      // This item gets no run. `collect` finds its fault again.
      if (!isStepsFault(error)) throw error;
    }
  }
  return launched;
}
