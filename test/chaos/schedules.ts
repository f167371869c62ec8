import type { Run } from '../../schemas/runs/run.ts';
import type { Client } from '../support/client.ts';
import type { Findings } from './findings.ts';
import { groupBy } from './group-by.ts';
import type { Effect } from './ledger.ts';
import type { PatientClient } from './patient-client.ts';
import { scheduled } from './workflows.ts';

const minuteMs = 60_000;

const lastFullMinute = () => Math.floor(Date.now() / minuteMs) * minuteMs;
const timeOf = ({ input }: Run) => String(input?.scheduled_at);

/** Whether a schedule's run writes under this business key. */
export const isScheduled = (ref: string) => scheduled.has(ref.split('/')[0]!);

/** The schedules that start a run every minute, from their installation until the last job has come in. */
export class Schedules {
  private readonly firing = new Set(scheduled.keys());
  /** Each schedule must start a run for this time or a later one. */
  private lastDue?: number;

  constructor(private readonly firstDue: number) {}

  static async install(client: Client): Promise<Schedules> {
    for (const [key, definition] of scheduled) await client.deploy(definition, key);
    return new Schedules(lastFullMinute() + minuteMs);
  }

  /** Pauses each schedule that has caught up with the time of the first call. Gives how many still fire. */
  async windDown(api: PatientClient): Promise<number> {
    this.lastDue ??= Math.max(this.firstDue, lastFullMinute());
    for (const workflow of this.firing) {
      if (!this.hasCaughtUp(await api.list<Run>('/runs', { workflow }))) continue;
      const reply = await api.insist('PUT', `/workflows/${workflow}/installation`, { paused: true });
      if (reply.status !== 200) api.unexpected(`The pause of ${workflow}`, reply);
      this.firing.delete(workflow);
    }
    return this.firing.size;
  }

  /** A time without a run is allowed, since one run catches up with all that an outage has held back. */
  judge(allRuns: Run[], allEffects: Effect[], findings: Findings): void {
    const runs = allRuns.filter(({ workflow }) => scheduled.has(workflow));
    const effects = allEffects.filter(({ ref }) => isScheduled(ref));
    const runsByRef = groupBy(runs, (run) => `${run.workflow}/${timeOf(run)}`);
    const effectsByRef = groupBy(effects, ({ ref }) => ref);
    for (const workflow of scheduled.keys()) {
      if (!this.hasCaughtUp(runs.filter((run) => run.workflow === workflow)))
        findings.violate(
          'every kind of job and fault happened',
          `${workflow} started no run for its last time`,
        );
    }
    for (const [ref, copies] of effectsByRef) {
      if (copies.length > 1) findings.violate('no write twice', `${ref} was written ${copies.length} times`);
      if (!runsByRef.has(ref) || copies.some(({ amount }) => amount !== 1))
        findings.violate(
          'no write without approval, or with other values',
          `no run has ${JSON.stringify(copies)}`,
        );
    }
    for (const [ref, [run, ...repeats]] of runsByRef) {
      if (repeats.length > 0)
        findings.violate(
          'one run for each start, delivery, message and time',
          `${ref} has ${repeats.length + 1} runs`,
        );
      const receipt = effectsByRef.get(ref)?.[0]?.receipt;
      if (!receipt) findings.violate('every finished run has all its writes', `${ref} is missing`);
      if (run?.output !== `Receipts: ${receipt}`)
        findings.violate(
          'no run stuck or wrongly ended',
          `${ref} is ${run?.status}, and gave "${run?.output}"`,
        );
    }
  }

  private hasCaughtUp(runs: Run[]): boolean {
    return runs.some((run) => Date.parse(timeOf(run)) >= (this.lastDue ?? this.firstDue));
  }
}
