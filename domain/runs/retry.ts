import { changeRun } from '../../store/runs/run-changes.ts';
import type { RunChange, RunRecord } from '../../store/runs/runs.ts';
import { checkSoon } from './follow-up.ts';

/** Queues a failed run as a new attempt at its step. Null if it changed since it was read. */
export function requeue(run: RunRecord, also?: RunChange): Promise<RunRecord | null> {
  return changeRun(run, {
    status: 'queued',
    attempt: run.attempt + 1,
    current: { ...run.current, tries: run.current.tries + 1 },
    error: null,
    endedAt: null,
    setbacks: null,
    checkAt: checkSoon(),
    ...also,
  });
}
