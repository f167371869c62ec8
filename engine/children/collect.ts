import { tracedBy } from '../../compiler/evidence/trace.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import { stringifyJson, type Json } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../../schemas/phrase.ts';
import { isMissing, nestedIn, type Trace } from '../../schemas/runs/evidence.ts';
import { hasEnded, type EndStatus } from '../../schemas/runs/run.ts';
import type { ActiveStep } from '../active-step.ts';
import { culpritBelow } from '../causes.ts';
import { isStepsFault, StepFailure } from '../failures.ts';
import { mergeOrigins, originsOfFields } from '../fields.ts';
import { reload, type StepResult } from '../results.ts';
import { wasCutShort } from '../status.ts';
import { inputMaker } from './call-input.ts';
import { failIfWriteInDoubt } from './doubts.ts';
import { describeError, fillInto } from './ends.ts';
import { itemReader } from './items.ts';
import type { CalledWorkflow } from './launch.ts';

interface ItemEnd {
  status: EndStatus;
  output: Json;
  error: { step: string | null; message: Phrase } | null;
  origins: string[];
  trace?: Trace;
  cause?: string;
  /** The try of the step under which its run was last started. An item whose input does not fit has no run. */
  ticket?: string;
}

type EndsByItem = Map<number | undefined, ItemEnd>;

/** Ends a `call` with `each`, once all of its items have ended. */
export async function collect(step: ActiveStep, called: CalledWorkflow, total: number): Promise<StepResult> {
  const ofRuns = await readEndsOfRuns(step);
  if (!ofRuns) return reload;
  const ends = await completeEnds(step, called, ofRuns, total);
  const ended = { completed: 0, failed: 0, rejected: 0, skipped: 0, cancelled: 0 };
  for (const { status } of ends) ended[status]++;
  const items = { total, started: total, ended };

  const stopped = phrase('The run of an item was stopped.', 'Der Lauf eines Eintrags wurde gestoppt.');
  const doubt = ends.some(wasCutShort) && (await failIfWriteInDoubt(step, step.run, stopped));
  if (doubt) return { ...doubt, items };
  const message = describeFailure(step, ends);
  if (message)
    return { type: 'fail', message, items, culprit: culpritBelow(ends.find((end) => failsStep(step, end))) };
  const value = ends.map(itemOf);
  const origins = ends.reduce((all: string[], end) => mergeOrigins(all, end.origins), []);
  const traced = tracedBy(
    ends.flatMap(({ trace }, index) => nestedIn([index, 'output'], trace?.extractions)),
    ends.flatMap(({ trace }) => trace?.readFrom ?? []),
  );
  return { ...fillInto(step, { value, origins, ...traced }), items };
}

/** An item as the step's field holds it. */
function itemOf({ status, output, error }: Pick<ItemEnd, 'status' | 'output' | 'error'>): Json {
  return { status, output, error: error && { step: error.step, message: en(error.message) } };
}

/** The ends in the order of the list, with one for each item that got no run. */
async function completeEnds(
  step: ActiveStep,
  called: CalledWorkflow,
  ofRuns: EndsByItem,
  total: number,
): Promise<ItemEnd[]> {
  const { each = null, input } = step.as('call');
  const origins = originsOfFields(step.run, namesUsedBy([each, input]));
  const [makeInput, readItem] = [await inputMaker(step, called), itemReader(step)];
  const endWithoutRun = async (index: number): Promise<ItemEnd> => {
    let message = phrase(
      `The input is larger than the limit of ${describeBytes(limits.valueBytes)}.`,
      `Die Eingabe ist größer als die erlaubten ${describeBytes(limits.valueBytes)}.`,
    );
    try {
      await makeInput(await readItem(index));
    } catch (error) {
      if (!isStepsFault(error)) throw error;
      message = error.phrase;
    }
    return { status: 'failed', output: null, error: { step: null, message }, origins };
  };
  const ends: ItemEnd[] = [];
  for (let index = 0; index < total; index++) ends.push(ofRuns.get(index) ?? (await endWithoutRun(index)));
  return ends;
}

