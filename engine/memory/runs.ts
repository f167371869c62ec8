import { hasEnded } from '../../schemas/runs/run.ts';
import { initialState } from '../new-run.ts';
import type { ParentLink, RunState } from '../run-state.ts';
import type { RunStates, RunTree, Values } from '../run-store.ts';
import { applyChange } from '../state.ts';
import { standingOf } from '../status.ts';
import type { MemoryOptions, MemoryTables } from './store.ts';

export function runsInMemory({ tables, clock, chance, loadPlan }: MemoryOptions, values: Values): RunStates {
  const { runs, steps } = tables;
  const present = (id: string) => (runs.get(id)?.deleted ? undefined : runs.get(id));
  const withKey = (key: string | undefined) =>
    key === undefined ? undefined : [...runs.values()].find((run) => run.idempotencyKey === key);
  return {
    find: (id) => Promise.resolve(present(id) ?? null),
    findByKey: (key) => Promise.resolve(withKey(key) ?? null),
    async create(given) {
      const plan = await loadPlan(given.plan);
      const run = await initialState(given, { id: chance.newId('run'), plan, now: clock.now(), values });
      const earlier = withKey(given.idempotencyKey);
      if (earlier) return earlier;
      const siblings = [...runs.values()].filter(
        ({ workspace, workflow }) => workspace === run.workspace && workflow === run.workflow,
      );
      const numbered = { ...run, number: siblings.length + 1 };
      runs.set(run._id, numbered);
      return numbered;
    },
    change({ _id, revision }, change) {
      const before = runs.get(_id);
      if (before?.revision !== revision) return Promise.resolve(null);
      const after = applyChange(before, change);
      runs.set(_id, after);
      if (change.finished) steps.set(_id, [...(steps.get(_id) ?? []), change.finished]);
      return Promise.resolve(after);
    },
    findFinishedStep: (id, position) => Promise.resolve(steps.get(id)?.[position]),
    findStandings: (ids) => Promise.resolve(ids.flatMap((id) => present(id) ?? [])),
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

export function treeInMemory({ runs }: MemoryTables): RunTree {
  const below = (matches: (link: ParentLink, run: RunState) => boolean, count = Infinity) =>
    Promise.resolve(
      [...runs.values()].filter((run) => run.parent && matches(run.parent, run)).slice(0, count),
    );
  const idsOf = async (found: Promise<RunState[]>) => (await found).map(({ _id }) => _id);
  const isBusy = (run: RunState) =>
    !hasEnded(run.status) && !['waiting', 'sleeping'].includes(standingOf(run));
  return {
    findChildren: (visit) => below((link) => link.visit === visit),
    findBusyChildren: (visit) => below((link, run) => link.visit === visit && isBusy(run)),
    hasChildIn: async (visit, statuses) =>
      (await below((link, { status }) => link.visit === visit && statuses.includes(status))).length > 0,
    findChildrenFailedBefore: (visit, ticket, count) =>
      below(
        (link, { status }) => link.visit === visit && status === 'failed' && link.ticket !== ticket,
        count,
      ),
    async *readChildEnds(_parent, visit) {
      yield* await below((link) => link.visit === visit);
    },
    idsOfChildrenBeside: (run, visit, count) =>
      idsOf(below((link) => link.run === run && link.visit !== visit, count)),
    findDescendants: (run, statuses, count) =>
      below((link, { status }) => link.ancestors.includes(run) && statuses.includes(status), count),
    findWaitingBelow: (id, status, count) =>
      below(
        (link, run) => link.ancestors.includes(id) && run.status === status && !!run.waiting?.deciders.length,
        count,
      ),
    idsOfDescendants: (ids, count) =>
      idsOf(below((link) => link.ancestors.some((id) => ids.includes(id)), count)),
  };
}
