import { setTimeout as sleep } from 'node:timers/promises';
import {
  WorkflowExecutionAlreadyStartedError,
  type Client,
  type WorkflowExecutionInfo,
} from '@temporalio/client';
import { skeletonOf } from '../../compiler/skeleton.ts';
import { placeOf, summaryOf, workflowTypeOf } from '../../engine/execution.ts';
import type * as engine from '../../engine/ports.ts';
import { skeletonOfUndo } from '../../engine/undo/plan.ts';
import type { RunArguments } from '../../schemas/runs/execution.ts';
import type { AnyWait, SignalName } from '../../schemas/runs/signals.ts';
import type { WaitRequest } from '../../schemas/runs/waits.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { EagerStarts } from '../eager-starts.ts';
import { bounded, ifPresent } from '../temporal-calls.ts';
import type { SearchAttributes } from './search-attributes.ts';

interface Execution extends engine.Execution {
  /** What Temporal calls its "Run ID". */
  id: string;
}

/** The first list that a process asks for reaches as far back as Temporal keeps executions. */
const listTimeoutMs = 60_000;

const signalNames: Record<WaitRequest['type'], SignalName> = {
  approval: 'approval',
  question: 'answer',
  interruption: 'resume',
};

const anyWait = { id: '*' satisfies AnyWait, type: 'interruption' } as const;

function executionOf({ workflowId, runId, memo, status }: Omit<WorkflowExecutionInfo, 'raw'>): Execution {
  const state = status.name === 'RUNNING' ? 'open' : status.name === 'TERMINATED' ? 'terminated' : 'closed';
  return { run: workflowId, attempt: Number(memo?.attempt), id: runId, state };
}

/** Starts, wakes, cancels and describes the executions of runs in Temporal. Every call is safe to repeat. */
export class Executions implements engine.Executions {
  constructor(
    private readonly client: Client,
    private readonly taskQueue: string,
    private readonly eager: EagerStarts,
    private readonly attributes: SearchAttributes,
  ) {}

  /**
   * Executes the run from where its record stands.
   * @param inTurn It is part of a backlog, and must not pass other workspaces by an eager start.
   */
  async start(run: RunRecord, { inTurn = false, triesLeft = 3 } = {}): Promise<void> {
    const plan = await loadPlan(run.plan);
    const skeleton = run.undoes ? skeletonOfUndo : skeletonOf(plan);
    const input: RunArguments = { attempt: run.attempt, skeleton, place: placeOf(run) };
    try {
      await this.attributes.offer(run, (typedSearchAttributes) =>
        this.eager.offer((isEager) =>
          bounded(this.client, () =>
            this.client.workflow.start(workflowTypeOf(run, plan), {
              workflowId: run._id,
              taskQueue: this.taskQueue,
              args: [input],
              memo: { attempt: run.attempt },
              staticSummary: summaryOf(run, plan),
              // Where work backs up, Temporal serves the workspaces in turn. Children and activities inherit it.
              priority: { fairnessKey: run.workspace },
              requestEagerStart: isEager && !inTurn,
              typedSearchAttributes,
            }),
          ),
        ),
      );
    } catch (error) {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
      if (run.attempt === 1 || triesLeft === 0) return;
      // A quick retry can meet the attempt before it, which is about to close.
      await sleep(300);
      await this.start(run, { inTurn, triesLeft: triesLeft - 1 });
    }
  }

  /** Makes the run read MongoDB again, because of a decision on one wait or, without one, whatever it waits for. */
  async wake(run: string, wait: { id: string; type: WaitRequest['type'] } = anyWait): Promise<void> {
    await this.ask(() => this.client.workflow.getHandle(run).signal(signalNames[wait.type], { id: wait.id }));
  }

  async cancel(run: string): Promise<void> {
    await this.ask(() => this.client.workflow.getHandle(run).cancel());
  }

  describe(run: string): Promise<Execution | undefined> {
    return this.ask(async () => {
      const described = await this.client.workflow.getHandle(run).describe();
      return {
        ...executionOf(described),
        failedTasks: (described.raw.pendingWorkflowTask?.attempt ?? 1) - 1,
      };
    });
  }

  async terminate(run: string): Promise<void> {
    await this.ask(() =>
      this.client.workflow.getHandle(run).terminate('Stuck, and started anew by the relay.'),
    );
  }

  terminatedSince(time: Date): Promise<Execution[]> {
    const query = `TaskQueue = "${this.taskQueue}" AND ExecutionStatus = "Terminated" AND CloseTime > "${time.toISOString()}"`;
    return this.client.withDeadline(Date.now() + listTimeoutMs, async () => {
      const found = [];
      for await (const execution of this.client.workflow.list({ query })) found.push(executionOf(execution));
      return found;
    });
  }

  private ask<T>(call: () => Promise<T>): Promise<T | undefined> {
    return ifPresent(bounded(this.client, call));
  }
}
