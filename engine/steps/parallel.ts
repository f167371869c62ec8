import { hasEnded } from '../../schemas/runs/run.ts';
import type { ActiveStep } from '../active-step.ts';
import { concludeBranches } from '../branches/ends.ts';
import { startBranches } from '../branches/start.ts';
import { isHalt, type StepResult } from '../results.ts';
import { backoffEndOf, standingOf, type Standing } from '../status.ts';

/** The run stands as the first of these that one of its branches has. So it rests only once no branch is at work. */
const precedence: Standing[] = ['working', 'interrupted', 'waiting', 'backing_off', 'sleeping'];

/** One look at the branches: starts those that are missing, and ends the step once all have ended. */
export async function runParallel(step: ActiveStep): Promise<StepResult> {
  const branches = await startBranches(step);
  if (isHalt(branches)) return branches;
  const open = branches.filter(({ status }) => !hasEnded(status));
  const standing = precedence.find((each) => open.some((branch) => standingOf(branch) === each));
  if (!standing) return concludeBranches(step, branches);
  const backoffEnds = standing === 'backing_off' ? open.flatMap((branch) => backoffEndOf(branch) ?? []) : [];
  const [backoffEnd] = backoffEnds.sort((a, b) => a.getTime() - b.getTime());
  return { type: 'spawn', standing, children: open, backoffEnd };
}
