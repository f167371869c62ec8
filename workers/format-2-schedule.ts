import { ScheduleNotFoundError, WorkflowNotFoundError, type Client } from '@temporalio/client';

/**
 * The release with format 2 kept a schedule in Temporal that starts a workflow which this program does not have.
 * The schedule is paused first, so that it starts no successor, and deleted last, so that a crash leads here again.
 */
export async function removeScheduleOfFormat2(client: Client, taskQueue: string): Promise<void> {
  const schedule = client.schedule.getHandle(`${taskQueue}-reconciler`);
  try {
    await schedule.pause();
    for (const { workflow } of (await schedule.describe()).info.runningActions) {
      await client.workflow
        .getHandle(workflow.workflowId)
        .terminate('Stellwerk was upgraded. The relay and the maintenance workflows do this work.')
        .catch((error: unknown) => {
          if (!(error instanceof WorkflowNotFoundError)) throw error;
        });
    }
    await schedule.delete();
  } catch (error) {
    if (!(error instanceof ScheduleNotFoundError)) throw error;
  }
}
