import { defaultPayloadConverter, type Client, type WorkflowHandle } from '@temporalio/client';
import pLimit from 'p-limit';
import { takeSignal } from '../domain/runs/signals.ts';
import type { CommonServices } from '../domain/services.ts';
import { ifPresent } from '../domain/temporal-calls.ts';
import { failTerminatedRun } from '../engine/relay.ts';
import { closeRun } from '../engine/stopping.ts';
import { publicIdOf } from '../engine/waits/addressees.ts';
import { hasEnded } from '../schemas/runs/run.ts';
import type { UncheckedSignal } from '../schemas/runs/signals.ts';
import { findRunsToMove, noteAllMoved, noteRunMoved } from '../store/format-3/outdated-executions.ts';
import { storedRuns } from '../store/runs/run-store.ts';
import { findRun, setCheckTime, type RunRecord } from '../store/runs/runs.ts';

type Services = Pick<CommonServices, 'executions' | 'log'>;
type HistoryEvent = NonNullable<Awaited<ReturnType<WorkflowHandle['fetchHistory']>>['events']>[number];

const runsAtOnce = 20;
const upgradeReason = 'Stellwerk was upgraded. If the run is open, it goes on in a new execution.';

/**
 * Moves the runs that a migration has marked onto new executions, which start from their records.
 *
 * This has to end before the process takes work from Temporal, so that no old history meets the new workflow code.
 * It may be cut off anywhere, and several processes may do it at once. When the process is stopping, it returns
 * early, and the next start goes on with the rest.
 */
export async function moveOpenRuns(
  services: Services,
  client: Client,
  taskQueue: string,
  stopping: AbortSignal,
): Promise<void> {
  const ids = await findRunsToMove();
  if (!ids) return;
  services.log.info({ runs: ids.length }, 'Open runs are moved onto new executions.');
  await pLimit(runsAtOnce).map(ids, async (id) => {
    if (stopping.aborted) return;
    await moveRun(services, client, id);
    await noteRunMoved(id);
  });
  if (stopping.aborted) return;
  await terminateLeftovers(client, taskQueue);
  await noteAllMoved();
}

async function moveRun(services: Services, client: Client, id: string): Promise<void> {
  const run = await findRun(id);
  if (!run) return;
  const latest = await ifPresent(client.workflow.getHandle(id).describe());
  if (latest) {
    const attempt = Number(latest.memo?.attempt);
    if (attempt === run.attempt) return;
    const outdated = client.workflow.getHandle(id, latest.runId);
    // Its history is read only afterwards, when Temporal accepts no more signals for it.
    await ifPresent(outdated.terminate(upgradeReason));
    // The migration has added one attempt. What was sent to an even earlier one was dealt with before a retry.
    if (attempt === run.attempt - 1)
      await takeOver(services, run, (await outdated.fetchHistory()).events ?? []);
  }
  await startIfOpen(services, id);
}

/** Acts on what Temporal accepted for the old execution while no worker ran. */
async function takeOver(services: Services, run: RunRecord, events: HistoryEvent[]): Promise<void> {
  if (events.some((event) => event.workflowExecutionCancelRequestedEventAttributes))
    return closeRun(storedRuns, { run: run._id, attempt: run.attempt });
  const termination = events.at(-1)?.workflowExecutionTerminatedEventAttributes;
  if (termination && termination.reason !== upgradeReason) return failTerminatedRun(storedRuns, run);
  // A signal for any other wait came too late, or has had its effect.
  for (const signal of events.flatMap(decisionIn)) {
    if (run.waiting && signal.payload.id === publicIdOf(run.waiting))
      await takeSignal(services, run._id, signal);
  }
}

/** The event's signal, if it is one that asks to decide a wait. A bare id only wakes the run. */
function decisionIn({ workflowExecutionSignaledEventAttributes: signal }: HistoryEvent): UncheckedSignal[] {
  const name = signal?.signalName;
  const payload = signal?.input?.payloads?.[0];
  if (!payload || (name !== 'approval' && name !== 'answer')) return [];
  try {
    const { id, ...rest } = defaultPayloadConverter.fromPayload<Record<string, unknown>>(payload);
    if (typeof id !== 'string' || Object.keys(rest).length === 0) return [];
    return [{ name, payload: { id, token: typeof rest.token === 'string' ? rest.token : undefined } }];
  } catch {
    // Anyone who reaches Temporal can send a payload that is no JSON object.
    return [];
  }
}

async function startIfOpen({ executions, log }: Services, id: string): Promise<void> {
  const run = await findRun(id);
  if (!run || hasEnded(run.status)) return;
  try {
    await executions.start(run, { inTurn: true });
  } catch (error) {
    // One run that cannot start must not keep Stellwerk from starting.
    log.warn({ run: id, cause: String(error) }, 'A run got no new execution. The relay will try again.');
    await setCheckTime(run, new Date());
  }
}

/** Ends the old supervisors, and the executions that had not yet closed when their runs ended. */
async function terminateLeftovers(client: Client, taskQueue: string): Promise<void> {
  const query = `TaskQueue = "${taskQueue}" AND ExecutionStatus = "Running"`;
  for await (const { workflowId, runId, memo } of client.workflow.list({ query })) {
    // A supervisor's id begins with that of its run.
    const id = /^run_[a-z0-9]+/.exec(workflowId)?.[0];
    if (id === undefined) continue;
    const run = await findRun(id);
    if (run && !hasEnded(run.status) && run.attempt === memo?.attempt) continue;
    await ifPresent(client.workflow.getHandle(workflowId, runId).terminate(upgradeReason));
  }
}
