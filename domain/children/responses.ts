import type { Fields, Sourced } from '../../schemas/runs/fields.ts';
import type { Response } from '../../store/runs/runs.ts';
import { storeValue } from '../../store/runs/values.ts';
import type { ActiveStep } from '../runs/active-step.ts';
import { mergeOrigins } from '../runs/fields.ts';

const ranks = { anyStep: 1, output: 2, respondWith: 3 };

/**
 * What a supervised run answers from this step on, if that changes: the result of its `respondWith`
 * step, else its output, else the result of the last step that had one.
 */
export async function responseAfter(
  { run, holder }: ActiveStep,
  { output, fills = {}, result }: { output?: Sourced; fills?: Fields; result?: Sourced },
): Promise<Response | undefined> {
  const supervised = run.parent?.supervised;
  const given = supervised && (output ?? asOneValue(fills) ?? result);
  if (!given) return undefined;
  const rank =
    supervised.respondWith === run.current.step ? ranks.respondWith : output ? ranks.output : ranks.anyStep;
  if (rank < (run.response?.rank ?? 0)) return undefined;
  return { value: await storeValue(given.value, holder), origins: given.origins, rank };
}

function asOneValue(fills: Fields): Sourced | undefined {
  const entries = Object.entries(fills);
  if (entries.length === 0) return undefined;
  return {
    value: Object.fromEntries(entries.map(([name, field]) => [name, 'value' in field ? field.value : field])),
    // A model may have written the reason for "no value", from what it read.
    origins: mergeOrigins(...entries.map(([, field]) => ('value' in field ? field.origins : ['reason']))),
  };
}
