import { workflowInfo } from '@temporalio/workflow';
import type { RunArguments } from '../schemas/runs/execution.ts';
import { duty } from './maintenance/duty.ts';
import { run } from './run.ts';

export { duty as relay } from './maintenance/duty.ts';
export { embedding } from './maintenance/embedding.ts';
export { msTeams } from './maintenance/msteams.ts';
export { notices } from './maintenance/notices.ts';
export { pollTick } from './poll-tick.ts';
export { rehearsal } from './rehearsal.ts';
export { scheduleTick } from './schedule-tick.ts';
export { supervisor } from './supervisor.ts';

/** Temporal gives this every type that has no export: a duty's `maintenance:<duty>`, and a run's `<key>@<version>`. */
export default function runOrDuty(args: RunArguments): Promise<unknown> {
  return workflowInfo().workflowType.startsWith('maintenance:') ? duty() : run(args);
}
