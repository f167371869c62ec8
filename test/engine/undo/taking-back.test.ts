import { describe, expect, test } from '@jest/globals';
import { isNeededForUndo } from '../../../engine/undo/outcome.ts';
import { calls, finishes } from '../../support/model.ts';
import { Desk } from '../votes/support.ts';
import {
  cancellations,
  cancelledIds,
  cancelling,
  chain,
  engine,
  fail,
  mail,
  order,
  outcomeOf,
  skip,
  undoRun,
  useEngine,
} from './support.ts';

useEngine();

const buyer = (use: object) => ({
  id: 'buy',
  kind: 'agent',
  instruction: 'Buy.',
  tools: [{ tool: 'erp.order', undo: cancelling, ...use }],
});

describe('what is taken back', () => {
  test('the finished writes, newest first, and those without an undo are left', async () => {
    const run = await engine.start(chain(order('desk'), mail, order('chair'), fail));
    const undo = await undoRun(run);
    expect(cancelledIds()).toEqual(['R-2', 'R-1']);
    expect(undo.state).toMatchObject({ undoes: { run: run.id }, number: 2 });
    expect(undo.state.parent).toBeUndefined();
    expect(await outcomeOf(run)).toEqual({ status: 'completed', left: ['mail: no_undo'] });
    expect(run.status).toBe('failed');
  });

  test('neither a refused write nor one that only found something', async () => {
    engine.erp.on('/orders', (_request, count) =>
      count === 3 ? { status: 400 } : { body: { id: `R-${count}`, created: count === 1 } },
    );
    const run = await engine.start(chain(order('new'), order('found'), order('refused')));
    await undoRun(run);
    expect(cancelledIds()).toEqual(['R-1']);
    expect(await outcomeOf(run)).toEqual({ status: 'completed', left: [] });
  });

  test('the writes of children, items and branches, each under its own plan', async () => {
    engine.publish(
      'child',
      chain(order('inner', { undo: { ...cancelling, input: { id: 'child {{ result.id }}' } } })),
    );
    const run = await engine.start({
      trigger: { type: 'manual' },
      steps: [
        order('first', { next: 'list' }),
        { id: 'list', kind: 'call', workflow: 'child', each: [1, 2], next: 'both' },
        { id: 'both', kind: 'parallel', branches: ['left', 'right'], next: 'fail' },
        order('left'),
        order('right'),
        fail,
      ],
    });
    await undoRun(run);
    expect(cancelledIds()).toEqual(['R-5', 'R-4', 'child R-3', 'child R-2', 'R-1']);
  });

  test('more writes than one page of the list holds', async () => {
    engine.publish('child', chain(order('inner')));
    const each = Array.from({ length: 60 }, (_, index) => index);
    await undoRun(
      await engine.start(chain({ id: 'list', kind: 'call', workflow: 'child', each } as never, fail)),
    );
    expect(cancelledIds()).toEqual(each.map((index) => `R-${60 - index}`));
  });

  test("the writes of an agent's tool", async () => {
    engine.model.script(calls('erp__order', { item: 'desk' }), finishes({}));
    await undoRun(await engine.start(chain(buyer({ approval: false }), fail)));
    expect(cancelledIds()).toEqual(['R-1']);
  });
});

