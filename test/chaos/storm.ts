import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, FaultPlan } from './fault-plan.ts';
import type { Job } from './jobs.ts';
import type { Ledger } from './ledger.ts';
import type { Saboteur } from './saboteur.ts';

interface Storm {
  jobs: Job[];
  plan: FaultPlan;
  saboteur: Saboteur;
  ledger: Ledger;
  submit(job: Job): Promise<void>;
  countOpenWork(): Promise<number>;
  report(line: string): void;
}

/** Longer than any lead, so that starts are still coming in when the fault strikes. */
const batchSpreadMs = 2000;
const aimingMs = { alone: 15_000, duringAnotherFault: 1000 };
/** Twice the time after which the relay looks at a run that stands still. */
const stuckAfterMs = 120_000;
const lookEveryMs = 500;

/** Sends the jobs in under faults, and goes on striking until the last run has ended or the rest are stuck. */
export async function runStorm(storm: Storm): Promise<void> {
  const { jobs, plan, saboteur, submit } = storm;
  const unsent = new Set(jobs);
  const boundary = (index: number) => Math.ceil((index * jobs.length) / plan.withJobs.length);
  for (const [index, fault] of plan.withJobs.entries()) {
    await saboteur.healed(fault.overlaps ? fault.target : undefined);
    const batch = jobs.slice(boundary(index), boundary(index + 1));
    for (const [place, job] of batch.entries())
      void sleep((place * batchSpreadMs) / batch.length)
        .then(() => submit(job))
        .then(() => unsent.delete(job));
    await sleep(fault.leadMs);
    // The worst moment is that between a write and its reply. During another fault it may never come.
    const giveUpAt = Date.now() + (fault.overlaps ? aimingMs.duringAnotherFault : aimingMs.alone);
    while (storm.ledger.inFlight === 0 && Date.now() < giveUpAt) await sleep(5);
    strike(storm, fault, `jobs sent: ${boundary(index + 1)}/${jobs.length}`);
  }
  await strikeUntilTheEnd(storm, async () => unsent.size + (await storm.countOpenWork()));
}

/** These faults are not aimed, as one for each of its writes would keep a run open for minutes. */
async function strikeUntilTheEnd(storm: Storm, countOpen: () => Promise<number>): Promise<void> {
  let fewest = Infinity;
  for (let movedAt = Date.now(); Date.now() - movedAt < stuckAfterMs;) {
    await storm.saboteur.healed();
    const fault = storm.plan.afterwards.next().value;
    const strikeAt = Date.now() + fault.leadMs;
    let open = await countOpen();
    while (open > 0 && Date.now() < strikeAt) {
      await sleep(lookEveryMs);
      open = await countOpen();
    }
    if (open === 0) return;
    if (open < fewest) [fewest, movedAt] = [open, Date.now()];
    strike(storm, fault, `still open: ${open}`);
  }
  await storm.saboteur.healed();
}

function strike({ saboteur, ledger, report }: Storm, fault: Fault, progress: string): void {
  saboteur.strike(fault, ledger.inFlight);
  const what = `fault ${saboteur.strikes.length}: ${fault.kind} of ${fault.target}`;
  report(`${what}, writes in flight: ${ledger.inFlight}, ${progress}`);
}
