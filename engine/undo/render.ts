import { ValueError } from '../../compiler/errors.ts';
import { approvalOfUndo } from '../../compiler/undo.ts';
import { own } from '../../schemas/json.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import type { RecordedUndo } from '../../schemas/rehearsals/recording.ts';
import { isUndoable } from '../../schemas/runs/undo.ts';
import type { RunState } from '../run-state.ts';
import { loadForUndo, type UndoPorts } from './fields.ts';
import { surveyWrites } from './survey.ts';

export interface RenderedUndo {
  undo: RecordedUndo;
  /** The problems of the calls, of which `undo` keeps only the English. */
  problems: Phrase[];
}

/**
 * The calls with which an ended run would be undone, for rehearsals and case files. It sends and stores nothing.
 * Undefined if the run cannot be undone, or has no write with an `undo`.
 */
export async function renderUndo(
  ports: UndoPorts,
  run: RunState,
  now: Date,
): Promise<RenderedUndo | undefined> {
  if (run.parent || !isUndoable(run.status)) return undefined;
  const calls: RecordedUndo['calls'] = [];
  const problems: Phrase[] = [];
  for (const write of (await surveyWrites(ports.store, run._id, now)).toUndo) {
    const { plan, writer, undoable, scope } = await loadForUndo(ports, write, now);
    const { undo } = undoable;
    const call = { step: write.step, tool: undo.tool, asks: approvalOfUndo(undoable) !== false };
    try {
      const schema = own(plan.tools, undo.tool)?.input ?? {};
      const input = await ports.worker.compute(writer, 'renderToolInput', [undo.input ?? {}, schema, scope]);
      calls.push({ ...call, input });
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      calls.push({ ...call, problem: error.message });
      problems.push(error.phrase);
    }
  }
  if (calls.length === 0) return undefined;
  const starts = run.undoOn?.includes(run.status) ? 'by itself' : 'on request';
  return { undo: { starts, calls }, problems };
}
