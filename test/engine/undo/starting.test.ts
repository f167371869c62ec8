import { describe, expect, test } from '@jest/globals';
import { commit } from '../../../engine/commit.ts';
import { cancel, retry } from '../../../engine/control.ts';
import { stopRun } from '../../../engine/stopping.ts';
import { isNeededForUndo, keepOutcomeOfUndo } from '../../../engine/undo/outcome.ts';
import { undo } from '../../../engine/undo/start.ts';
import {
  cancelledIds,
  chain,
  engine,
  fail,
  mail,
  order,
  outcomeOf,
  undoRun,
  undoRuns,
  useEngine,
} from './support.ts';

useEngine();

const undoOn = ['failed', 'rejected', 'cancelled'];
const callOf = (workflow: string, rest: object = {}) => ({ id: 'call', kind: 'call', workflow, ...rest });

/** A run that was failed from outside while its second write was in doubt. */
async function failedInDoubt(rest: object = {}) {
  engine.erp.on('/orders', (_request, count) => (count === 2 ? 'drop' : { body: { id: `R-${count}` } }));
  const run = await engine.start({ ...chain(order('desk'), order('car')), ...rest });
  await stopRun(engine.ports, run.state, 'An operator terminated the run.');
  await engine.pass(5000);
  return run;
}

describe('on request', () => {
  test('it happens once, and forbids a retry', async () => {
    const run = await engine.start(chain(order('desk'), fail));
    const stale = run.state;
    const both = await Promise.all([undo(engine.ports, stale), undo(engine.ports, stale)]);
    await engine.rest();
    expect(both.filter((each) => 'type' in each)).toEqual([expect.objectContaining({ type: 'conflict' })]);
    expect(cancelledIds()).toEqual(['R-1']);
    await expect(run.retry()).rejects.toThrow('undone');
    expect(await retry(engine.ports, stale)).toMatchObject({ type: 'conflict' });
    await expect(undoRun(undoRuns()[0]!)).rejects.toThrow('itself an undo');
  });

  test('a retry that comes first wins', async () => {
    const run = await engine.start(chain(order('desk'), fail));
    const stale = run.state;
    await retry(engine.ports, stale);
    expect(await undo(engine.ports, stale)).toMatchObject({ type: 'moved' });
  });

  test('neither an open run, nor a completed one, nor a child', async () => {
    engine.publish('child', chain(order('desk', { approval: true }), fail));
    const run = await engine.start(chain(callOf('child', { onFailure: 'continue' })));
    await expect(undoRun(run)).rejects.toThrow('this one is waiting');
    await run.children[0]!.approve();
    await expect(undoRun(run)).rejects.toThrow('this one is completed');
    await expect(undoRun(run.children[0]!)).rejects.toThrow(`together with ${run.id}`);
  });

  test('it is refused while a write is in doubt, and leaves the doubt once that is discarded', async () => {
    const run = await failedInDoubt();
    await expect(undoRun(run)).rejects.toThrow('not known whether a write of erp.order');
    await run.discard();
    await undoRun(run);
    expect(cancelledIds()).toEqual(['R-1']);
    expect(await outcomeOf(run)).toEqual({ status: 'completed', left: ['car: in_doubt'] });
  });

  test.each([
    ['the run', chain(order('desk'))],
    ['a child', chain(callOf('child'))],
    [
      'a branch',
      { steps: [{ id: 'both', kind: 'parallel', branches: ['desk', 'mail'] }, order('desk'), mail] },
    ],
  ])('the refusal names a doubt at which %s has stopped', async (_where, workflow) => {
    engine.publish('child', chain(order('desk')));
    engine.erp.on('/orders', () => 'drop');
    const run = await engine.start({ trigger: { type: 'manual' }, ...workflow });
    expect(await undo(engine.ports, run.state)).toMatchObject({ type: 'in_doubt' });
  });

  test('it waits for a write in flight, and then takes that back first', async () => {
    const run = await engine.accept(chain(order('desk'), order('car')));
    engine.erp.on('/orders', async (_request, count) => {
      if (count === 2) {
        engine.skipsTime = false;
        await cancel(engine.ports, run.state);
        await undoRun(run);
        await engine.pass(2000);
        expect(cancelledIds()).toEqual([]);
      }
      return { body: { id: `R-${count}` } };
    });
    await engine.rest();
    await engine.pass(2000);
    expect(cancelledIds()).toEqual(['R-2', 'R-1']);
  });

  /** The run is ended while its second write is in flight, and its owner asks for the undo at once. */
  async function undoneInFlight(failure: string | undefined, answer: 'drop' | { body: { id: string } }) {
    const run = await engine.accept(chain(order('desk'), order('car')));
    engine.erp.on('/orders', async (_request, count) => {
      if (count === 1) return { body: { id: 'R-1' } };
      await stopRun(engine.ports, run.state, failure);
      await undo(engine.ports, run.state);
      return answer;
    });
    await engine.rest();
    await engine.pass(5000);
    return run;
  }

  test("a failed run's write in flight is taken back once it has arrived", async () => {
    await undoneInFlight('An operator terminated the run.', { body: { id: 'R-2' } });
    expect(cancelledIds()).toEqual(['R-2', 'R-1']);
  });

  test("it is refused if a failed run's write in flight ends in doubt, which a retry can then settle", async () => {
    const run = await undoneInFlight('An operator terminated the run.', 'drop');
    expect(run.state).toMatchObject({ undo: { stage: 'refused' }, announce: { reminder: 0 } });
    await run.retry();
    await run.resume({ outcome: 'done', result: { id: 'R-2' } });
    expect(run.state).toMatchObject({ status: 'completed', undo: null });
    expect(cancelledIds()).toEqual([]);
  });

  test("a cancelled run's write in flight that ends in doubt is left", async () => {
    const run = await undoneInFlight(undefined, 'drop');
    expect(cancelledIds()).toEqual(['R-1']);
    expect(await outcomeOf(run)).toEqual({ status: 'completed', left: ['car: in_doubt'] });
  });

  test.each(['create', 'change'] as const)(
    'the relay finishes a start that broke off at %s',
    async (name) => {
      const run = await engine.start(chain(order('desk'), fail));
      const { runs } = engine.ports.store;
      const intact = { ...runs };
      const broken = () => Promise.reject(new Error('The process has died.'));
      runs.create = async (given) => {
        if (name === 'create') return broken();
        runs.change = broken;
        return intact.create(given);
      };
      await expect(undoRun(run)).rejects.toThrow('died');
      Object.assign(runs, intact);
      await expect(run.retry()).rejects.toThrow('undone');
      await engine.pass(5000);
      expect(undoRuns()).toHaveLength(1);
      expect(cancelledIds()).toEqual(['R-1']);
    },
  );

  test('after a restore, the first undo starts out in doubt', async () => {
    const run = await engine.start(chain(order('desk'), fail));
    engine.tables.runs.set(run.id, { ...run.state, restored: true });
    expect((await undoRun(run)).wait).toMatchObject({ reason: 'outcome_unknown' });
    expect(cancelledIds()).toEqual([]);
  });
});

