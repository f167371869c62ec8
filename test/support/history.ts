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
