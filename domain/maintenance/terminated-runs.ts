import { failTerminatedRun } from '../../engine/relay.ts';
import { findOpenRuns } from '../../store/runs/due-runs.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import type { Duty, Sweep } from '../duty.ts';

/** Temporal's list of closed executions lags behind. */
const overlapMs = 60_000;

/** This process has seen that no termination before this time is left to act on. */
let settledUntil = new Date(0);

const runsWithoutExecution: Sweep<RunRecord> = {
  name: 'Closing a terminated run',
  async findDue({ executions }) {
    const lookedUntil = new Date(Date.now() - overlapMs);
    const terminated = await executions.terminatedSince(settledUntil);
    const attempts = new Set(terminated.map(({ run, attempt }) => `${run}/${attempt}`));
    const open = terminated.length > 0 ? await findOpenRuns(terminated.map(({ run }) => run)) : [];
    const due = open.filter((run) => attempts.has(`${run._id}/${run.attempt}`));
    if (due.length === 0) settledUntil = lookedUntil;
    return due;
  },
  idOf: (run) => run._id,
  work: (run) => failTerminatedRun(storedRuns, run),
};

/**
 * Fails a run whose execution an operator has terminated in Temporal. The relay would notice that only at
 * the run's next check, and a run that waits for a person is due none.
 */
export const terminatedRuns: Duty = { everyMs: 5000, sweeps: [runsWithoutExecution] };
