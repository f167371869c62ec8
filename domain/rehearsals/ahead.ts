import type { Step } from '../../schemas/definitions/steps.ts';
import { toolUsesOf } from './recorded-calls.ts';
import { namesFilledIn } from './recorded-fields.ts';
import type { Replayed } from './replayed.ts';

function exitsOf(step: Step): (string | undefined)[] {
  if (step.kind === 'condition') return [...step.rules.map(({ next }) => next), step.otherwise];
  const onReject =
    step.kind === 'action' && typeof step.approval === 'object' ? step.approval.onReject : undefined;
  return [step.next, onReject];
}

function workflowsOf(step: Step): string[] {
  if (step.kind === 'call') return [step.workflow];
  return step.kind === 'supervisor' ? step.workflows.map(({ workflow }) => workflow) : [];
}

/** What a replay that ended early might yet have called and filled. Of that, nothing can be said to vanish. */
export function aheadOf({ plan, after, stop, children }: Replayed) {
  const { steps } = plan.workflow;
  const last = after.steps.at(-1);
  const current = steps.find(({ id }) => id === last?.step);
  const hasCalled =
    current?.kind === 'call'
      ? current.each === undefined && children.at(-1)?.replayed.stop !== undefined
      : current?.kind === 'action' && last?.calls !== undefined;
  const first = current && hasCalled ? exitsOf(current) : [current?.id ?? steps[0]?.id];
  const ids = new Set(stop === undefined ? [] : first);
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
