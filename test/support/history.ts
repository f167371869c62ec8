import { randomBytes } from 'node:crypto';
import { inDatabase } from '../teams/people.ts';
import type { Instance } from './instance.ts';

const runsPerInsert = 2000;

/** Stores copies of real runs until there are `total`, which is far quicker than running them. */
export function fillHistory(instance: Instance, total: number, modelOf: (index: number) => { id: string }) {
  return inDatabase(instance, async (db) => {
    const runs = db.collection<{ _id: string }>('runs');
    const originals = new Map<string, object | null>();
    for (let count = await runs.countDocuments(); count < total;) {
      const copies = [];
      for (; count < total && copies.length < runsPerInsert; count++) {
        const { id } = modelOf(count);
        if (!originals.has(id)) originals.set(id, await runs.findOne({ _id: id }));
        const _id = `run_copy${String(count).padStart(9, '0')}`;
        copies.push({ ...originals.get(id), _id, number: 1_000_000 + count, announce: null, checkAt: null });
      }
      await runs.insertMany(copies);
    }
  });
}

let copies = 0;

/** Stores a copy of a finished run of one step as if it had just been accepted, and Temporal had not heard of it. */
export function insertQueuedCopy(instance: Instance, model: { id: string }, changes: object = {}) {
  return inDatabase(instance, async (db) => {
    const runs = db.collection<{ _id: string }>('runs');
    // Other test files use the same Temporal, where this is the id of a workflow.
    const id = `run_queued${randomBytes(6).toString('hex')}`;
    const queued = {
      number: 2_000_000 + ++copies,
      status: 'queued',
      position: 0,
      steps: [],
      endedAt: null,
      checkAt: new Date(),
    };
    const original = await runs.findOne({ _id: model.id });
    await runs.insertOne({ ...original, ...queued, ...changes, _id: id });
    return { id };
  });
}
