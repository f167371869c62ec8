import { toEuros } from '../../../schemas/credit/euros.ts';
import { phrase } from '../../../schemas/phrase.ts';
import {
  responsibilityStepId,
  type Insights,
  type InsightsQuery,
  type StepInsights,
} from '../../../schemas/runs/insights.ts';
import type { Member } from '../../../schemas/workspaces/members.ts';
import { loadPlan } from '../../../store/definitions/plans.ts';
import { readDigests } from '../../../store/runs/digests/blocks.ts';
import type { RunDigest } from '../../../store/runs/digests/digest.ts';
import { hasRunIn } from '../../../store/runs/runs.ts';
import { maySeeRun } from '../../../store/runs/scope.ts';
import { usableWorkflow } from '../../definitions/workflows.ts';
import { invalid } from '../../errors.ts';
import { runScopeOf } from '../../workspaces/run-access.ts';
import { durationsOf, Tally } from './tally.ts';
import { spanOf, timelineOf } from './timeline.ts';

/** Every figure and every step's name comes from runs that the member may see. */
export async function getInsights(member: Member, workflow: string, query: InsightsQuery): Promise<Insights> {
  const scope = await runScopeOf(member);
  // One may see runs of a workflow that is private, or has been deleted.
  if (!(await hasRunIn(scope, workflow))) await usableWorkflow(member, workflow);
  const span = spanOf(query);
  if (span.first > span.last)
    throw invalid([
      { path: 'to', message: phrase('must not be before "from"', 'darf nicht vor „from“ liegen') },
    ]);

  const isCounted = ({ startedAt, profile }: RunDigest) =>
    startedAt >= span.first && startedAt <= span.last && maySeeRun(scope, profile);
  const tally = new Tally();
  for await (const digests of readDigests({ workspace: member.workspace, workflow }, span))
    tally.add(digests.filter(isCounted));

  const runs = tally.counts();
  return {
    total: Object.values(runs).reduce((sum, count) => sum + count),
    runs,
    timeline: timelineOf(tally.starts, span, query.timezone, Date.now()),
    duration: durationsOf(tally.times),
    costEur: toEuros(tally.costMicroEur),
    steps: await stepsOf(tally),
  };
}

/** In the order of the workflow's definition. */
async function stepsOf({ steps }: Tally): Promise<StepInsights[]> {
  const placed = [];
  for (const [id, tally] of steps) {
    const { steps: defined } = (await loadPlan(tally.newest.profile.plan)).workflow;
    const place = defined.findIndex((step) => step.id === id);
    const isCheck = id === responsibilityStepId;
    const name = isCheck ? 'Responsibility check' : (defined[place]?.name ?? id);
    // A run that was moved may have done a step that its new version lacks.
    placed.push({
      place: place >= 0 || isCheck ? place : defined.length,
      step: { id, name, ...tally.figures() },
    });
  }
  return placed
    .sort((a, b) => a.place - b.place || a.step.id.localeCompare(b.step.id))
    .map(({ step }) => step);
}
