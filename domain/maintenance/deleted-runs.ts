import { relayEnd } from '../../engine/relay.ts';
import { stopRun } from '../../engine/stopping.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { findDueDeletedRuns } from '../../store/runs/due-runs.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { setCheckTime, type RunRecord } from '../../store/runs/runs.ts';
import type { Duty, Sweep } from '../duty.ts';
import { eraseRun } from '../runs/deletion.ts';
import { relayPorts } from '../runs/relay.ts';

const runsPerRound = 200;

const markedRuns: Sweep<RunRecord> = {
  name: 'Removing a run',
  findDue: () => findDueDeletedRuns(runsPerRound),
  idOf: (run) => run._id,
  async work(run, services) {
    // A run can start while its workspace is being deleted. It is due again once it has been stopped.
    if (!hasEnded(run.status)) return stopRun(storedRuns, run);
    await relayEnd(relayPorts(services), run);
    return eraseRun(run);
  },
  putOff: setCheckTime,
  atOnce: 10,
  drains: true,
};

/** Removes the runs that are marked as deleted: those of a deleted workspace, and those whose removal was cut off. */
export const deletedRuns: Duty = { everyMs: 2000, sweeps: [markedRuns] };
