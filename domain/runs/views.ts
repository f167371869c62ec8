import { fieldViewsOf, loadFields } from '../../engine/fields.ts';
import { describeBegunWrites } from '../../engine/interlock/doubts.ts';
import { planAsRun } from '../../engine/moving/former-plans.ts';
import { isBlob, type Stored } from '../../engine/records.ts';
import { nameOfStored } from '../../engine/run-state.ts';
import type { Page } from '../../schemas/paging.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { RunsQuery } from '../../schemas/runs/requests.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { Interruption, type InboxItem } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findBranchesOf } from '../../store/runs/branches.ts';
import { runStore } from '../../store/runs/run-store.ts';
import { findRunWithSteps, type RunRecord, type RunWithSteps } from '../../store/runs/runs.ts';
import { listRuns } from '../../store/runs/search.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWait } from '../../store/runs/waits.ts';
import { notFound } from '../errors.ts';
import { ifVisibleTo, runScopeOf } from '../workspaces/run-access.ts';
import { viewBranches } from './branch-views.ts';
import { viewBelow } from './child-views.ts';
import { stepViewsOf } from './step-views.ts';
import { seated } from './wait-access.ts';
import { itemOf } from './wait-items.ts';
import { viewOfUndo } from './undo-views.ts';

/** How many files and children, and how many of their approvals and questions. */
const shownInLists = 20;
const shownInFull = 1000;

/** The id of a branch, which an operator can see in Temporal, stands for its run. */
export async function visibleRun(member: Member, id: string): Promise<RunWithSteps> {
  const run = await ifVisibleTo(member, await findRunWithSteps(id));
  if (!run) throw notFound(phrase(`run "${id}"`, `Der Lauf „${id}“`));
  return run.branch ? visibleRun(member, run.branch.of) : run;
}

export async function getRuns(member: Member, query: RunsQuery): Promise<Page<Run>> {
  const { parent } = query;
  const callers =
    parent === undefined ? [] : [parent, ...(await findBranchesOf([parent])).map(({ _id }) => _id)];
  const { items, next } = await listRuns(
    { ...(await runScopeOf(member)), workspace: member.workspace },
    query,
    callers,
  );
  return { items: await Promise.all(items.map((run) => viewOf(run, { abridge: true }))), next };
}

async function awaitedBy(run: RunRecord): Promise<InboxItem | undefined> {
  const wait = run.waiting && (await findWait(run.waiting.id));
  return wait ? itemOf(await seated(run, wait)) : undefined;
}

export async function viewOf(run: RunWithSteps, { abridge } = { abridge: false }): Promise<Run> {
  const leftOut: unknown[] = [];
  const isShown = (value: Stored<unknown>) => !(abridge && isBlob(value) && leftOut.push(value));
  const plan = await planAsRun(runStore, run);
  const branches = await viewBranches(run, plan, abridge);
  const fields = abridge ? withoutLargeTraces(branches.fields) : branches.fields;
  const fieldNames = Object.entries(fields)
    .filter(([, field]) => !('value' in field) || isShown(field.value))
    .map(([key]) => nameOfStored(key));
  const shown = abridge ? shownInLists : shownInFull;
  const below = await viewBelow(run, plan, branches, shown);
  const awaited = (await Promise.all([run, ...branches.waiting, ...below.waiting].map(awaitedBy))).filter(
    (item) => item !== undefined,
  );
  const interruptions = awaited.filter((item) => item.type === 'interruption');
  // One that needs a person goes before one after which a branch goes on by itself.
  const interruption = interruptions.find(({ resumesAt }) => !resumesAt) ?? interruptions[0];
  return {
    id: run._id,
    number: run.number,
    title: run.title,
    workflow: run.workflow,
    ofFormerWorkflow: run.ofFormerWorkflow,
    owner: run.owner,
    version: run.version,
    moves: run.moves?.map(({ from, to, step, by, at }) => ({
      from: from.version,
      to,
      step,
      by,
      at: at.toISOString(),
    })),
    status: run.status,
    input: isShown(run.input) ? await loadValue(run.input) : null,
    output: run.output && isShown(run.output) ? await loadValue(run.output) : null,
    error: run.error,
    reason: await reasonOf(run),
    cancelled: run.cancelled && { by: run.cancelled.by, at: run.cancelled.at.toISOString() },
    interruption: interruption
      ? Interruption.parse({
          ...interruption,
          run: interruption.run === run._id ? undefined : interruption.run,
        })
      : null,
    costEur: run.costMicroEur / 1e6,
    fields: fieldViewsOf(await loadFields(runStore.values, { ...run, fields }, fieldNames)),
    files: run.files.length > 0 ? run.files.slice(0, shown) : undefined,
    steps: stepViewsOf(run, branches.trails, plan),
    pending: awaited.filter((item) => item.type !== 'interruption'),
    parent: run.parent?.visibleRun ?? run.parent?.run ?? null,
    children: below.children,
    ...(await viewOfUndo(run)),
    createdAt: run.createdAt.toISOString(),
    endedAt: run.endedAt?.toISOString() ?? null,
    ...((leftOut.length > 0 ||
      run.files.length > shown ||
      below.isAbridged ||
      branches.isAbridged ||
      run.steps.length < run.position) && { abridged: true }),
  };
}

/** The evidence of a long list would have to be fetched for each run of a page. */
function withoutLargeTraces(fields: RunRecord['fields']): RunRecord['fields'] {
  const entries = Object.entries(fields).map(([key, field]) => {
    const isLarge = 'value' in field && field.trace && isBlob(field.trace);
    return [key, isLarge ? { ...field, trace: undefined } : field] as const;
  });
  return Object.fromEntries(entries);
}

async function reasonOf(run: RunWithSteps): Promise<Phrase | undefined> {
  if (run.status === 'cancelled') return describeBegunWrites(runStore, run);
  // An undo run that has gone on after a rejection still stores the reason for that.
  return run.status === 'rejected' || run.status === 'skipped' ? run.reason : undefined;
}
