import pLimit, { type LimitFunction } from 'p-limit';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { ApiServices } from '../services.ts';
import { inBackground } from './follow-up.ts';

const startsAtOnce = 16;
const lines = new Map<string, LimitFunction>();

/**
 * Hands a new run to Temporal. Each workspace has a line of its own, so one's burst delays no other's start.
 * A run that stands in it until its first check is left to the reconciler, which goes at Temporal's pace.
 */
export function launch({ executions, log }: Pick<ApiServices, 'executions' | 'log'>, run: RunRecord): void {
  const line = lines.get(run.workspace) ?? pLimit(startsAtOnce);
  lines.set(run.workspace, line);
  const isLate = () => Number(run.checkAt) <= Date.now();
  const started = line(async () => {
    try {
      if (!isLate()) await executions.start(run, { inTurn: line.pendingCount > 0 });
    } finally {
      if (line.activeCount + line.pendingCount === 1) lines.delete(run.workspace);
    }
  });
  inBackground(log, run._id, started);
}
