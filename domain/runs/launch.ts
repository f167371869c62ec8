import pLimit, { type LimitFunction } from 'p-limit';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { ApiServices } from '../services.ts';
import { inBackground } from './in-background.ts';

const startsAtOnce = 16;
const queues = new Map<string, LimitFunction>();

/**
 * Hands a new run to Temporal. Each workspace has a queue of its own, so one's burst delays no other's start.
 * A run that waits in it until its first check is left to the relay, which goes at Temporal's pace.
 */
export function launch({ executions, log }: Pick<ApiServices, 'executions' | 'log'>, run: RunRecord): void {
  const queue = queues.get(run.workspace) ?? pLimit(startsAtOnce);
  queues.set(run.workspace, queue);
  const isLate = () => Number(run.checkAt) <= Date.now();
  const started = queue(async () => {
    try {
      if (!isLate()) await executions.start(run, { inTurn: queue.pendingCount > 0 });
    } finally {
      if (queue.activeCount + queue.pendingCount === 1) queues.delete(run.workspace);
    }
  });
  inBackground(log, run._id, started);
}
