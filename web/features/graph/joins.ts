import type { Exit, Place } from './exits.ts';

/**
 * For each step in a branch, the index of its `parallel` step. As in the compiler, a step belongs to whatever reaches
 * it first, so that a draft whose branches cross can still be drawn.
 */
export function parallelStepsOf(exits: Exit[]): Map<Place, number | undefined> {
  const owners = new Map<Place, number | undefined>();
  const starts: [start: Place | undefined, parallel?: number][] = [['trigger']];
  // Both loops also visit what they add.
  for (const [start, parallel] of starts) {
    const reached = [start];
    for (const place of reached) {
      if (place === undefined || owners.has(place)) continue;
      owners.set(place, parallel);
      for (const { type, to } of exits.filter(({ from }) => from === place)) {
        if (type === 'branch') starts.push([to, Number(place)]);
        else reached.push(to);
      }
    }
  }
  return owners;
}

/** Leads each open end inside a branch to the join of its `parallel` step. */
export function withJoins(exits: Exit[]): Exit[] {
  if (!exits.some(({ type }) => type === 'branch')) return exits;
  const owners = parallelStepsOf(exits);
  return exits.map((exit) => {
    const { from, type, to } = exit;
    // A rule and a side exit must name a step, so they cannot end a branch.
    if (to !== undefined || type === 'rule' || type === 'side') return exit;
    return { ...exit, joinOf: type === 'branch' ? Number(from) : owners.get(from) };
  });
}
