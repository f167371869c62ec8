import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Instance } from './instance.ts';

/** Kills the embedded Temporal and deletes its file. Stellwerk goes on running, and starts an empty one. */
export function loseTemporalData(instance: Instance): void {
  rmSync(join(instance.environment.STELLWERK_DATA, 'temporal', 'temporal.db'));
  process.kill(instance.servers.temporal.pid, 'SIGKILL');
}
