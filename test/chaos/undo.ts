import type { Run } from '../../schemas/runs/run.ts';
import type { Findings } from './findings.ts';
import type { Job } from './jobs.ts';
import type { Effect, Recovery } from './ledger.ts';

// A job of the shape `undo` makes two writes, adds a row that has no undo, and fails. It is then undone by itself.

/** It names the receipt of its write, so the service sees whether the run had the true one. */
export const undoWith = (recovery: Recovery) => ({
  tool: `ledger.add_${recovery}`,
  input: { ref: '{{ input.ref }}-undone', amount: '{{ input.amount }}', takesBack: '{{ result.receipt }}' },
});

/** What the service must have seen, in this order. */
export const undoSlots = ['first', 'second', 'row', 'second-undone', 'first-undone'];

export function judgeUndo(job: Job, run: Run | undefined, written: Effect[], findings: Findings): void {
  const wrong = (detail: string) =>
    findings.violate('every undo once, after its write, newest first', detail);
  const ofLedger = written.filter(({ ref }) => !ref.endsWith('/row')) as (Effect & { takesBack?: string })[];
  const order = ofLedger.map(({ ref }) => ref.slice(job.name.length + 1));
  if (String(order) !== String(undoSlots.filter((slot) => slot !== 'row')))
    wrong(`${job.name} wrote ${order.join(', ')}`);
  for (const { ref, takesBack } of ofLedger.filter((effect) => effect.ref.endsWith('-undone'))) {
    const write = ofLedger.find((effect) => `${effect.ref}-undone` === ref);
    if (write?.receipt !== takesBack) wrong(`${ref} takes back ${takesBack} instead of ${write?.receipt}`);
  }
  const { status, left = [] } = run?.undo ?? {};
  if (status !== 'completed' || String(left.map(({ step }) => step)) !== 'row')
    wrong(`${job.name} shows the undo ${JSON.stringify(run?.undo)}`);
}
