import { activityInfo } from '@temporalio/activity';
import { stepMemory } from '../capacity/budgets.ts';
import { NoMemory } from '../capacity/memory-budget.ts';
import { asJob, longestWaitMs } from '../capacity/memory.ts';
import { Paused, type ActiveStep } from '../domain/runs/active-step.ts';
import { requireRoom } from '../store/disk.ts';

/** A local activity holds a workflow-task slot, so a longer wait is left to a regular activity. */
const localPatienceMs = 100;
/** About what the record of a step takes, without its values. */
const bytesPerStep = 256;

/** Does a step's work within the process's budget of memory, and only while the disk has room for it. */
export async function withinCapacity<T>(
  step: ActiveStep,
  work: (step: ActiveStep) => Promise<T>,
): Promise<T> {
  const { workspace } = step.run;
  await requireRoom(workspace, bytesPerStep, 'open run');
  const patienceMs = activityInfo().isLocal ? localPatienceMs : longestWaitMs;
  try {
    return await asJob(stepMemory, { workspace, patienceMs }, () => work(step));
  } catch (error) {
    throw error instanceof NoMemory ? new Paused({ type: 'slow' }) : error;
  }
}
