import type { PinnedWorkflow, Plan } from '../../schemas/definitions/plan.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import type { ActiveStep } from '../active-step.ts';
import { checkIfUnstarted } from '../check-times.ts';
import { commit } from '../commit.ts';
import { fingerprint } from '../fingerprint.ts';
import { readForm } from '../form.ts';
import type { NewRun } from '../new-run.ts';
import { interrupt, ownerHasLeft, type Interrupt } from '../results.ts';
import { factsOfChild } from '../run-facts.ts';
import { withAncestors, type ParentLink, type RunState } from '../run-state.ts';

export interface CalledWorkflow {
  pin: PinnedWorkflow;
  plan: Plan;
}

export type ChildInput = Pick<NewRun, 'input' | 'fields' | 'files'>;

export interface ChildRequest extends Pick<ParentLink, 'item' | 'ticket' | 'supervised'> {
  /** Its journal key. However often it is asked for, there is one child per key. */
  key: string;
  called: { pin: Pick<RunState, 'plan' | 'version'> };
  input: ChildInput;
}

export async function calledWorkflow({ plan, run, store }: ActiveStep, key: string): Promise<CalledWorkflow> {
  const pin = own(plan.workflows ?? {}, key);
  if (!pin) throw new Error(`The plan of ${run._id} does not pin the workflow "${key}".`);
  return { pin, plan: await store.loadPlan(pin.plan) };
}

/** Fills the child's trigger as a form would be filled. Each field keeps the origins that it had. */
export async function readChildInput(
  step: ActiveStep,
  { plan }: CalledWorkflow,
  values: JsonObject,
  originsOf: (field: string) => string[],
): Promise<ChildInput | { problems: Problem[] }> {
  const findFile = (id: string) => Promise.resolve(step.run.files.find((file) => file.id === id));
  const read = await readForm(plan, values, findFile, step.now());
  if ('problems' in read) return read;
  for (const [name, field] of Object.entries(read.fields))
    if ('value' in field) field.origins = originsOf(name);
  return read;
}

/** Interrupts the run unless its owner may start this workflow now. */
export async function denyAccess(
  { ports, run }: ActiveStep,
  called: CalledWorkflow,
): Promise<Interrupt | undefined> {
  const { permissions } = ports;
  if (!(await permissions.findMemberId(run.workspace, run.owner))) return interrupt(ownerHasLeft);
  if (called.pin.isLent || (await permissions.mayStart(run, called))) return undefined;
  const message = phrase(
    `The run's owner may not use the workflow "${called.plan.workflow.key}". Ask its author to share it.`,
    `Die Person, der dieser Lauf gehört, darf den Workflow „${called.plan.workflow.key}“ nicht nutzen. Wer ihn erstellt hat, kann ihn teilen.`,
  );
  return interrupt({ reason: 'permission', message });
}

export function findChild({ store }: ActiveStep, key: string): Promise<RunState | null> {
  return store.runs.findByKey(fingerprint(key));
}

export function createChild(
  step: ActiveStep,
  { key, called, input, ...link }: ChildRequest,
): Promise<RunState> {
  const { _id, workspace, owner, parent, viewers, restored, current } = step.run;
  const child: NewRun = {
    workspace,
    owner,
    ...input,
    viewers,
    installation: step.run.installation,
    handover: step.run.handover,
    facts: factsOfChild(step.run),
    plan: called.pin.plan,
    version: called.pin.version,
    idempotencyKey: fingerprint(key),
    // After a backup was made, the parent may have started this child already.
    restored,
    ...(restored && { createdAt: step.run.createdAt }),
    checkAt: checkIfUnstarted(step.now()),
    parent: {
      ...link,
      run: _id,
      ...(step.run.branch && { visibleRun: step.run.branch.of }),
      ancestors: withAncestors(step.run),
      step: current.step ?? '',
      visit: step.key,
      breadth: (parent?.breadth ?? 1) * (current.items?.total ?? 1),
    },
  };
  return step.store.runs.create(child, step.run);
}

/**
 * A child that failed under an earlier ticket goes on from its step, so that it repeats no write.
 * Null if someone else has just changed the child.
 */
export async function retryIfFailed(
  step: ActiveStep,
  child: RunState,
  ticket: string,
): Promise<RunState | null> {
  if (child.status !== 'failed' || child.parent?.ticket === ticket) return child;
  return commit(step.ports, child, { type: 'retried', ticket });
}
