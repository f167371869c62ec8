import type { WaitRecord } from '../../engine/records.ts';
import { visibleIdOf } from '../../engine/run-state.ts';
import { isOpenWait } from '../../engine/status.ts';
import { planAtWork } from '../../engine/undo/plan.ts';
import { markIfUnverified } from '../../schemas/accounts/unverified.ts';
import { checkShape, type Checked } from '../../schemas/check.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { canonicalJson, own, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import type { DecisionRequest } from '../../schemas/runs/requests.ts';
import type { ApprovalRequest, Outcome, Settled } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { runStore } from '../../store/runs/run-store.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWait } from '../../store/runs/waits.ts';
import { findServiceTool } from '../../tools/catalog.ts';
import { compute } from '../computation/compute.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { handleOf, mayDecide, maySeeRun } from '../workspaces/access.ts';
import { inBackground } from './in-background.ts';
import { settleAs } from './settling.ts';

/** `waiter` is the run that has to be woken. For a wait in a branch, it is not the run that users see. */
export type Decided = Settled & { waiter: string };

export function decideApproval(member: Member, id: string, request: DecisionRequest): Promise<Decided> {
  const common = { by: handleOf(member), comment: request.comment?.trim() ?? '' };
  return decide(member, 'approval', id, async (run, wait) => {
    if (request.decision === 'reject') return { status: 'rejected', ...common };
    const proposed = (await loadValue(wait.request)) as ApprovalRequest;
    return { status: 'approved', ...common, edits: await checkedEdits(run, proposed, request.input ?? {}) };
  });
}

/** Signals a decision that came through the API. */
export function deliver(
  { executions, log }: ApiServices,
  type: 'approval' | 'question',
  { waiter, ...settled }: Decided,
): Settled {
  inBackground(log, settled.run, executions.wake(waiter, { id: settled.id, type }));
  return settled;
}

/** A wait that is the member's to decide, open or not. */
export async function waitFor(member: Member, id: string, type?: WaitRecord['type']) {
  const wait = await findWait(id);
  const run = wait && (type ?? wait.type) === wait.type ? await findRun(wait.run) : null;
  if (!wait || !run || !(mayDecide(member, wait) || maySeeRun(member, run)))
    throw notFound(`${type ?? 'request'} "${id}"`);
  if (!mayDecide(member, wait))
    throw new Refusal('forbidden', `This ${wait.type} waits for someone else.`).coded('not_yours_to_decide');
  return { run, wait };
}

/** Ends a wait that the member may decide. `outcomeFor` is asked anew if the run changes meanwhile. */
export async function decide(
  member: Member,
  type: 'approval' | 'question',
  id: string,
  outcomeFor: (run: RunRecord, wait: WaitRecord) => Promise<Outcome>,
): Promise<Decided> {
  for (;;) {
    const { run, wait } = await waitFor(member, id, type);
    if (!isOpenWait(run.waiting, id, new Date())) {
      throw new Refusal('conflict', `This ${type} is no longer open: ${await whyClosed(run, id)}.`).coded(
        'no_longer_open',
      );
    }
    const outcome = await outcomeFor(run, wait);
    if (await settleAs(member, run, run.waiting, outcome, wait))
      return { id, run: visibleIdOf(run), status: outcome.status, waiter: run._id };
  }
}

/** A decision lies with the run until the run has taken it. */
export async function storedOutcomeOf(run: RunRecord, id: string): Promise<WaitRecord['outcome']> {
  return run.decided?.id === id ? run.decided.outcome : (await findWait(id))?.outcome;
}

async function whyClosed(run: RunRecord, id: string): Promise<string> {
  const stored = await storedOutcomeOf(run, id);
  if (!stored) return run.waiting?.id === id ? 'it has expired' : `the run is ${run.status}`;
  const outcome = await loadValue(stored);
  return outcome.status === 'expired'
    ? 'it has expired'
    : `it was ${outcome.status} by ${markIfUnverified(String(outcome.by), outcome.unverified)}`;
}

function differing(values: JsonObject, from: JsonObject): JsonObject {
  const differs = ([name, value]: [string, unknown]) =>
    own(from, name) === undefined || canonicalJson(value) !== canonicalJson(own(from, name));
  return Object.fromEntries(Object.entries(values).filter(differs));
}

/** The values that really change. Sending a value back as it was shown is no edit. */
async function checkedEdits(
  run: RunRecord,
  proposed: ApprovalRequest,
  given: JsonObject,
): Promise<JsonObject> {
  const changes = differing(given, proposed.input);
  if (Object.keys(changes).length === 0) return {};
  checkDecisionSize(changes, 'input');
  const tool = own((await planAtWork(runStore, run)).tools, proposed.tool);
  // Without a tool it is a supervisor's call of a workflow, which is allowed as proposed or not at all.
  const fixed = Object.keys(changes).filter((name) => !tool || proposed.fixed.includes(name));
  const checked = await checkAsTheToolWill(run, tool, { ...proposed.input, ...changes });
  if (checked.ok && fixed.length === 0) return differing(checked.value, proposed.input);
  throw invalid([
    ...fixed.map((name) => ({
      path: `input.${name}`,
      message: 'is fixed by the workflow and cannot be changed',
    })),
    ...(checked.ok ? [] : checked.problems).map(({ path, message }) => ({
      path: `input.${path}`.replace(/\.$/, ''),
      message,
    })),
  ]).coded('edit_refused');
}

/** A service's tool has rules that its JSON Schema lacks. A slip against them would fail the approved run. */
async function checkAsTheToolWill(
  { workspace }: RunRecord,
  tool: ToolContract | undefined,
  input: JsonObject,
): Promise<Checked<JsonObject>> {
  const checked = await compute(workspace, 'checkToolInput', tool?.input ?? {}, input);
  const shape = tool && findServiceTool(tool)?.input;
  if (!checked.ok || !shape) return checked;
  const parsed = checkShape(shape, checked.value);
  return parsed.ok ? checked : parsed;
}

export function checkDecisionSize(value: unknown, path: string): void {
  if (Buffer.byteLength(stringifyJson(value)) <= limits.decisionBytes) return;
  throw invalid([{ path, message: `is larger than the limit of ${describeBytes(limits.decisionBytes)}` }]);
}
