import { WorkflowNotFoundError, type Client } from '@temporalio/client';

const callTimeoutMs = 5000;
const pingTimeoutMs = 2000;

/** Gives up on a Temporal that does not answer. The relay or another duty makes the call again. */
export function bounded<T>(client: Client, call: () => Promise<T>): Promise<T> {
  return client.withDeadline(Date.now() + callTimeoutMs, call);
}

export function ping(client: Client): Promise<unknown> {
  return client.withDeadline(Date.now() + pingTimeoutMs, () => client.workflowService.getSystemInfo({}));
}

/** Undefined if Temporal has no such execution. It also says so of a change to one that has closed. */
export async function ifPresent<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}
