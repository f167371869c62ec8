import { LRUCache } from 'lru-cache';
import { isPlainStep } from '../../compiler/skeleton.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { StepKey } from '../../schemas/runs/execution.ts';
import { observers } from '../../store/observers.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

/** Kept briefly, since another process may change the run meanwhile. */
const records = new LRUCache<string, RunRecord>({ max: 1000, ttl: 500 });
observers.push({ runChanged: ({ after }) => records.delete(after._id) });

/** Spares the step that the run has just entered its reads, if it comes to this process at once. */
export function handOver(run: RunRecord, plan: Plan): void {
  if (isPlainStep(plan, run.current.step)) records.set(run._id, run);
}

export function takeOver({ run: id, attempt, position }: StepKey): RunRecord | undefined {
  const run = records.get(id);
  records.delete(id);
  return run?.attempt === attempt && run.position === position ? run : undefined;
}
