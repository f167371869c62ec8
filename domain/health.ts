import { pingDatabase } from '../store/database.ts';
import type { CommonServices } from './services.ts';

/** The names of the servers that do not answer. */
export async function unreachableServers({ executions }: CommonServices): Promise<string[]> {
  const [mongo, temporal] = await Promise.allSettled([pingDatabase(), executions.ping()]);
  return [
    ...(mongo.status === 'rejected' ? ['MongoDB'] : []),
    ...(temporal.status === 'rejected' ? ['Temporal'] : []),
  ];
}
