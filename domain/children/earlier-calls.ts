import type { RunRecord } from '../../store/runs/runs.ts';
import { findChildrenOf, idsOfDescendants } from '../../store/runs/tree.ts';
import { readWritesOf } from '../../store/runs/writes.ts';
import { hasWritten } from '../calls/repeats.ts';
import type { ActiveStep } from '../runs/active-step.ts';

/** A child that this visit of a step has started. */
export interface EarlierCall {
  child: RunRecord;
  /** The tools with which it, or a run below it, has written or may have. */
  toolsWritten(): Promise<string[]>;
}

async function toolsWrittenBy({ _id }: RunRecord): Promise<string[]> {
  const tools = new Set<string>();
  for await (const write of readWritesOf([_id, ...(await idsOfDescendants(_id))]))
    if (!tools.has(write.tool) && (await hasWritten(write))) tools.add(write.tool);
  return [...tools];
}

export async function earlierCallsOf(step: ActiveStep): Promise<EarlierCall[]> {
  if (step.standIn) return step.standIn.earlierCalls();
  return (await findChildrenOf(step.key)).map((child) => ({
    child,
    toolsWritten: () => toolsWrittenBy(child),
  }));
}
