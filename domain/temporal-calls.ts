import type { Client } from '@temporalio/client';

const callTimeoutMs = 5000;

/** Gives up on a Temporal that does not answer. The reconciler makes the call again. */
export function bounded<T>(client: Client, call: () => Promise<T>): Promise<T> {
  return client.withDeadline(Date.now() + callTimeoutMs, call);
}
