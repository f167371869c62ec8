import { en } from '../../schemas/phrase.ts';
import type { Fields, Sourced } from '../../schemas/runs/fields.ts';
import type { ActiveStep } from '../active-step.ts';
import { mergeOrigins } from '../fields.ts';
import type { Done } from '../results.ts';
import { supervisionOf, type SupervisedResponse } from '../run-state.ts';

const ranks = { anyStep: 1, output: 2, respondWith: 3 };

/**
 * What a supervised run answers from this step on, if that changes: the result of its `respondWith`
 * step, else its output, else the result of the last step that had one.
 */
export async function responseAfter(
  step: ActiveStep,
  { output, fills = {}, result }: Done,
): Promise<SupervisedResponse | undefined> {
  const { run } = step;
  const supervised = supervisionOf(run);
  const given = supervised && (output ?? asOneValue(fills) ?? result);
  if (!given) return undefined;
  const rank =
    supervised.respondWith === run.current.step ? ranks.respondWith : output ? ranks.output : ranks.anyStep;
  if (rank < (run.response?.rank ?? 0)) return undefined;
  return { value: await step.storeValue(given.value), origins: given.origins, rank };
}

function asOneValue(fills: Fields): Sourced | undefined {
  const entries = Object.entries(fills);
  if (entries.length === 0) return undefined;
  return {
    value: Object.fromEntries(
      entries.map(([name, field]) => [name, 'value' in field ? field.value : { noValue: en(field.noValue) }]),
    ),
    // A model may have written the reason for "no value", from what it read.
    origins: mergeOrigins(...entries.map(([, field]) => ('value' in field ? field.origins : ['reason']))),
  };
}
