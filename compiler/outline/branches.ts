import type { BranchOutline, Exit, StepOutline } from './types.ts';

// Finds the steps of each branch, and adds the ways from there to the join as exits. The checks that follow
// exits, such as those of origins and of unfilled fields, then need to know nothing else of branches.

type StepsById = ReadonlyMap<string, StepOutline>;

/** Completes the outlines of a workflow's steps. It changes nothing in a workflow without a `parallel` step. */
export function linkBranches(steps: StepOutline[], stepsById: StepsById): void {
  if (!steps.some(({ exits }) => exits.some(isFork))) return;
  assignSteps(steps[0], stepsById);
  for (const step of steps) {
    for (const branch of branchesAround(step)) {
      branch.steps.push(step);
      for (const name of namesSetBy(step)) branch.names.add(name);
    }
  }
  for (const step of steps) leaveBranchFieldsToJoin(step);
  const added = steps.map((step) => [step, joinExitsOf(step)] as const);
  for (const [step, exits] of added) step.exits.push(...exits.filter(({ to }) => stepsById.has(to)));
}

/** The branch that a step is in, then the branch that holds its `parallel` step, and so on. */
export function branchesAround({ within }: StepOutline): BranchOutline[] {
  return within ? [within, ...branchesAround(within.parallel)] : [];
}

/** The step at which the run goes on when this branch and those beside it have ended. */
export function joinOf({ parallel }: BranchOutline): string | undefined {
  return nextOf(parallel)?.to ?? (parallel.within && joinOf(parallel.within));
}

const isFork = ({ role }: Exit) => role === 'fork';
const nextOf = ({ exits }: StepOutline) => exits.find(({ role, side }) => !role && !side);

/**
 * A step belongs to whatever reaches it first: the workflow's own steps, then their branches, then the branches of
 * those. So each step has one place even in a wrong definition, and the checks report the exits that cross a border.
 */
function assignSteps(first: StepOutline | undefined, stepsById: StepsById): void {
  const assigned = new Set<StepOutline>();
  const starts: { start: StepOutline | undefined; within?: BranchOutline }[] = [{ start: first }];
  // Both loops also visit what they add.
  for (const { start, within } of starts) {
    const reached = [start];
    for (const step of reached) {
      if (!step || assigned.has(step)) continue;
      assigned.add(step);
      step.within = within;
      for (const exit of step.exits) {
        const target = stepsById.get(exit.to);
        if (isFork(exit)) {
          const branch = { parallel: step, entry: exit, steps: [], names: new Set<string>() };
          step.branches.push(branch);
          starts.push({ start: target, within: branch });
        } else reached.push(target);
      }
    }
  }
}

/** A side exit for a rejection or a failure sets the field of that name. */
function namesSetBy({ fills, exits }: StepOutline): string[] {
  const ofSides = exits.flatMap(({ side }) => (side === 'rejection' || side === 'failure' ? side : []));
  return [...fills.map(({ name }) => name), ...ofSides];
}

/** A field that a branch can fill comes to the join through that branch, unless the run can also go on without it. */
function leaveBranchFieldsToJoin(step: StepOutline): void {
  const { branches, raw, ends } = step;
  if (branches.length === 0 || raw.onFailure === 'continue') return;
  const carries = (name: string) => !branches.some(({ names }) => names.has(name));
  for (const way of [nextOf(step), ...ends]) if (way) way.carries = carries;
}

function joinExitsOf(step: StepOutline): Exit[] {
  const { within, ends, path } = step;
  const join = within && joinOf(within);
  const atEnd = ends.flatMap((end): Exit[] => {
    if (!within || join === undefined) return [];
    const carries = (name: string) => within.names.has(name) && (end.carries?.(name) ?? true);
    return [{ ...end, to: join, role: 'join', carries }];
  });
  // A branch can fail after any of its steps, and `onFailure` then goes on with what it has filled so far.
  const onFailure = branchesAround(step).flatMap((branch): Exit[] => {
    const { raw, exits } = branch.parallel;
    const own = exits.find(({ side }) => side === 'failure');
    const to = raw.onFailure === 'continue' ? joinOf(branch) : own?.to;
    // On its own exit the `parallel` step sets `failure` anew, unless that is a field of the workflow.
    const isSetAnew = (name: string) =>
      own !== undefined &&
      name === 'failure' &&
      !branch.steps.some(({ fills }) => fills.some((fill) => fill.name === name));
    const carries = (name: string) => branch.names.has(name) && !isSetAnew(name);
    return to === undefined ? [] : [{ to, path, proves: [], role: 'join', carries }];
  });
  return [...atEnd, ...onFailure];
}
