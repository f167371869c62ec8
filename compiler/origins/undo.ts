import { own, type Json } from '../../schemas/json.ts';
import type { StepOutline, UndoCall } from '../outline/types.ts';
import { kindOf } from '../steps/table.ts';
import { referencesIn } from '../templates/references.ts';
import { firstOf, sourceIn, sourceOfResult } from './sources.ts';
import type { Trace } from './trace.ts';

/** A source of outside content in a template of an undo, which reads its write's result and input besides fields. */
export function sourceInUndo(template: Json, { write }: UndoCall, step: StepOutline, trace: Trace) {
  const sources = trace.sourcesAt(step);
  const ofFills = new Map(kindOf(step.raw).originsOfFills(step, trace));
  const ofModel = write.valuesKey === 'fixed' ? trace.seenBy(step) : undefined;
  return firstOf(referencesIn(template), ({ name, key }) => {
    if (name === 'result') return sourceOfResult(write, sources) ?? ofModel;
    if (name !== 'input') return sources.get(name) ?? ofFills.get(name);
    const given = own(write.values, key ?? '');
    return given === undefined ? (sourceIn(write.values, sources) ?? ofModel) : sourceIn(given, sources);
  });
}
