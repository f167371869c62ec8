import { beforeEach } from '@jest/globals';
import { fieldViewsOf } from '../../../engine/fields.ts';
import { storedName } from '../../../engine/run-state.ts';
import { inOrder, tools } from '../../children/support.ts';
import { TestEngine } from '../support/engine.ts';
import type { TestRun } from '../support/run.ts';

/** Each test finds a new one here, with the tools `erp.order`, `erp.note` and `erp.find`. */
export let engine: TestEngine;
let workflowCount = 0;

export function useEngine(): void {
  beforeEach(() => void (engine = new TestEngine(tools)));
}

/** By default the workflow's key is new and its trigger manual. Gives the key. */
export function publish(definition: object, key = `workflow-${++workflowCount}`): string {
  engine.publish(key, { trigger: { type: 'manual' }, ...definition });
  return key;
}

export const publishSteps = (...steps: Parameters<typeof inOrder>) => publish({ steps: inOrder(...steps) });

export const requestedPaths = () => engine.erp.requests.map(({ path }) => path);

export const statusesOf = (runs: TestRun[]) => runs.map(({ status }) => status);

/** The run's fields, each with whether it counts as outside content. */
export const fieldViews = (run: TestRun) => fieldViewsOf(run.fields);

export function valueIn(run: TestRun, name: string) {
  const field = run.fields[name];
  if (!field || !('value' in field))
    throw new Error(`"${name}" has no value in ${JSON.stringify(run.state)}`);
  // oxlint-disable-next-line typescript/no-explicit-any -- tests assert on the shape themselves
  return field.value as any;
}

/** Makes a template that has worked fail the next time, as an upgrade or a limit can. */
export function overwriteField({ id, state }: TestRun, name: string, value: string): void {
  const field = { origins: [], ...state.fields[storedName(name)], value: { json: JSON.stringify(value) } };
  engine.tables.runs.set(id, { ...state, fields: { ...state.fields, [storedName(name)]: field } });
}