describe('what an undo sees', () => {
  test("each visit's result and input, and the fields as they were then", async () => {
    const input = {
      id: '{{ number }}',
      item: '{{ input.item }}',
      turn: '{{ turn }}',
      run: '{{ run.number }}',
    };
    const run = await engine.start({
      trigger: { type: 'manual' },
      steps: [
        { id: 'begin', kind: 'set', fills: { turn: 1 }, next: 'buy' },
        order('buy', {
          input: { item: 'item {{ turn }}' },
          fills: { number: '{{ result.id }}' },
          undo: { ...cancelling, input },
          next: 'count',
        }),
        { id: 'count', kind: 'set', fills: { turn: '{{ turn | plus: 1 }}' }, next: 'again' },
        {
          id: 'again',
          kind: 'condition',
          rules: [{ field: 'turn', op: 'lte', value: 2, next: 'buy' }],
          otherwise: 'fail',
        },
        fail,
      ],
    });
    await undoRun(run);
    expect(cancellations()).toEqual([
      { id: 'R-2', item: 'item 2', turn: 2, run: 1 },
      { id: 'R-1', item: 'item 1', turn: 1, run: 1 },
    ]);
  });

  test("the input with the approver's edits", async () => {
    const undo = { ...cancelling, input: { item: '{{ input.item }}' }, approval: false };
    const run = await engine.start(chain(order('desk', { approval: true, undo }), fail));
    await run.approve({ edits: { item: 'table' } });
    await undoRun(run);
    expect(cancellations()).toEqual([{ item: 'table' }]);
  });

  test('it goes only to the account that its write went to', async () => {
    const { tools } = engine.ports;
    const { connect } = tools;
    const sender = { identity: 'sales@example.com', workflows: [] };
    const demanded: unknown[] = [];
    tools.connect = (step, call, terms, use) => {
      demanded.push(terms?.sentAs);
      return connect(step, call, terms, (ready) => use({ ...ready, sender }));
    };
    await undoRun(await engine.start(chain(order('desk'), fail)));
    expect(demanded).toEqual([undefined, sender]);
  });

  test("the action's own fills as they came out then, with its approval and its time", async () => {
    const fills = { signer: '{{ approval.by }}', day: "{{ 'now' | date: '%Y-%m-%d' }}" };
    const undo = { ...cancelling, input: { signer: '{{ signer }}', day: '{{ day }}' }, approval: false };
    const run = await engine.start(chain(order('desk', { approval: true, fills, undo }), fail));
    await run.approve();
    const day = engine.now.toISOString().slice(0, 10);
    await engine.pass(3 * 24 * 3600_000);
    await undoRun(run);
    expect(cancellations()).toEqual([{ signer: 'owner', day }]);
  });

  test.each([order('desk'), buyer({ approval: false })])(
    "a person who says that an $kind's write has arrived is asked for what its undo needs",
    async (step) => {
      engine.erp.on('/orders', () => 'drop');
      engine.model.script(calls('erp__order', { item: 'desk' }), finishes({}));
      const run = await engine.start(chain(step, fail));
      expect(run.wait).toMatchObject({ reason: 'outcome_unknown', needs: [{ name: 'result.id' }] });
      await run.resume({ outcome: 'done' });
      expect(run.wait).toMatchObject({ reason: 'result_needed' });
      await run.resume({ result: { id: 'X-7' } });
      await undoRun(run);
      expect(cancelledIds()).toEqual(['X-7']);
    },
  );
});

