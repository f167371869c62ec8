import { bare } from '../database.ts';
import { Runs } from './runs.ts';

/** A count of 0 means all. */
async function idsOf(filter: object, count: number): Promise<string[]> {
  const found = await bare(Runs)
    .find(filter, { projection: { _id: 1 } })
    .limit(count)
    .toArray();
  return found.map(({ _id }) => _id);
}

/** The ids of a run's children, without those that one of its visits has called. */
export async function idsOfChildrenBeside(run: string, visit: string | undefined, count: number) {
  // A visit's key begins with the run's id and "/", and "0" is the character after "/".
  const bounds = [`${run}/`, ...(visit === undefined ? [] : [visit]), `${run}0`];
  const ranges = bounds.slice(1).map((end, index) => ({ 'parent.visit': { $gt: bounds[index], $lt: end } }));
  return (await Promise.all(ranges.map((range) => idsOf(range, count)))).flat().slice(0, count);
}

export async function idsOfDescendants(runs: string[], count = 0): Promise<string[]> {
  return runs.length > 0 ? idsOf({ 'parent.ancestors': { $in: runs } }, count) : [];
}
