import type { Step } from '../../schemas/definitions/steps.ts';
import type { Replayed } from './replayed.ts';
import {
  exitsBeyondBranches,
  exitsOf,
  hasFixedCall,
  namesFilledIn,
  toolUsesOf,
  workflowsOf,
} from './step-outline.ts';

/** What a replay that ended early might yet have called and filled. Of that, nothing can be said to vanish. */
export function aheadOf({ plan, after, stop, children }: Replayed) {
  const { steps } = plan.workflow;
  const last = after.steps.at(-1);
  const current = steps.find(({ id }) => id === last?.step);
  // A step that has made its one call can make no other. A list may have had more items to start.
  const child = children.at(-1)?.replayed;
  const hasCalled =
    last?.calls !== undefined || (child?.stop !== undefined && child.after.item === undefined);
  const first =
    current && hasFixedCall(current) && hasCalled ? exitsOf(current) : [current?.id ?? steps[0]?.id];
  const beyond = current && last?.branch !== undefined ? exitsBeyondBranches(steps, current.id) : [];
  const ids = new Set(stop === undefined ? [] : [...first, ...beyond]);
  const ahead: Step[] = [];
  for (const id of ids) {
    const step = steps.find((each) => each.id === id);
    if (!step) continue;
    ahead.push(step);
    for (const exit of exitsOf(step)) ids.add(exit);
  }
  const mayCall = ahead.some((step) => workflowsOf(step).length > 0);
  return {
    // A write may have moved into a workflow that is called.
    mayUse: (tool: string) => mayCall || ahead.flatMap(toolUsesOf).some((use) => use.tool === tool),
    workflows: ahead.flatMap(workflowsOf),
    fields: [...ahead, ...(current && stop !== undefined ? [current] : [])].flatMap(namesFilledIn),
  };
}
