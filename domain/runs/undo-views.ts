import { outcomeOfUndo } from '../../engine/undo/outcome.ts';
import { countRemaining } from '../../engine/undo/state.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

/** What a run shows of its undo, or of the run that it undoes. */
export async function viewOfUndo(run: RunRecord): Promise<Pick<Run, 'undo' | 'undoRequest' | 'undoes'>> {
  const { undo, undoes } = run;
  if (undoes) return { undoes: { run: undoes.run, number: undoes.number, remaining: countRemaining(run) } };
  if (!undo) return {};
  if (undo.stage === 'refused') return { undoRequest: { status: 'refused', message: undo.message } };
  if (undo.stage !== 'started') return { undoRequest: { status: 'pending' } };
  const outcome = await outcomeOfUndo(storedRuns, run);
  return { undo: outcome && { run: undo.run, ...outcome } };
}
