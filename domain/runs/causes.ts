import { limits } from '../../schemas/limits.ts';
import { phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { causeOfKey, type Cause, type StoppedGroup } from '../../schemas/runs/causes.ts';
import type { RunFilter } from '../../schemas/runs/requests.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { findIntegration } from '../../store/definitions/integrations.ts';
import { loadPlanIfReadable } from '../../store/definitions/plans.ts';
import { findRun } from '../../store/runs/runs.ts';
import { countByCause } from '../../store/runs/search.ts';
import { findDescendants } from '../../store/runs/tree.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWait } from '../../store/runs/waits.ts';
import { findService } from '../../tools/catalog.ts';
import { runScopeOf } from '../workspaces/run-access.ts';

/** The failed and interrupted runs that the member sees, counted by what has stopped them. */
export async function getCauses(member: Member, filter: RunFilter): Promise<{ items: StoppedGroup[] }> {
  const { workspace } = member;
  const groups = await countByCause({ ...(await runScopeOf(member)), workspace }, filter, limits.causesShown);
  const items = groups.map(async ({ cause, count, newest, since }) => {
    const parts = causeOfKey(cause);
    const serviceName = parts.service ? await nameOfService(workspace, parts.service) : undefined;
    return {
      cause,
      count,
      ...parts,
      serviceName,
      stepName: await nameOfStep(newest, parts),
      message: await messageOf(newest),
      since: since.toISOString(),
    };
  });
  return { items: await Promise.all(items) };
}

async function nameOfService(workspace: string, key: string): Promise<Phrase | undefined> {
  const integration = await findIntegration(workspace, key);
  if (!integration) return findService(key)?.name;
  const { name } = integration.definition;
  return name === undefined ? undefined : verbatim(name);
}

/** Undefined if the step is that of a child, which the member may not see. */
async function nameOfStep(id: string, { workflow, step }: Cause): Promise<string | undefined> {
  const run = step ? await findRun(id) : undefined;
  const plan = run && run.workflow === workflow ? await loadPlanIfReadable(run.plan) : undefined;
  return plan?.workflow.steps.find((each) => each.id === step)?.name;
}

const noMessage = phrase('', '');

/** Empty if the run has just gone on. */
async function messageOf(id: string): Promise<Phrase> {
  const run = await findRun(id);
  if (!run || run.error) return run?.error?.message ?? noMessage;
  const candidates = run.waiting ? [run] : await findDescendants(id, ['interrupted'], 20);
  const waiting = candidates.find((each) => each.waiting && each.cause === run.cause)?.waiting;
  const wait = waiting && (await findWait(waiting.id));
  const request = wait && (await loadValue(wait.request));
  return request?.type === 'interruption' ? request.message : noMessage;
}
