import { pingDatabase } from '../store/database.ts';
import type { CommonServices } from './services.ts';

/** The names of the servers that do not answer. */
export async function unreachableServers({ pingTemporal }: CommonServices): Promise<string[]> {
  const [mongo, temporal] = await Promise.allSettled([pingDatabase(), pingTemporal()]);
  return [
    ...(mongo.status === 'rejected' ? ['MongoDB'] : []),
    ...(temporal.status === 'rejected' ? ['Temporal'] : []),
  ];
}
