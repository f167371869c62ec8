import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import type { Instance } from '../../test/support/instance.ts';

/** An execution closes a little after its run has ended. */
const patienceMs = 15_000;

/** What an operator would see in the instance's Temporal. */
export class TemporalView {
  constructor(private readonly instance: Instance) {}

  hasScheduleOf(workflow: string): Promise<boolean> {
    return this.ask(async (client) => {
      for await (const { scheduleId } of client.schedule.list())
        if (scheduleId.includes(`-${workflow}-`)) return true;
      return false;
    });
  }

  /** Waits until no execution from before the kill runs and none is failing. Describes those that remain. */
  awaitNoLeftovers(killedAt: number): Promise<string[]> {
    return this.ask(async (client) => {
      const giveUpAt = Date.now() + patienceMs;
      let open = await openLeftovers(client, killedAt);
      while (open.length > 0 && Date.now() < giveUpAt) {
        await sleep(1000);
        open = await openLeftovers(client, killedAt);
      }
      return [...open, ...(await failedSince(client, killedAt))];
    });
  }

  private async ask<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const address = `127.0.0.1:${this.instance.servers.temporal.port}`;
    const connection = await Connection.connect({ address });
    return work(new Client({ connection })).finally(() => connection.close());
  }
}

async function openLeftovers(client: Client, killedAt: number): Promise<string[]> {
  const found: string[] = [];
  for await (const { workflowId, runId } of client.workflow.list({ query: 'ExecutionStatus = "Running"' })) {
    const { type, status, startTime, raw } = await client.workflow.getHandle(workflowId, runId).describe();
    // The list lags behind the executions.
    if (status.name !== 'RUNNING') continue;
    const name = `The execution ${workflowId} (${type})`;
    const tasks = [raw.pendingWorkflowTask, ...(raw.pendingActivities ?? [])];
    if (tasks.some((task) => (task?.attempt ?? 1) > 1)) found.push(`${name} keeps failing.`);
    else if (startTime.getTime() < killedAt) found.push(`${name} of the earlier release still runs.`);
  }
  return found;
}

async function failedSince(client: Client, time: number): Promise<string[]> {
  const query = `ExecutionStatus = "Failed" AND CloseTime > "${new Date(time).toISOString()}"`;
  const found: string[] = [];
  for await (const { workflowId, type } of client.workflow.list({ query }))
    found.push(`The execution ${workflowId} (${type}) failed after the upgrade.`);
  return found;
}
