import { isPlainStep } from '../../compiler/skeleton.ts';
import type { Step } from '../../schemas/definitions/steps.ts';
import type { Move } from '../../schemas/runs/execution.ts';
import type { Fields, Sourced } from '../../schemas/runs/fields.ts';
import type { EndStatus } from '../../schemas/runs/run.ts';
import { slot, type FinishedStep, type RunChange, type RunRecord } from '../../store/runs/runs.ts';
import { storeValue } from '../../store/runs/values.ts';
import { responseAfter } from '../children/responses.ts';
import type { ActiveStep } from './active-step.ts';
import { storeFields, withoutValues } from './fields.ts';
import { announceNow } from './follow-up.ts';

const longestMessage = 2000;
/** A loop can record thousands of failures in one document. */
const longestStepError = 300;

function shorten(text: string, length = longestMessage): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

export function finishedStep(run: RunRecord, status: FinishedStep['status'], error?: string): FinishedStep {
  return {
    ...run.current,
    status,
    endedAt: new Date(),
    ...(error && { error: shorten(error, longestStepError) }),
  };
}

export function ending(status: EndStatus): RunChange {
  return { status, endedAt: new Date(), waiting: null, announce: null, checkAt: null };
}

export function failing(run: RunRecord, message: string): RunChange {
  // A child's failure is its parent's business, and a test run's author is watching.
  const announce = run.parent || run.version === null ? null : announceNow();
  return { ...ending('failed'), announce, error: { step: run.current.step, message: shorten(message) } };
}

interface StepResult {
  next: string | undefined;
  fills?: Fields;
  output?: Sourced;
  /** What the step gave, if it fills no field. */
  result?: Sourced;
  status?: FinishedStep['status'];
  error?: string;
}

/** Records the step, its fields and the way on in one write, which is the step's entry in the journal. */
export async function finishStep(step: ActiveStep, result: StepResult): Promise<Move> {
  const { next, fills = {}, output, status = 'completed', error } = result;
  const change: RunChange = next === undefined ? ending('completed') : entering(step.run, next);
  for (const [key, field] of await storeFields(fills, step.holder)) change[`fields.${key}`] = field;
  if (output) {
    change.output = await storeValue(output.value, step.holder);
    change.outputOrigins = output.origins;
  }
  const response = await responseAfter(step, result);
  if (response) change.response = response;
  const finished = { ...finishedStep(step.run, status, error), next };
  if (next !== undefined && isPlainStep(step.plan, next)) step.hold(change, finished);
  else await step.change(change, finished);
  return next === undefined ? { type: 'ended', status: 'completed' } : { type: 'next', step: next };
}

function entering(run: RunRecord, step: string): RunChange {
  const visit = (run.visits[slot(step)] ?? 0) + 1;
  const change: RunChange = { status: 'running', current: { step, visit, tries: 1, startedAt: new Date() } };
  change[`visits.${slot(step)}`] = visit;
  return change;
}

export async function endRun(
  step: ActiveStep,
  status: 'skipped' | 'rejected',
  reason: string,
): Promise<Move> {
  const finished = finishedStep(step.run, status === 'rejected' ? 'rejected' : 'completed');
  await step.change({ ...ending(status), reason: shorten(reason) }, finished);
  return { type: 'ended', status };
}

export async function failRun(step: ActiveStep, message: string): Promise<Move> {
  // A supervisor's model may go on past a failed child, and then no failure of the parent would tell anyone.
  const announcement = step.run.parent?.supervised && { announce: announceNow() };
  await step.change(
    { ...failing(step.run, message), ...announcement },
    finishedStep(step.run, 'failed', message),
  );
  return { type: 'ended', status: 'failed' };
}

/** Fails the run, unless the step says `onFailure: continue`. */
export function failStep(step: ActiveStep, message: string): Promise<Move> {
  const { definition } = step;
  if (definition?.onFailure !== 'continue') return failRun(step, message);
  return finishStep(step, {
    next: definition.kind === 'condition' ? definition.otherwise : definition.next,
    fills: withoutValues(namesFilledBy(definition), shorten(message)),
    // The message may quote a service.
    result: { value: { error: shorten(message) }, origins: ['reason'] },
    status: 'failed',
    error: message,
  });
}

function namesFilledBy(step: Step): string[] {
  if ('fills' in step) return Object.keys(step.fills);
  return 'into' in step && step.into !== undefined ? [step.into] : [];
}
