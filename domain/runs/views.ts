import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import type { RunsQuery } from '../../schemas/runs/requests.ts';
import type { Run, StepView } from '../../schemas/runs/run.ts';
import { Interruption, type InboxItem } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import {
  findRunWithSteps,
  listRuns,
  listRunsWaitingFor,
  nameInSlot,
  type CurrentStep,
  type RunRecord,
  type RunWithSteps,
} from '../../store/runs/runs.ts';
import { isLarge, loadValue, type Stored } from '../../store/runs/values.ts';
import { findWait } from '../../store/runs/waits.ts';
import { notFound } from '../errors.ts';
import { maySeeRun } from '../workspaces/access.ts';
import { fieldViewsOf, loadFields } from './fields.ts';

export async function visibleRun(member: Member, id: string): Promise<RunWithSteps> {
  const run = await findRunWithSteps(id);
  if (!run || !maySeeRun(member, run)) throw notFound(`run "${id}"`);
  return run;
}

export async function getRuns(member: Member, query: RunsQuery): Promise<Page<Run>> {
  const { items, next } = await listRuns(member.id, query);
  return { items: await Promise.all(items.map((run) => viewOf(run, { abridge: true }))), next };
}

export async function getInbox(member: Member, query: PageQuery): Promise<Page<InboxItem>> {
  const { items, next } = await listRunsWaitingFor(member.id, query);
  return { items: (await Promise.all(items.map(awaitedBy))).filter((item) => item !== undefined), next };
}

async function awaitedBy(run: RunRecord): Promise<InboxItem | undefined> {
  const wait = run.waiting && (await findWait(run.waiting.id));
  if (!wait) return undefined;
  return {
    id: wait._id,
    run: run._id,
    workflow: run.workflow,
    number: run.number,
    step: wait.step,
    ...(await loadValue(wait.request)),
    since: wait.createdAt.toISOString(),
    expiresAt: wait.expiresAt?.toISOString(),
  };
}

export async function viewOf(run: RunWithSteps, { abridge } = { abridge: false }): Promise<Run> {
  const leftOut: unknown[] = [];
  const isShown = (value: Stored<unknown>) => !(abridge && isLarge(value) && leftOut.push(value));
  const fieldNames = Object.entries(run.fields)
    .filter(([, field]) => !('value' in field) || isShown(field.value))
    .map(([key]) => nameInSlot(key));
  const awaited = await awaitedBy(run);
  return {
    id: run._id,
    number: run.number,
    workflow: run.workflow,
    version: run.version,
    status: run.status,
    input: isShown(run.input) ? await loadValue(run.input) : null,
    output: run.output && isShown(run.output) ? await loadValue(run.output) : null,
    error: run.error,
    reason: run.reason,
    interruption: awaited?.type === 'interruption' ? Interruption.parse(awaited) : null,
    costEur: run.costMicroEur / 1e6,
    fields: fieldViewsOf(await loadFields(run, fieldNames)),
    steps: stepViewsOf(run, await loadPlan(run.plan)),
    pending: awaited && awaited.type !== 'interruption' ? [awaited] : [],
    createdAt: run.createdAt.toISOString(),
    endedAt: run.endedAt?.toISOString() ?? null,
    ...((leftOut.length > 0 || run.steps.length < run.position) && { abridged: true }),
  };
}

function stepViewsOf({ steps, current, status }: RunWithSteps, plan: Plan): StepView[] {
  const names = new Map(plan.workflow.steps.map(({ id, name }) => [id, name]));
  const view = (
    { step: id, startedAt }: CurrentStep,
    rest: Pick<StepView, 'status' | 'endedAt' | 'error'>,
  ) => (id === null ? [] : [{ id, name: names.get(id) ?? id, startedAt: startedAt.toISOString(), ...rest }]);
  const isAtWork = status === 'running' || status === 'waiting' || status === 'interrupted';
  return [
    ...steps.flatMap((step) =>
      view(step, { status: step.status, endedAt: step.endedAt.toISOString(), error: step.error }),
    ),
    ...(isAtWork ? view(current, { status }) : []),
  ];
}
