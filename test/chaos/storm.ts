import { setTimeout as sleep } from 'node:timers/promises';
import { openStatuses } from '../../schemas/runs/run.ts';
import type { Fault, Saboteur } from './faults.ts';
import type { Job } from './jobs.ts';
import type { Ledger } from './ledger.ts';
import type { PatientClient } from './patient-client.ts';

interface Storm {
  jobs: Job[];
  faults: Fault[];
  saboteur: Saboteur;
  ledger: Ledger;
  submit(job: Job): Promise<void>;
  report(line: string): void;
}

/** Longer than any lead, so that starts are still coming in when the fault strikes. */
const batchSpreadMs = 2000;
const aimingMs = 15_000;
/** Twice the time after which the reconciler looks at a run that stands still. */
const stuckAfterMs = 120_000;

/** Sends the jobs in as many batches as there are faults, and strikes while each batch is at work. */
export async function runStorm({ jobs, faults, saboteur, ledger, submit, report }: Storm): Promise<void> {
  const submissions: Promise<void>[] = [];
  const boundary = (index: number) => Math.ceil((index * jobs.length) / faults.length);
  for (const [index, fault] of faults.entries()) {
    await saboteur.healed(fault.overlaps ? fault.target : undefined);
    const batch = jobs.slice(boundary(index), boundary(index + 1));
    submissions.push(
      ...batch.map((job, place) => sleep((place * batchSpreadMs) / batch.length).then(() => submit(job))),
    );
    await sleep(fault.leadMs);
    // The worst moment is that between a write and its reply. During another fault it may never come.
    const giveUpAt = Date.now() + (fault.overlaps ? 0 : aimingMs);
    while (ledger.inFlight === 0 && Date.now() < giveUpAt) await sleep(5);
    saboteur.strike(fault, ledger.inFlight);
    report(
      `fault ${index + 1}/${faults.length}: ${fault.kind} of ${fault.target}, writes in flight: ${ledger.inFlight}`,
    );
  }
  await saboteur.healed();
  await Promise.all(submissions);
}

async function countOpenRuns(api: PatientClient): Promise<number> {
  return (await Promise.all(openStatuses.map((status) => api.list('/runs', { status })))).flat().length;
}

/** Waits until no run is open, or until none has ended for so long that the rest are stuck. */
export async function awaitCalm(api: PatientClient, report: Storm['report']): Promise<void> {
  let fewest = Infinity;
  let movedAt = Date.now();
  // Twice in a row, as a run can slip between two lists while its status changes.
  for (let emptyLooks = 0; emptyLooks < 2 && Date.now() - movedAt < stuckAfterMs; await sleep(1000)) {
    const open = await countOpenRuns(api);
    emptyLooks = open === 0 ? emptyLooks + 1 : 0;
    if (open >= fewest) continue;
    [fewest, movedAt] = [open, Date.now()];
    report(`open runs: ${open}`);
  }
}