describe('undoOn', () => {
  test.each(['approve', 'reject', 'cancel'] as const)('it undoes a run that ends after "%s"', async (act) => {
    const run = await engine.start({
      ...chain(order('desk'), { ...mail, approval: true } as never, fail),
      undoOn,
    });
    await run[act]();
    expect(cancelledIds()).toEqual(['R-1']);
    expect((await outcomeOf(run))?.status).toBe('completed');
  });

  test('it undoes only for the ends that it names', async () => {
    await engine.start({ ...chain(order('desk'), fail), undoOn: ['cancelled'] });
    await engine.start({ ...chain(order('desk')), undoOn });
    expect(undoRuns()).toEqual([]);
  });

  test("a child's counts only when it runs alone", async () => {
    engine.publish('child', { ...chain(order('desk'), fail), undoOn });
    await engine.start(chain(callOf('child')));
    expect(cancelledIds()).toEqual([]);
    await engine.start({ ...chain(callOf('child')), undoOn });
    await engine.start('child');
    expect(cancelledIds()).toEqual(['R-2', 'R-3']);
  });

  test('it is not followed for a run that is stopped because its owner is removed', async () => {
    const run = await engine.start({ ...chain(order('desk'), order('car', { approval: true })), undoOn });
    await commit(engine.ports, run.state, { type: 'stopped', isOwnerGone: true });
    await engine.pass(5000);
    expect(run.state).toMatchObject({ undo: { stage: 'refused' }, announce: { reminder: 0 } });
    expect(undoRuns()).toEqual([]);
  });

  test('nothing is taken back in the name of an owner who has left', async () => {
    engine.members.add('boss');
    const car = order('car', { approval: { approvers: ['boss'] } });
    const run = await engine.start({ ...chain(order('desk'), car), undoOn });
    engine.members.delete('owner');
    await run.reject({ by: 'boss' });
    expect(undoRuns().map(({ status }) => status)).toEqual(['interrupted']);
    expect(cancelledIds()).toEqual([]);
  });

  test('a failed undo run is not undone in turn', async () => {
    engine.erp.on('/cancellations', () => ({ status: 400 }));
    await engine.start({ ...chain(order('desk'), fail), undoOn });
    expect(undoRuns().map(({ status }) => status)).toEqual(['failed']);
  });

  test('one that is refused is announced, and the run can still be retried', async () => {
    const run = await failedInDoubt({ undoOn: ['failed'] });
    expect(run.state).toMatchObject({ undo: { stage: 'refused' }, announce: { at: engine.now } });
    await run.retry();
    await run.resume({ outcome: 'done', result: { id: 'R-2' } });
    expect(run.state).toMatchObject({ status: 'completed', undo: null });
    expect(cancelledIds()).toEqual([]);
  });
});

describe('deletion', () => {
  test('a run is needed until its undo run can go no further', async () => {
    engine.erp.on('/cancellations', (_request, count) => ({ status: count === 1 ? 400 : 200 }));
    const run = await engine.start(chain(order('desk'), fail));
    expect(await isNeededForUndo(engine.ports, run.state)).toBe(false);
    const undoing = await undoRun(run);
    expect(await isNeededForUndo(engine.ports, run.state)).toBe(true);
    await undoing.retry();
    expect(await isNeededForUndo(engine.ports, run.state)).toBe(false);
  });

  test('a run still tells what is left once its undo run is gone, and a late second undo run does nothing', async () => {
    engine.erp.on('/cancellations', (_request, count) => ({ status: count === 2 ? 400 : 200 }));
    const run = await engine.start(chain(order('desk'), order('car'), fail));
    const undoing = await undoRun(run);
    const { workspace, owner, plan, version } = run.state;
    await keepOutcomeOfUndo(engine.ports, undoing.state);
    engine.tables.runs.delete(undoing.id);
    expect(await outcomeOf(run)).toEqual({ status: 'failed', left: ['desk: not_reached'] });

    const undoes = { run: run.id, number: 1, left: [] };
    const given = { workspace, owner, plan, version, viewers: [], files: [], input: {}, fields: {}, undoes };
    await engine.ports.store.runs.create(given);
    await engine.pass(5000);
    expect(undoRuns().map(({ status }) => status)).toEqual(['skipped']);
    expect(cancelledIds()).toEqual(['R-2', 'R-1']);
  });
});