describe('approval', () => {
  test("by default that of the write, worked out on the write's own input", async () => {
    engine.members.add('boss');
    const approval = {
      when: { field: 'input.item', op: 'eq', value: 'car' },
      approvers: ['{{ input.boss }}'],
    };
    const buy = (id: string) => order(id, { input: { item: id, boss: 'boss' }, approval });
    const run = await engine.start(chain(buy('car'), buy('pen'), fail));
    await run.approve({ by: 'boss' });
    const undo = await undoRun(run);
    expect(cancelledIds()).toEqual(['R-2']);
    expect(undo.wait).toMatchObject({
      title: 'Undo: car',
      deciders: ['boss'],
      tool: 'erp.cancel',
      input: { id: 'R-1' },
    });
    await undo.approve({ by: 'boss' });
    expect(cancelledIds()).toEqual(['R-2', 'R-1']);
  });

  test('it needs as many people as its write did, says that it is an undo, and cannot be turned against another write', async () => {
    for (const member of ['anna', 'ben']) engine.members.add(member);
    const approval = {
      title: 'Order {{ input.item }}',
      approvers: ['owner', 'anna', 'ben'],
      count: '{% if input.item == "car" %}2{% else %}1{% endif %}',
      exclude: '{{ run.startedBy }}',
    };
    const run = await engine.start(chain(order('car', { approval }), fail));
    await new Desk(engine, run).approve('anna');
    await new Desk(engine, run).approve('ben');
    const undo = await undoRun(run);
    expect(undo.wait).toMatchObject({
      title: 'Undo: Order car',
      count: 2,
      deciders: ['anna', 'ben'],
      fixed: ['id'],
    });
    await new Desk(engine, undo).approve('anna');
    expect(cancelledIds()).toEqual([]);
    await new Desk(engine, undo).approve('ben');
    expect(cancelledIds()).toEqual(['R-1']);
  });

  test("a rejection ends the undo without taking the write's onReject, and the rest is left", async () => {
    const run = await engine.start(
      chain(order('desk'), order('car', { approval: { onReject: 'fail' } }), order('pen'), fail),
    );
    await run.approve();
    await (await undoRun(run)).reject();
    expect(cancelledIds()).toEqual(['R-3']);
    expect(await outcomeOf(run)).toEqual({
      status: 'rejected',
      left: ['car: rejected', 'desk: not_reached'],
    });
  });

  test.each(['rejection', 'deadline'])(
    'after a %s, the older writes can still be taken back',
    async (end) => {
      const undo = { ...cancelling, approval: { timeoutSeconds: 60 } };
      const run = await engine.start(chain(order('desk'), order('car', { undo }), fail));
      const undoing = await undoRun(run);
      await (end === 'rejection' ? undoing.reject() : engine.pass(61_000));
      await expect(undoing.retry()).rejects.toThrow('this one is rejected');
      expect(await isNeededForUndo(engine.ports, run.state)).toBe(true);
      await skip(undoing);
      expect(cancelledIds()).toEqual(['R-1']);
      expect(await outcomeOf(run)).toEqual({ status: 'completed', left: ['car: rejected'] });
    },
  );

  test('a rejection of the last undo is final, and frees the run for deletion', async () => {
    const run = await engine.start(chain(order('desk', { undo: { ...cancelling, approval: true } }), fail));
    const undoing = await undoRun(run);
    await undoing.reject();
    await expect(skip(undoing)).rejects.toThrow('at its last write');
    expect(await isNeededForUndo(engine.ports, run.state)).toBe(false);
  });

  /** An order of this amount, which is a field of the run, that waits for approval. */
  function startOrderOf(amount: number, approval: object) {
    for (const member of ['anna', 'ben', 'boss']) engine.members.add(member);
    const begin = { id: 'begin', kind: 'set', fills: { amount } };
    return engine.start(chain(begin, order('car', { input: { amount: '{{ amount }}' }, approval }), fail));
  }

  test('it needs the people that an edit of its write called for', async () => {
    const run = await startOrderOf(9000, {
      approvers: ['anna', '{% if amount > 10000 %}boss{% else %}ben{% endif %}'],
      count: '{% if amount > 10000 %}2{% else %}1{% endif %}',
    });
    await new Desk(engine, run).approve('anna', { amount: 90_000 });
    await new Desk(engine, run).approve('boss');
    expect((await undoRun(run)).wait).toMatchObject({ count: 2, deciders: ['anna', 'boss'] });
  });

  test('it asks if its write did, although an edit has brought that below the threshold', async () => {
    const run = await startOrderOf(5000, { when: { field: 'input.amount', op: 'gt', value: 1000 } });
    await run.approve({ edits: { amount: 500 } });
    expect((await undoRun(run)).wait).toMatchObject({ type: 'approval' });
    expect(cancelledIds()).toEqual([]);
  });

  test('it is escalated only after its own time', async () => {
    const run = await startOrderOf(1, { approvers: ['anna'], escalate: { afterSeconds: 60, to: ['boss'] } });
    await engine.pass(61_000);
    await new Desk(engine, run).review();
    await new Desk(engine, run).approve('boss');
    const desk = new Desk(engine, await undoRun(run));
    expect(await desk.deciders()).toEqual(['anna']);
    await engine.pass(61_000);
    await desk.review();
    expect(await desk.deciders()).toEqual(['anna', 'boss']);
  });

  test('an approver cannot aim it elsewhere where the write has an exclusion', async () => {
    const run = await startOrderOf(1, { approvers: ['anna', 'owner'], exclude: '{{ run.startedBy }}' });
    await new Desk(engine, run).approve('anna');
    const desk = new Desk(engine, await undoRun(run));
    await expect(desk.approve('anna', { id: 'R-9' })).rejects.toThrow('locked');
  });

  test("an approver cannot change in it what an agent's tool has fixed", async () => {
    const undo = { ...cancelling, input: { from: '{{ input.account }}' } };
    engine.model.script(calls('erp__order', { item: 'desk' }), finishes({}));
    const run = await engine.start(chain(buyer({ fixed: { account: 'A-1' }, undo }), fail));
    await run.approve();
    expect((await undoRun(run)).wait).toMatchObject({ input: { from: 'A-1' }, fixed: ['from'] });
  });
});

describe('an undo that goes wrong', () => {
  const threeOrders = () => engine.start(chain(order('desk'), order('car'), order('pen'), fail));

  test('a retry goes on without repeating a write', async () => {
    engine.erp.on('/cancellations', (_request, count) => ({ status: count === 2 ? 400 : 200 }));
    const run = await threeOrders();
    const undo = await undoRun(run);
    expect(await outcomeOf(run)).toEqual({ status: 'failed', left: [] });
    await undo.retry();
    expect(cancelledIds()).toEqual(['R-3', 'R-2', 'R-2', 'R-1']);
    expect(undo.status).toBe('completed');
  });

  test('one that the service keeps refusing can be skipped', async () => {
    engine.erp.on('/cancellations', ({ json }) => ({ status: json?.id === 'R-2' ? 404 : 200 }));
    const run = await threeOrders();
    await skip(await undoRun(run));
    expect(cancelledIds()).toEqual(['R-3', 'R-2', 'R-1']);
    expect(await outcomeOf(run)).toEqual({ status: 'completed', left: ['car: skipped'] });
    await expect(skip(run)).rejects.toThrow('Only an undo run');
  });

  test('one whose outcome is unknown is not sent again, and is left if it is discarded', async () => {
    engine.erp.on('/cancellations', (_request, count) => (count === 2 ? 'drop' : {}));
    const run = await threeOrders();
    const undo = await undoRun(run);
    expect(undo.wait).toMatchObject({ reason: 'outcome_unknown' });
    await undo.discard();
    expect(cancelledIds()).toEqual(['R-3', 'R-2']);
    expect(await outcomeOf(run)).toEqual({
      status: 'cancelled',
      left: ['car: undo_in_doubt', 'desk: not_reached'],
    });
  });
});
