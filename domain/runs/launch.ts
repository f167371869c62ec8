import { pace } from '../../capacity/pace.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { ApiServices } from '../services.ts';
import { inBackground } from './in-background.ts';

/**
 * Hands a new run to Temporal, at the pace of its workspace, so that one's burst delays no other's start.
 * A run that has to wait for that until its first check is left to the relay.
 */
export function launch({ executions, log }: Pick<ApiServices, 'executions' | 'log'>, run: RunRecord): void {
  const started = pace.run(run.workspace, async () => {
    const isLate = Number(run.checkAt) <= Date.now();
    if (!isLate) await executions.start(run, { inTurn: pace.hasBacklog(run.workspace) });
  });
  inBackground(log, run._id, started);
}
