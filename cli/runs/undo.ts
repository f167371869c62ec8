import { route } from '../../client/api.ts';
import { Run } from '../../schemas/runs/run.ts';
import { UndoPreview } from '../../schemas/runs/undo.ts';
import type { Context } from '../context.ts';
import { exitCodes, type ExitCode } from '../failure.ts';
import { styled } from '../terminal/text.ts';
import { showSequel, unknownRun } from './describe.ts';
import { leftLines, undoLines, writeLine } from './undo-lines.ts';

export async function undo(context: Context, id: string, options: { dryRun?: boolean }): Promise<ExitCode> {
  if (options.dryRun) return preview(context, id);
  const { api, output } = context;
  const run = await api.call('POST', route`/runs/${id}/undo`, Run).catch(unknownRun(context));
  output.print(styled('bold', `Undoing ${run.workflow} #${run.number}.`));
  output.document(run);
  if (run.undo) {
    output.printAll(leftLines('Not taken back:', run.undo, run.id));
    await showSequel(context, run.undo.run);
  } else {
    output.printAll(undoLines(context, run));
  }
  return exitCodes.success;
}

async function preview(context: Context, id: string): Promise<ExitCode> {
  const { api, output } = context;
  const found = await api.get(route`/runs/${id}/undo`, UndoPreview).catch(unknownRun(context));
  const { takesBack, moreTakenBack } = found;
  output.printAll([
    takesBack.length > 0
      ? styled('bold', 'Would be taken back, in this order:')
      : 'Nothing would be taken back.',
    ...takesBack.map((write) => writeLine(write, id, `with ${write.undoTool}`)),
    ...(moreTakenBack ? [`  and ${moreTakenBack} more`] : []),
    ...leftLines('Would stay:', found, id),
  ]);
  output.document(found);
  return exitCodes.success;
}
