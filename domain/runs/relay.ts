import { pace } from '../../capacity/pace.ts';
import type { RelayPorts } from '../../engine/ports.ts';
import { checkRun } from '../../engine/relay.ts';
import { findDueRuns } from '../../store/runs/due-runs.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import { setCheckTime, type RunRecord } from '../../store/runs/runs.ts';
import type { Duty, Sweep } from '../duty.ts';
import type { WorkerServices } from '../services.ts';

/** A round is short, because a run that becomes due during one waits for the next. */
const runsPerRound = 30;

const dueRuns: Sweep<RunRecord> = {
  name: 'Checking a run',
  findDue: () => findDueRuns(runsPerRound),
  idOf: (run) => run._id,
  work: (run, services) => pace.run(run.workspace, () => checkRun(relayPorts(services), run)),
  putOff: setCheckTime,
  atOnce: 10,
  drains: true,
};

/** Tells Temporal what MongoDB has accepted. engine/relay.ts says what it does for each run that is due. */
export const relay: Duty = { everyMs: 1000, sweeps: [dueRuns] };

export function relayPorts({ executions, log }: WorkerServices): RelayPorts {
  const reportStuck = (run: string) =>
    log.error({ run }, 'An execution is stuck, and is replaced. Its history in Temporal has the cause.');
  return { ...storedRuns, executions, reportStuck };
}
