import type { Client, WorkflowStartOptions } from '@temporalio/client';
import type { Recipient } from '../schemas/notices/notices.ts';
import type { EagerStarts } from './eager-starts.ts';
import { bounded } from './temporal-calls.ts';

/**
 * Starts the Temporal workflows that are not runs. A start does nothing while an execution for the same
 * subject is open, so every call is safe to repeat, from any process.
 */
export class Background {
  constructor(
    private readonly client: Client,
    private readonly taskQueue: string,
    private readonly eager: EagerStarts,
  ) {}

  /** Only for a process with a worker, which takes the execution at once, ahead of any backlog of runs. */
  startDuty(workflowType: string): Promise<void> {
    return this.eager.offer((requestEagerStart) =>
      this.start(workflowType, {
        workflowId: `${this.taskQueue}-${workflowType}`,
        requestEagerStart,
        // If that worker is full, the duty takes turns with the workspaces.
        priority: { fairnessKey: workflowType },
        // An execution that is stuck must not keep the next one from starting.
        workflowExecutionTimeout: '10 minutes',
      }),
    );
  }

  /** One execution per recipient, so that their notices go out in order and together. */
  deliverNotices(recipient: Recipient): Promise<void> {
    const workflowId = `${this.taskQueue}-notices-${recipient.owner}-${recipient.channel}`;
    return this.start('notices', { workflowId, args: [recipient] });
  }

  /** One execution per conversation, so that nothing of it is sent by two at once. */
  deliverToTeams(conversation: string): Promise<void> {
    const workflowId = `${this.taskQueue}-msteams-${conversation}`;
    return this.start('msTeams', { workflowId, args: [conversation] });
  }

  /** One execution per workspace, so that no section is paid for twice. */
  embedDocuments(workspace: string): Promise<void> {
    const workflowId = `${this.taskQueue}-embedding-${workspace}`;
    return this.start('embedding', { workflowId, args: [{ workspace }] });
  }

  rehearse(rehearsal: string): Promise<void> {
    return this.start('rehearsal', { workflowId: rehearsal, args: [{ rehearsal }] });
  }

  private async start(type: string, options: Omit<WorkflowStartOptions, 'taskQueue'>): Promise<void> {
    await bounded(this.client, () =>
      this.client.workflow.start(type, {
        ...options,
        taskQueue: this.taskQueue,
        workflowIdConflictPolicy: 'USE_EXISTING',
      }),
    );
  }
}
