import { fold } from '../../compiler/values/text.ts';
import { limits } from '../../schemas/limits.ts';
import { UnreadablePlan } from '../failures.ts';
import type { StatePorts } from '../ports.ts';
import type { RunStore } from '../run-store.ts';
import type { EventNeed } from './store.ts';

// A run can take any event that was sent since its root began, and it may render its key only at the last moment. So
// events are kept by name: for as long as a root run that is older, and whose plans wait for that name, is open or has
// failed. A run that begins later can never take them, so an event that no run needs will never be needed again.

/**
 * Younger events stay in any case. That keeps their idempotency keys, and covers a run that had begun when an event
 * came, but was not stored yet.
 */
export function expiryCutoff(now: Date): Date {
  return new Date(now.getTime() - limits.eventHours * 3600_000);
}

/** Removes the events of one member that are old enough, and that no run can take any more. */
export async function expireEvents({ store, clock }: StatePorts, owner: string): Promise<void> {
  const before = expiryCutoff(clock.now());
  await store.sentEvents.removeUnneeded(owner, before, await findEventNeeds(store, owner));
}

/** For each name, the oldest of a member's runs that can still take such an event. Oldest first. */
export async function findEventNeeds(store: RunStore, owner: string): Promise<EventNeed[]> {
  const plans = await store.sentEvents.findPlansInUse(owner);
  const needs = new Map<string | undefined, EventNeed>();
  for (const { plan, ...oldest } of plans.toSorted((a, b) => a.since.getTime() - b.since.getTime())) {
    for (const name of await namesAwaitedBy(store, plan))
      if (!needs.has(name)) needs.set(name, { name, ...oldest });
  }
  return [...needs.values()];
}

/** The event names that a plan and the plans that it calls wait for. Undefined stands for any name. */
async function namesAwaitedBy(store: RunStore, root: string): Promise<(string | undefined)[]> {
  const names: string[] = [];
  const plans = new Set([root]);
  try {
    // A set visits what is added while it is iterated.
    for (const id of plans) {
      const { workflow, workflows = {} } = await store.loadPlan(id);
      for (const step of workflow.steps) if (step.kind === 'wait' && step.event) names.push(fold(step.event));
      for (const { plan } of Object.values(workflows)) plans.add(plan);
    }
    return names;
  } catch (error) {
    if (!(error instanceof UnreadablePlan)) throw error;
    // The run can be retried once its plan is mended, and nobody can tell what it will wait for then.
    return [undefined];
  }
}
