import { hasEnded } from '../../schemas/runs/run.ts';
import { initialState } from '../new-run.ts';
import { withAncestors, type RunState } from '../run-state.ts';
import type { RunStates, RunTree, Values } from '../run-store.ts';
import { applyChange } from '../state.ts';
import { standingOf } from '../status.ts';
import type { MemoryOptions, MemoryTables } from './store.ts';
import type { Index } from './table-index.ts';

export function runsInMemory({ tables, clock, chance, loadPlan }: MemoryOptions, values: Values): RunStates {
  const { runs, steps, indexes } = tables;
  const present = (id: string) => (runs.get(id)?.deleted ? undefined : runs.get(id));
  const withKey = (key: string | undefined) =>
    key === undefined ? undefined : indexes.runsByKey.find(runs, [key])[0];
  function insert(run: RunState): RunState {
    runs.set(run._id, run);
    steps.set(run._id, []);
    indexes.runsByKey.add(run._id, [run.idempotencyKey]);
    indexes.runsByVisit.add(run._id, [run.parent?.visit]);
    indexes.runsByAncestor.add(run._id, run.parent?.ancestors ?? []);
    return run;
  }
  return {
    find: (id) => Promise.resolve(present(id) ?? null),
    findByKey: (key) => Promise.resolve(withKey(key) ?? null),
    async create(given) {
      const plan = await loadPlan(given.plan);
      const run = await initialState(given, { id: chance.newId('run'), plan, now: clock.now(), values });
      const earlier = withKey(given.idempotencyKey);
      if (earlier) return earlier;
      const workflow = `${run.workspace}/${run.workflow}`;
      indexes.runsByWorkflow.add(run._id, [workflow]);
      return insert({ ...run, number: indexes.runsByWorkflow.count(workflow) });
    },
    createBranch: (branch) => Promise.resolve(withKey(branch.idempotencyKey) ?? insert(branch)),
    change({ _id, revision }, change) {
      const before = runs.get(_id);
      if (before?.revision !== revision) return Promise.resolve(null);
      const after = applyChange(before, change);
      runs.set(_id, after);
      if (change.finished) steps.get(_id)?.push(change.finished);
      return Promise.resolve(after);
    },
    findFinishedStep: (id, position) => Promise.resolve(steps.get(id)?.[position]),
    findFinishedSteps: (id) => Promise.resolve([...(steps.get(id) ?? [])]),
    findProgress: (ids) => Promise.resolve(ids.flatMap((id) => present(id) ?? [])),
    markDue(id, change, atStep) {
      const run = runs.get(id);
      if (
        run &&
        !hasEnded(run.status) &&
        !run.waiting &&
        (atStep === undefined || run.current.step === atStep)
      )
        runs.set(id, applyChange(run, { set: change }));
      return Promise.resolve();
    },
    setCheckTime({ _id, revision }, checkAt) {
      const run = runs.get(_id);
      if (run?.revision === revision) runs.set(_id, { ...run, checkAt });
      return Promise.resolve();
    },
  };
}

export function treeInMemory({ runs, indexes }: MemoryTables): RunTree {
  const selecting =
    (index: Index) =>
    (keys: string[], matches: (run: RunState) => boolean = () => true, count = Infinity) =>
      Promise.resolve(index.find(runs, keys).filter(matches).slice(0, count));
  const calledBy = selecting(indexes.runsByVisit);
  const below = selecting(indexes.runsByAncestor);
  const idsOf = async (found: Promise<RunState[]>) => (await found).map(({ _id }) => _id);
  const isBusy = (run: RunState) =>
    !hasEnded(run.status) && !['waiting', 'sleeping'].includes(standingOf(run));
  return {
    findChildren: (visit) => calledBy([visit]),
    findBranches: (visit) => calledBy([visit], ({ branch }) => branch !== undefined),
    findBusyChildren: (visit) => calledBy([visit], isBusy),
    hasChildIn: async (visit, statuses) =>
      (await calledBy([visit], ({ status }) => statuses.includes(status))).length > 0,
    findChildrenFailedBefore: (visit, ticket, count) =>
      calledBy([visit], ({ status, parent }) => status === 'failed' && parent?.ticket !== ticket, count),
    async *readChildEnds(_parent, visit) {
      yield* await calledBy([visit]);
    },
    idsOfChildrenBeside: (run, visit, count) =>
      idsOf(below([run], ({ parent }) => parent?.run === run && parent.visit !== visit, count)),
    findDescendants: (run, statuses, count) => below([run], ({ status }) => statuses.includes(status), count),
    findWaitingBelow: (id, status, count) =>
      below([id], (run) => run.status === status && !!run.waiting?.deciders.length, count),
    idsOfDescendants: (ids, count) => idsOf(below(ids, undefined, count)),
    addFiles(holder, files) {
      for (const file of files) {
        for (const run of withAncestors(holder).flatMap((id) => runs.get(id) ?? []))
          if (!run.files.some(({ id }) => id === file.id))
            runs.set(run._id, { ...run, files: [...run.files, file] });
      }
      return Promise.resolve();
    },
  };
}
