import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import { traceBack } from './backward.ts';
import { Sheet } from './cells.ts';
import { addChange, changesAt, differences, isKnown, readsOf, scopeAfter, type Keys } from './changes.ts';
import { firstDetour, type Detour } from './detours.ts';
import { restoreState, traceForward } from './forward.ts';
import type { OpenRun } from './history.ts';

// The entry point of this folder. It asks: what if the run had had an approver's edited values from its start?
// The edit is traced back to the fields that the input was made of, and from there on to everything else that was made
// of those. The conditions that the run has passed are then tried again.

export interface EditQuestion {
  /** The root first, and last the run that waits. */
  runs: OpenRun[];
  proposed: JsonObject;
  edited: JsonObject;
  /** Templates that are to be worked out again, by their keys in the approval. */
  terms: Record<string, Json>;
}

export interface EditJudgement {
  detour?: Detour;
  /** The terms that read a field whose value cannot be told, each with the input that makes it so. */
  unknownTerms: { term: string; input: Keys }[];
  /** The fields that the terms read, as they would have been. Those that stay as they are are left out. */
  fields: Fields;
}

export function judgeEdit({ runs, proposed, edited, terms }: EditQuestion): EditJudgement {
  const sheet = new Sheet();
  const { call, view } = sheet.follow(runs, proposed);
  for (const cell of sheet.cells) restoreState(cell);
  for (const part of differences(proposed, edited))
    addChange(call, { ...part, cause: part.path, certainty: 'known' });
  for (const cell of sheet.cells.toReversed()) traceBack(cell);
  for (const cell of sheet.cells) traceForward(cell);

  const changed = new Set(
    readsOf(terms, view).flatMap((read) => (changesAt(read).length > 0 ? read.cell : [])),
  );
  return {
    detour: firstDetour(sheet.conditions),
    unknownTerms: Object.entries(terms).flatMap(([term, template]) => {
      const [doubt] = readsOf(template, view).flatMap((read) => (isKnown(read) ? [] : changesAt(read)));
      return doubt ? { term, input: doubt.cause } : [];
    }),
    fields: scopeAfter({
      ...view,
      cells: new Map([...view.cells].filter(([, cell]) => changed.has(cell) && cell.state)),
    }).fields,
  };
}
