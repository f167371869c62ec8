import { storedName } from '../../engine/run-state.ts';
import type { Run } from '../../schemas/runs/run.ts';
import type { Client } from '../support/client.ts';
import type { World } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';

export const tools = {
  order: { method: 'POST', path: '/orders', timeoutSeconds: 2 },
  note: { method: 'POST', path: '/notes' },
  find: { method: 'GET', path: '/found', readOnly: true },
};

export const form = (fields: object, rest: object = {}) => ({ type: 'form', fields, ...rest });

export const write = (tool: string, rest: object = {}) => ({
  id: tool,
  kind: 'action',
  tool: `erp.${tool}`,
  approval: false,
  ...rest,
});

export const output = (value: unknown) => ({ id: 'done', kind: 'output', value });

/** Links each step to the one after it. */
export const inOrder = (...steps: { id: string; [key: string]: unknown }[]) =>
  steps.map((step, index) => ({ ...step, next: steps[index + 1]?.id }));

let childCount = 0;

/** Publishes a workflow without installing it. */
export async function publish(
  api: Client,
  definition: object,
  key = `child-${++childCount}`,
): Promise<string> {
  await api.ok('PUT', `/workflows/${key}`, { trigger: { type: 'manual' }, ...definition });
  await api.ok('POST', `/workflows/${key}/publish`);
  return key;
}

export function post(api: Client, { id }: { id: string }, verb: string, body?: object): Promise<Run> {
  return api.ok('POST', `/runs/${id}/${verb}?wait=60`, body);
}

export const get = (api: Client, id: string | undefined): Promise<Run> => api.ok('GET', `/runs/${id}`);

export function valueOf(run: Run, field: string) {
  const state = run.fields[field];
  if (!state || !('value' in state)) throw new Error(`"${field}" has no value in ${JSON.stringify(run)}`);
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests assert on the shape themselves
  return state.value as any;
}

/** Makes a template that has worked fail the next time, as an upgrade or a limit can. */
export async function overwriteField(world: World, run: { id: string }, name: string, value: string) {
  const change = { [`fields.${storedName(name)}.value.json`]: JSON.stringify(value) };
  await inDatabase(world.instance, (db) =>
    db.collection<{ _id: string }>('runs').updateOne({ _id: run.id }, { $set: change }),
  );
}
