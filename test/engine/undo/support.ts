import { beforeEach } from '@jest/globals';
import type { Objection } from '../../../engine/control.ts';
import { outcomeOfUndo, skipUndo } from '../../../engine/undo/outcome.ts';
import { undo } from '../../../engine/undo/start.ts';
import { en } from '../../../schemas/phrase.ts';
import { TestEngine } from '../support/engine.ts';
import { TestRun } from '../support/run.ts';

const tools = {
  order: { method: 'POST', path: '/orders' },
  cancel: { method: 'POST', path: '/cancellations' },
  mail: { method: 'POST', path: '/mails' },
};

/** Each test finds a new one here, with the tools `erp.order`, `erp.cancel` and `erp.mail`. */
export let engine: TestEngine;

export function useEngine(): void {
  beforeEach(() => void (engine = new TestEngine(tools)));
}

export const cancelling = { tool: 'erp.cancel', input: { id: '{{ result.id }}' } };

/** The service gives the n-th order the id `R-n`. */
export const order = (id: string, rest: object = {}) => ({
  id,
  kind: 'action',
  tool: 'erp.order',
  input: { item: id },
  approval: false,
  undo: cancelling,
  ...rest,
});
export const mail = { id: 'mail', kind: 'action', tool: 'erp.mail', approval: false };
export const fail = { id: 'fail', kind: 'output', value: 'It went wrong.', fail: true };

/** Each step leads to the next, unless it says otherwise. */
export const chain = (...steps: { id: string }[]) => ({
  trigger: { type: 'manual' },
  steps: steps.map((step, index) => ({ next: steps[index + 1]?.id, ...step })),
});

export const cancellations = () => engine.erp.received('/cancellations').map(({ json }) => json);
export const cancelledIds = () => cancellations().map((json) => json?.id);

const asError = (objection: Objection) =>
  new Error('message' in objection ? en(objection.message) : objection.type);

/** Gives the undo run once all runs are at rest. */
export async function undoRun(run: TestRun): Promise<TestRun> {
  const started = await undo(engine.ports, run.state);
  if ('type' in started) throw asError(started);
  await engine.rest();
  return new TestRun(engine, String(started.undoRun));
}

export async function skip(run: TestRun): Promise<void> {
  const objection = await skipUndo(engine.ports, run.state);
  if (objection) throw asError(objection);
  await engine.rest();
}

export const undoRuns = () =>
  [...engine.tables.runs.values()].filter(({ undoes }) => undoes).map(({ _id }) => new TestRun(engine, _id));

/** The status of the run's undo, and each write that is left as "step: reason". */
export async function outcomeOf(run: TestRun) {
  const outcome = await outcomeOfUndo(engine.ports, run.state);
  return (
    outcome && { status: outcome.status, left: outcome.left.map(({ step, reason }) => `${step}: ${reason}`) }
  );
}
