import { computations } from '../../../engine/computations.ts';
import { readForm } from '../../../engine/form.ts';
import type { NewRun } from '../../../engine/new-run.ts';
import type { Chance, Ports, Worker } from '../../../engine/ports.ts';
import type { Colleague, Roster } from '../../../engine/waits/seats.ts';
import type { FileRef } from '../../../schemas/definitions/fields.ts';
import type { Callee } from '../../../schemas/definitions/plan.ts';
import type { JsonObject } from '../../../schemas/json.ts';
import { en } from '../../../schemas/phrase.ts';
import { describeProblems } from '../../../schemas/problems.ts';

// What the engine's tests and the simulation have in common.

export const owner = 'owner';
export const startOfTime = Date.parse('2027-03-01T08:00:00Z');

const unavailable = (): never => {
  throw new Error('Files, knowledge and chats are tested against a real instance.');
};

export const absentPorts: Pick<Ports, 'files' | 'knowledge' | 'chats'> = {
  files: { read: unavailable, locate: unavailable, picturesOf: unavailable },
  knowledge: { brief: unavailable, functionsFor: unavailable },
  chats: { taskOf: unavailable, findBrokenOffBefore: unavailable, findRelatedRuns: unavailable },
};

/** A worker without limits, which computes on the main thread. */
export const plainWorker: Omit<Worker, 'wake'> = {
  patienceMs: 3600_000,
  admit: (_run, work) => work(),
  compute: async (_run, name, args) => Reflect.apply(computations[name], undefined, args),
};

/** A member's name is also their id and their handle. */
export function rosterOf(
  members: Iterable<string>,
  traits?: ReadonlyMap<string, Partial<Colleague>>,
): Roster {
  const usual = { isPerson: true, isAdmin: false, mayAct: true };
  return new Map(
    [...members].map((id) => [id, { id, handle: id, names: [id], ...usual, ...traits?.get(id) }]),
  );
}

export function countedIds(): Chance['newId'] {
  let count = 0;
  return (prefix) => `${prefix}_${String(++count).padStart(4, '0')}`;
}

/** A run as it is when its owner has filled in the workflow's form. */
export async function newRunOf(
  { pin, plan }: Callee,
  input: JsonObject,
  now: Date,
  files: FileRef[] = [],
): Promise<NewRun> {
  const form = await readForm(plan, input, async (id) => files.find((file) => file.id === id), now);
  if ('problems' in form) throw new Error(en(describeProblems(form.problems)));
  const facts = { publicUrl: 'https://stellwerk.test', owner, startedBy: owner };
  return { workspace: 'workspace', owner, viewers: [], plan: pin.plan, version: pin.version, facts, ...form };
}
