import { z } from 'zod';
import { ToolTitles } from '../definitions/tools.ts';
import { phrase, type Phrase } from '../phrase.ts';

/** The ways in which a run can end, and then be undone. */
export const UndoableStatus = z.enum(['failed', 'rejected', 'cancelled']);
export type UndoableStatus = z.infer<typeof UndoableStatus>;

export function isUndoable(status: string): status is UndoableStatus {
  return UndoableStatus.options.some((option) => option === status);
}

const NamedWrite = z.object({
  run: z.string().describe('The run that made it, which may be a child.'),
  workflow: z.string(),
  number: z.int(),
  step: z.string(),
  name: z.string().describe('Of the step.'),
  tool: z.string(),
  titles: ToolTitles.optional(),
});
export type NamedWrite = z.infer<typeof NamedWrite>;

const LeftWrite = NamedWrite.extend({
  reason: z
    .enum(['no_undo', 'in_doubt', 'skipped', 'rejected', 'not_reached', 'undo_in_doubt'])
    .describe(
      'It has no `undo`; it is not known whether it took effect; its undo failed and was skipped; ' +
        'its undo was not approved; the undo run ended before it; or it is not known whether its undo took effect.',
    ),
}).meta({ id: 'LeftWrite' });
export type LeftWrite = z.infer<typeof LeftWrite>;

export const LeftWrites = z.object({
  left: z.array(LeftWrite).describe('The writes that are not taken back.'),
  moreLeft: z.int().optional().describe('How many more are left than the list holds.'),
});
export type LeftWrites = z.infer<typeof LeftWrites>;

export const UndoPreview = z
  .object({
    takesBack: z
      .array(NamedWrite.extend({ undoTool: z.string(), undoTitles: ToolTitles.optional() }))
      .describe('Newest first.'),
    moreTakenBack: z.int().optional().describe('How many more are taken back than the list holds.'),
    ...LeftWrites.shape,
  })
  .meta({ id: 'UndoPreview' });
export type UndoPreview = z.infer<typeof UndoPreview>;

/** Why a write is left, as it ends a line of the app and of the command line. */
export const reasonsForLeaving: Record<LeftWrite['reason'], Phrase> = {
  no_undo: phrase('the workflow has no way to take it back', 'der Workflow kann das nicht zurücknehmen'),
  in_doubt: phrase('it is not known whether it took effect', 'ob es ausgeführt wurde, ist unbekannt'),
  skipped: phrase(
    'taking it back failed, and was skipped',
    'die Rücknahme schlug fehl und wurde übersprungen',
  ),
  rejected: phrase('taking it back was not approved', 'die Rücknahme wurde nicht freigegeben'),
  not_reached: phrase('the undo ended before it was taken back', 'die Rücknahme wurde vorher beendet'),
  undo_in_doubt: phrase(
    'it is not known whether it was taken back',
    'ob es zurückgenommen wurde, ist unbekannt',
  ),
};
