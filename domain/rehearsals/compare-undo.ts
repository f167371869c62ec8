import { canonicalJson } from '../../schemas/json.ts';
import type { RecordedUndo } from '../../schemas/rehearsals/recording.ts';
import type { Change } from '../../schemas/rehearsals/rehearsal.ts';
import { differences, effectOf } from './differences.ts';

type Call = RecordedUndo['calls'][number];

const valuesOf = (call: Call | undefined) => call && (call.input ?? { problem: call.problem ?? '' });

/** The order is not compared, since that of branches and of a list's items depends on which was quicker. */
export function compareUndo(before: RecordedUndo | undefined, after: RecordedUndo | undefined): Change[] {
  const [gone, added] = [without(before, after), without(after, before)];
  const changes = added.map((call) => {
    const index = gone.findIndex(({ step, tool }) => step === call.step && tool === call.tool);
    return changeOf(call, index < 0 ? undefined : gone.splice(index, 1)[0], call);
  });
  const starts = before && after ? differences(before.starts, after.starts, ['starts']) : [];
  return [
    ...(starts.length > 0 ? [{ type: 'undo', effect: 'changed', values: starts } as const] : []),
    ...changes,
    ...gone.map((call) => changeOf(call, call, undefined)),
  ];
}

/** The calls of one undo that have no equal in the other. A step that was only renamed makes no difference. */
function without(undo: RecordedUndo | undefined, other: RecordedUndo | undefined): Call[] {
  const keyOf = (call: Call) => canonicalJson([call.tool, call.asks, valuesOf(call)]);
  const counts = new Map<string, number>();
  for (const key of (other?.calls ?? []).map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (undo?.calls ?? []).filter((call) => {
    const key = keyOf(call);
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count <= 0;
  });
}

function changeOf({ step, tool, asks }: Call, before: Call | undefined, after: Call | undefined): Change {
  const values = [
    ...differences(valuesOf(before), valuesOf(after)),
    ...(before && after ? differences(before.asks, after.asks, ['approval']) : []),
  ];
  return { type: 'undo', effect: effectOf(before, after), step, name: tool, asks, values };
}
