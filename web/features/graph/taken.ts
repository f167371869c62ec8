import type { StepView } from '../../../schemas/runs/run.ts';
import { nestSteps, type StepNode } from '../../../schemas/runs/step-tree.ts';
import type { Exit, Place } from './exits.ts';

/**
 * Gives the function that tells whether a run has gone along a line.
 * @param places For each of its steps, the index of that step in the definition.
 */
export function linesTaken(steps: StepView[], places: number[]): (exit: Exit) => boolean {
  const taken = new Set<string>();
  function walk(nodes: StepNode[], start: Place | undefined) {
    let from = start;
    for (const { index, branches } of nodes) {
      taken.add(`${from} ${places[index]}`);
      from = places[index];
      for (const branch of branches) walk(branch, from);
    }
    if (nodes.at(-1)?.visit.status === 'completed') taken.add(`${from} join`);
  }
  walk(nestSteps(steps.entries()), 'trigger');
  return ({ from, to, joinOf }) => taken.has(`${from} ${joinOf === undefined ? to : 'join'}`);
}