/** Undefined if a child has gone on since the step looked for open ones. */
async function readEndsOfRuns(step: ActiveStep): Promise<EndsByItem | undefined> {
  const { into, workflow } = step.as('call');
  const ends: EndsByItem = new Map();
  let bytes = 0;
  let extractionCount = 0;
  for await (const child of step.store.tree.readChildEnds(step.run._id, step.key)) {
    const { parent, status, output, outputOrigins = [], outputTrace, reason, current } = child;
    if (!hasEnded(status)) return undefined;
    const error = child.error ?? (reason === undefined ? null : { step: current.step, message: reason });
    const result = {
      status,
      output: output && into !== undefined ? await step.loadValue(output) : null,
      error,
    };
    bytes += Buffer.byteLength(stringifyJson(itemOf(result)));
    if (bytes > limits.valueBytes) {
      throw new StepFailure(
        phrase(
          `The results of the items are larger than the limit of ${describeBytes(limits.valueBytes)}.`,
          `Die Ergebnisse der Einträge sind größer als die erlaubten ${describeBytes(limits.valueBytes)}.`,
        ),
      );
    }
    // A message may quote a service.
    const origins = mergeOrigins(outputOrigins, error ? [workflow] : []);
    const trace = outputTrace && into !== undefined ? await step.loadValue(outputTrace) : undefined;
    // The traces of all items are in memory at once, so beyond the limit only what was not found is kept.
    if (trace && (extractionCount += trace.extractions.length) > limits.extractionsPerValue)
      trace.extractions = trace.extractions.filter(isMissing);
    ends.set(parent?.item, { ...result, origins, trace, cause: child.cause, ticket: parent?.ticket });
  }
  return ends;
}

function failsStep(step: ActiveStep, { status, ticket }: ItemEnd): boolean {
  const { onFailure, into } = step.as('call');
  // Without a run and without `into`, only the step's error can say why the item was left out.
  if (onFailure === 'continue') return ticket === undefined && into === undefined;
  // A cancelled run cannot go on. It fails the step once, so that a retry can go on without it.
  return status === 'failed' || (status === 'cancelled' && ticket === String(step.run.current.tries));
}

function describeFailure(step: ActiveStep, ends: ItemEnd[]): Phrase | undefined {
  const failed = ends.filter((end) => failsStep(step, end));
  const [first] = failed;
  if (!first) return undefined;
  const what = failed.every(({ ticket }) => ticket === undefined)
    ? phrase('got no run', 'Ohne Lauf geblieben')
    : phrase('did not complete', 'Nicht abgeschlossen');
  const count = phrase(
    `${failed.length} of ${ends.length} items ${en(what)}, and the others have ended.`,
    `${de(what)}: ${failed.length} von ${ends.length} Einträgen. Die übrigen sind beendet.`,
  );
  const item = phrase(`Item ${ends.indexOf(first) + 1}`, `Eintrag ${ends.indexOf(first) + 1}`);
  if (!first.error)
    return phrase(
      `${en(count)} ${en(item)} was cancelled. A retry goes on without cancelled items.`,
      `${de(count)} ${de(item)} wurde abgebrochen. Eine Wiederholung geht ohne abgebrochene Einträge weiter.`,
    );
  if (first.ticket === undefined)
    return phrase(
      `${en(count)} ${en(item)}: ${en(first.error.message)}`,
      `${de(count)} ${de(item)}: ${de(first.error.message)}`,
    );
  const remedy = phrase(
    'A retry continues just the failed items.',
    'Eine Wiederholung setzt nur die fehlgeschlagenen Einträge fort.',
  );
  return joinPhrases([count, remedy, describeError(item, first.error)], ' ');
}
