import { hasEnded } from '../../schemas/runs/run.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { rouse } from '../../store/runs/tree.ts';
import { checkSoon } from '../runs/follow-up.ts';

// How a child's changes reach the runs above it. The nearest comes first, as each derives its status
// from those below.

/** The child goes on, so those above it no longer wait. */
export async function markAncestorsRunning({ parent }: RunRecord): Promise<void> {
  for (const id of parent?.ancestors ?? [])
    await rouse(id, { status: 'running', idle: null, checkAt: checkSoon() });
}

/** Makes the relay wake those who have to know, in case that the child's own signal was lost. */
export async function reportRest({ parent, awaitedBy, status }: RunRecord): Promise<void> {
  const due = { checkAt: new Date() };
  if (awaitedBy && hasEnded(status)) await rouse(awaitedBy, due);
  if (!parent) return;
  if (hasEnded(status)) await rouse(parent.run, due, parent.step);
  else for (const id of parent.ancestors) await rouse(id, due);
}
