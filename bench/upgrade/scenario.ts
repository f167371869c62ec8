import assert from 'node:assert/strict';
import type { Run } from '../../schemas/runs/run.ts';
import type { FakePipedrive } from '../../test/pipedrive/fake.ts';
import type { Client } from '../../test/support/client.ts';
import type { Erp } from './erp.ts';
import type { Model } from './model.ts';
import type { TemporalView } from './temporal-view.ts';

/** The moments of an upgrade, in their order. */
export type Moment =
  /** The kill is near enough for a timer of `timersMs`, or a request without an answer, to outlast it. */
  | 'last seconds'
  /** The earlier release still takes requests, but Temporal never hears of them. */
  | 'Temporal frozen'
  /** The earlier release has been killed, and this build is ready on its data folder. */
  | 'upgraded';

export const timersMs = 20_000;

export interface Office {
  api: Client;
  erp: Erp;
  model: Model;
  pipedrive: FakePipedrive;
  temporal: TemporalView;
}

export interface Scene extends Office {
  /** All scenarios play at once. The doubles tell them apart by this name. */
  job: string;
  until: (moment: Moment) => Promise<void>;
}

export interface Scenario {
  /** How many different orders the service must have in the end, each of them once. */
  orders: number;
  /** How many requests to write may come on top of those: refused ones, and repeats under a key. */
  repeats?: number;
  /** How often the model is asked, with the turns that the kill cuts off. */
  turns?: number;
  /** Begins on the earlier release, waits for the upgrade, and gives a run that must have completed. */
  play: (scene: Scene) => Promise<Pick<Run, 'status'>>;
}

/** A step that writes without asking, unless `rest` says otherwise. */
export const order = (job: string, rest: object = {}) => ({
  id: 'order',
  kind: 'action',
  tool: 'erp.order',
  input: { job },
  approval: false,
  ...rest,
});

export const startSteps = async (api: Client, ...steps: object[]) => api.start(await api.deploy({ steps }));

/** Gives the run once it asks for an approval or an answer, itself or through a child. */
export async function asking(api: Client, started: Pick<Run, 'id'>): Promise<Run> {
  const run = await api.rested(started);
  assert.notEqual(run.pending.length, 0, `The run is ${run.status}, and asks nothing.`);
  return run;
}

export const command = (api: Client, run: Run, verb: 'resume' | 'retry', body?: object): Promise<Run> =>
  api.ok('POST', `/runs/${run.id}/${verb}?wait=60`, body);
