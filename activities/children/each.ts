import { namesUsedBy } from '../../compiler/templates/references.ts';
import { pauseForChildren, standingOf } from '../../domain/children/awaiting.ts';
import { failIfWriteInDoubt } from '../../domain/children/doubts.ts';
import {
  createChild,
  requireAccess,
  retryIfFailed,
  type CalledWorkflow,
} from '../../domain/children/launch.ts';
import { isStepsFault, StepFailure, Superseded, type ActiveStep } from '../../domain/runs/active-step.ts';
import { mergeOrigins, originsOfFields } from '../../domain/runs/fields.ts';
import { stringifyJson, type Json } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import type { Move } from '../../schemas/runs/execution.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import {
  findChildrenFailedBefore,
  findChildrenIn,
  hasWaitingChild,
  readChildEnds,
} from '../../store/runs/tree.ts';
import { loadValue } from '../../store/runs/values.ts';
import { checkSharedInput, inputMaker } from './call-input.ts';
import { fillInto } from './ends.ts';
import { itemReader, recordItems } from './items.ts';

/** One look at a `call` with `each`: starts as many items as there is room for, or ends the step. */
export async function callForEach(step: ActiveStep, called: CalledWorkflow): Promise<Move> {
  const { current } = step.run;
  const items = { ...(current.items ?? { total: await recordItems(step), started: 0 }) };
  if (!current.items) await step.change({ current: { ...current, items } });

  const open = await findChildrenIn(step.key, ['queued', 'running', 'interrupted']);
  const count = (standing: string) => open.filter((child) => standingOf(child) === standing).length;
  // What interrupts many items would interrupt all the rest, each to be settled by a person.
  const room =
    count('interrupted') >= limits.interruptedItems ? 0 : step.as('call').concurrency - count('running');
  if (room > 0) open.push(...(await launch(step, called, items, room)));

  const progress = { current: { ...current, items } };
  if (count('running') > 0) return pauseForChildren(step, 'running', open, progress);
  if (open.length > 0) return pauseForChildren(step, 'interrupted', [], progress);
  if (await hasWaitingChild(step.key)) return pauseForChildren(step, 'waiting', [], progress);
  await step.change({ status: 'running', ...progress });
  return collect(step, called, items.total);
}

/** Gives the children that are now at work, and advances `items`. */
async function launch(
  step: ActiveStep,
  called: CalledWorkflow,
  items: { total: number; started: number },
  room: number,
) {
  const { tries } = step.run.current;
  const ticket = String(tries);
  const failed = tries > 1 ? await findChildrenFailedBefore(step.key, ticket, room) : [];
  if (failed.length === 0 && items.started === items.total) return [];
  await requireAccess(step, called);
  if (items.started === 0) await checkSharedInput(step);
  const launched: RunRecord[] = [];
  for (const child of failed) launched.push(await retryIfFailed(child, ticket));

  const [makeInput, readItem] = [await inputMaker(step, called), itemReader(step)];
  for (; launched.length < room && items.started < items.total; items.started++) {
    const item = items.started;
    try {
      const input = await makeInput(await readItem(item));
      const child = await createChild(step, { key: `${step.key}/item${item}`, called, input, item, ticket });
      // After a crash it may exist already, and have come far.
      if (child.status === 'queued') launched.push(child);
    } catch (error) {
      // This item gets no run. `collect` finds its fault again.
      if (!isStepsFault(error)) throw error;
    }
  }
  return launched;
}

async function collect(step: ActiveStep, called: CalledWorkflow, total: number): Promise<Move> {
  const { into, each = null, input, workflow } = step.as('call');
  const results = new Map<number | undefined, Json>();
  let origins: string[] = [];
  let bytes = 0;
  let hasBrokenOff = false;
  for await (const child of step.standIn?.childEnds() ?? readChildEnds(step.run._id, step.key)) {
    const { parent, status, output, outputOrigins = [], reason, current } = child;
    // It moved on between the looks above.
    if (!hasEnded(status)) throw new Superseded();
    hasBrokenOff ||= status === 'cancelled' || status === 'failed';
    const error = child.error ?? (reason === undefined ? null : { step: current.step, message: reason });
    const result = { status, output: output && into !== undefined ? await loadValue(output) : null, error };
    bytes += Buffer.byteLength(stringifyJson(result));
    if (bytes > limits.valueBytes) {
      throw new StepFailure(
        `The results of the items are larger than the limit of ${describeBytes(limits.valueBytes)}.`,
      );
    }
    results.set(parent?.item, result);
    // A message may quote a service.
    origins = mergeOrigins(origins, outputOrigins, error ? [workflow] : []);
  }
  if (hasBrokenOff) await failIfWriteInDoubt(step.run, 'The run of an item was stopped.');

  const [makeInput, readItem] = [await inputMaker(step, called), itemReader(step)];
  const faultOf = async (index: number): Promise<Json> => {
    origins = mergeOrigins(origins, originsOfFields(step.run, namesUsedBy([each, input])));
    let message = `The input is larger than the limit of ${describeBytes(limits.valueBytes)}.`;
    try {
      await makeInput(await readItem(index));
    } catch (error) {
      if (!isStepsFault(error)) throw error;
      ({ message } = error);
    }
    // Without a run or a result, nothing else would show that it was left out.
    if (into === undefined) {
      const count = `${total - results.size} of ${total} items got no run, and the others have ended.`;
      throw new StepFailure(`${count} Item ${index + 1}: ${message}`);
    }
    return { status: 'failed', output: null, error: { step: null, message } };
  };
  const value: Json[] = [];
  for (let index = 0; index < total; index++) value.push(results.get(index) ?? (await faultOf(index)));
  return fillInto(step, { value, origins });
}
