import { messagesOf } from '../domain/rehearsals/messages.ts';
import { modelWorkOf, unlessEmpty, withReadings } from '../domain/rehearsals/model-work.ts';
import { recordedEvent } from '../domain/rehearsals/recorded-events.ts';
import { endOf, triggerOf } from '../domain/rehearsals/recorded-fields.ts';
import type { Replayed } from '../domain/rehearsals/replayed.ts';
import { fieldsSoFar } from '../engine/branches/below.ts';
import type { RunState } from '../engine/run-state.ts';
import type { RunStore } from '../engine/run-store.ts';
import type { Fields } from '../schemas/runs/fields.ts';
import type { RecordedStep } from '../schemas/rehearsals/recording.ts';
import type { Playback } from './playback.ts';
import { separateUnknown } from './unknown-fields.ts';

/**
 * Makes a recording of how the run went under the draft, to compare with the one that was replayed.
 * @param first The fields with which it began.
 * @param at When it began.
 */
export async function describeReplay(
  { plan, script, visits, parts, children }: Playback,
  store: RunStore,
  run: RunState,
  { first, at }: { first: Fields; at: string },
): Promise<Replayed> {
  const before = script.recorded;
  const entries = await entriesOf(store, [...parts]);
  const steps: RecordedStep[] = [];
  for (const { key, trace, failure } of visits)
    steps.push({
      ...trace,
      event: recordedEvent(key, entries),
      ...(await modelWorkOf(store, plan, { step: trace.step, key, failure }, entries)),
    });
  const { unknown, fields } = separateUnknown({ ...run, fields: await fieldsSoFar(store, run) });
  const after = {
    workflow: run.workflow,
    run: before?.run ?? '(new)',
    number: run.number,
    facts: before?.facts,
    item: run.parent?.item,
    trigger: triggerOf(first),
    files: unlessEmpty(withReadings(run.files, entries)),
    steps,
    end: await endOf(store.values, { ...run, fields }, first, before?.end.at ?? at),
  };
  const below = [...children.values()];
  const messages = [...messagesOf({ ...run, fields }), ...below.flatMap(({ replayed }) => replayed.messages)];
  return { plan, before, after, children: below, unknown, messages };
}

async function entriesOf({ journal, values }: RunStore, runs: string[]): Promise<Map<string, unknown>> {
  const entries = new Map<string, unknown>();
  for (const type of ['prompt', 'turn', 'result', 'event'] as const) {
    for (const { _id, content } of await journal.findOfRuns(runs, type))
      entries.set(_id, await values.load(content));
  }
  return entries;
}
