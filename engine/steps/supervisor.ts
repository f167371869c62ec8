import type { ActiveStep } from '../active-step.ts';
import { workOn } from '../agents/loop.ts';
import { supervisorTask } from '../agents/supervisor/task.ts';
import type { StepResult } from '../results.ts';

/** The model chooses among workflows, which run as children, until it can answer. */
export async function runSupervisor(step: ActiveStep): Promise<StepResult> {
  return workOn(step, await supervisorTask(step));
}
