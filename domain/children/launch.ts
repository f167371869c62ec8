import type { PinnedWorkflow, Plan } from '../../schemas/definitions/plan.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import type { Problem } from '../../schemas/problems.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { ownedBy } from '../../store/database.ts';
import { findNewestVersion, loadPlan } from '../../store/definitions/plans.ts';
import { findWorkflow } from '../../store/definitions/workflows.ts';
import { fingerprint } from '../../store/ids.ts';
import { findRunByIdempotencyKey, type ParentLink, type RunRecord } from '../../store/runs/runs.ts';
import { findMember } from '../../store/workspaces/members.ts';
import { Refusal } from '../errors.ts';
import { Superseded, type ActiveStep } from '../runs/active-step.ts';
import { readInput } from '../runs/input.ts';
import { createRun, type NewRun } from '../runs/new-run.ts';
import { requeue } from '../runs/retry.ts';
import { interrupt } from '../runs/waiting.ts';
import { isOpenTo, mayUse } from '../workspaces/access.ts';

/** The parent's execution starts a child. Only after this time does the relay step in. */
const startPatienceMs = 10_000;

export interface CalledWorkflow {
  pin: PinnedWorkflow;
  plan: Plan;
}

export type ChildInput = Pick<NewRun, 'input' | 'fields' | 'files'>;

export interface ChildRequest extends Pick<ParentLink, 'item' | 'ticket' | 'supervised'> {
  /** Its journal key. However often it is asked for, there is one child per key. */
  key: string;
  called: CalledWorkflow;
  input: ChildInput;
}

export async function calledWorkflow({ plan, run }: ActiveStep, key: string): Promise<CalledWorkflow> {
  const pin = own(plan.workflows ?? {}, key);
  if (!pin) throw new Error(`The plan of ${run._id} does not pin the workflow "${key}".`);
  return { pin, plan: await loadPlan(pin.plan) };
}

/** Fills the child's trigger as a form would be filled. Each field keeps the origins that it had. */
export async function readChildInput(
  step: ActiveStep,
  { plan }: CalledWorkflow,
  values: JsonObject,
  originsOf: (field: string) => string[],
): Promise<ChildInput | { problems: Problem[] }> {
  try {
    const read = await readInput(plan, values, (id) =>
      Promise.resolve(step.run.files.find((file) => file.id === id)),
    );
    for (const [name, field] of Object.entries(read.fields))
      if ('value' in field) field.origins = originsOf(name);
    return read;
  } catch (error) {
    if (error instanceof Refusal && error.problems) return { problems: error.problems };
    throw error;
  }
}

/** Interrupts the run unless its owner may start this workflow now. */
export async function requireAccess(step: ActiveStep, { pin, plan }: CalledWorkflow): Promise<void> {
  const { workspace, owner } = step.run;
  const { key } = plan.workflow;
  const member = await findMember(workspace, owner);
  if (!member)
    return interrupt(step, {
      reason: 'permission',
      message: "The run's owner has left the workspace, or is disabled.",
    });
  if (pin.isLent) return;
  const current = await findWorkflow(workspace, key);
  const isOpen = current?._id === pin.workflowId ? mayUse(member, current) : await wasLastOpenTo(member, pin);
  if (isOpen) return;
  const message = `The run's owner may not use the workflow "${key}". Ask its author to share it, then resume.`;
  return interrupt(step, { reason: 'permission', message });
}

/** A deleted workflow lives on in the version that was pinned, with the access that it had last. */
async function wasLastOpenTo(member: Member, pin: PinnedWorkflow): Promise<boolean> {
  const newest = await findNewestVersion(pin.workflowId);
  return isOpenTo(member, (await loadPlan(newest?._id ?? pin.plan)).workflow);
}

export function findChild(key: string): Promise<RunRecord | null> {
  return findRunByIdempotencyKey(fingerprint(key));
}

export async function createChild(
  step: ActiveStep,
  {
    key,
    called,
    input,
    ...link
  }: Omit<ChildRequest, 'called'> & { called: { pin: Pick<RunRecord, 'plan' | 'version'> } },
): Promise<RunRecord> {
  const { _id, parent, viewers, restored, current, chat } = step.run;
  const child: NewRun = {
    ...ownedBy(step.run),
    ...input,
    viewers,
    chat: chat && { conversation: chat.conversation },
    plan: called.pin.plan,
    version: called.pin.version,
    idempotencyKey: fingerprint(key),
    // After a backup, the parent may have started this child already.
    restored,
    ...(restored && { createdAt: step.run.createdAt }),
    checkAt: new Date(Date.now() + startPatienceMs),
    parent: {
      ...link,
      run: _id,
      ancestors: [_id, ...(parent?.ancestors ?? [])],
      step: current.step ?? '',
      visit: step.key,
      breadth: (parent?.breadth ?? 1) * (current.items?.total ?? 1),
    },
  };
  return step.standIn ? step.standIn.runChild(child) : (await createRun(child)).run;
}

/** A child that failed under an earlier ticket goes on from its step, so that it repeats no write. */
export async function retryIfFailed(child: RunRecord, ticket: string): Promise<RunRecord> {
  const { status, parent } = child;
  if (status !== 'failed' || !parent || parent.ticket === ticket) return child;
  const retried = await requeue(child, { parent: { ...parent, ticket } });
  if (!retried) throw new Superseded();
  return retried;
}
