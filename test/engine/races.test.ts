import { describe, expect, test } from '@jest/globals';
import { commit } from '../../engine/commit.ts';
import { drive } from '../../engine/drive.ts';
import type { Ports } from '../../engine/ports.ts';
import type { PartKey } from '../../schemas/runs/execution.ts';
import { calls, finishes } from '../support/model.ts';
import { TestEngine } from './support/engine.ts';
import type { TestRun } from './support/run.ts';

// Two workers at the same step, as after a timeout in Temporal. Each case is a race that could make a write twice.

const tools = {
  book: { method: 'POST', path: '/bookings' },
  book_keyed: { method: 'POST', path: '/bookings', idempotencyHeader: 'Idempotency-Key' },
  book_elsewhere: { method: 'POST', path: '/elsewhere' },
};
const trigger = { type: 'form', fields: {} };
const book = { id: 'book', kind: 'action', tool: 'erp.book', approval: false };
const fallback = { ...book, id: 'fallback', tool: 'erp.book_elsewhere' };

const keyOf = ({ id, state }: TestRun, part: Partial<PartKey> = {}): PartKey => ({
  run: id,
  attempt: state.attempt,
  position: 0,
  ...part,
});
const pathsAt = ({ erp }: TestEngine) => erp.requests.map(({ path }) => path);

/** A place at which a worker stands still until the test lets it go on. */
class Gate {
  open!: () => void;
  private arrive!: () => void;
  private readonly opened = new Promise<void>((resolve) => (this.open = resolve));
  readonly reached = new Promise<void>((resolve) => (this.arrive = resolve));

  pass(): Promise<void> {
    this.arrive();
    return this.opened;
  }
}

/** A worker that freezes when it is about to connect. */
function slowToConnect(ports: Ports, gate: Gate): Ports {
  const connect: Ports['tools']['connect'] = (...args) =>
    gate.pass().then(() => ports.tools.connect(...args));
  return { ...ports, tools: { ...ports.tools, connect } };
}

/** A worker that cannot reach the service, and so fails before any claim. */
function unableToConnect(ports: Ports): Ports {
  const connect = async () =>
    ({ type: 'fault', kind: 'refused', message: 'its address is not allowed' }) as const;
  return { ...ports, tools: { ...ports.tools, connect } };
}

describe('while one worker fails a step that has onFailure: continue', () => {
  /** The second worker goes on when the first is about to store the change that `isMoment` picks. */
  async function race(isMoment: (change: Parameters<Ports['store']['runs']['change']>[1]) => boolean) {
    const engine = new TestEngine(tools);
    const run = await engine.accept({
      trigger,
      steps: [{ ...book, onFailure: 'continue', next: 'fallback' }, fallback],
    });
    const [connecting, answering, committing] = [new Gate(), new Gate(), new Gate()];
    engine.erp.on('/bookings', () => answering.pass().then(() => ({ body: {} })));
    const second = drive(slowToConnect(engine.ports, connecting), keyOf(run));
    await connecting.reached;

    const { store } = engine.ports;
    const change: typeof store.runs.change = async (state, next) => {
      if (isMoment(next)) await committing.pass();
      return store.runs.change(state, next);
    };
    const slowStore = { ...store, runs: { ...store.runs, change } };
    const first = drive({ ...unableToConnect(engine.ports), store: slowStore }, keyOf(run));
    await committing.reached;
    connecting.open();
    await Promise.race([second, answering.reached]);
    committing.open();
    await first;
    answering.open();
    await second;
    await engine.rest();
    return { engine, run };
  }

  test("the other's write, if it is sent first, keeps the run from the fallback", async () => {
    const { engine, run } = await race(() => true);
    expect(pathsAt(engine)).toEqual(['/bookings']);
    expect(run.error?.message).toContain('Before that, erp.book may have taken effect.');

    await run.retry();
    expect(run.steps.map(({ step, status }) => `${step} ${status}`)).toEqual([
      'book failed',
      'book completed',
      'fallback completed',
    ]);
    expect(engine.erp.received('/bookings')).toHaveLength(1);
  });

  test("the other's write is not sent once the first has last looked for writes", async () => {
    const { engine, run } = await race(({ finished }) => finished !== undefined);
    expect(pathsAt(engine)).toEqual(['/elsewhere']);
    expect(run.status).toBe('completed');
    expect(run.steps[0]).not.toHaveProperty('givenUp');
  });

  test('a child that the other creates too late never writes', async () => {
    const engine = new TestEngine(tools);
    engine.publish('booking', { trigger, steps: [book] });
    const supervisor = {
      id: 'work',
      kind: 'supervisor',
      goal: 'Book.',
      workflows: [{ workflow: 'booking' }],
    };
    const run = await engine.accept({
      trigger,
      steps: [
        { ...supervisor, onFailure: 'continue', next: 'fallback' },
        { ...fallback, approval: true },
      ],
    });
    const [failing, creating] = [new Gate(), new Gate()];
    engine.model.script(
      () => failing.pass().then(() => ({ status: 400 })),
      calls('workflow_booking', { reason: 'It is due.', input: {} }),
    );
    const first = drive(engine.ports, keyOf(run, { turn: 1 }));
    await failing.reached;
    await drive(engine.ports, keyOf(run, { turn: 1 }));
    const { store } = engine.ports;
    const create: typeof store.runs.create = (...args) =>
      creating.pass().then(() => store.runs.create(...args));
    const slowStore = { ...store, runs: { ...store.runs, create } };
    const second = drive({ ...engine.ports, store: slowStore }, keyOf(run, { turn: 1, call: 0 }));
    await creating.reached;
    failing.open();
    await first;
    creating.open();
    await second;

    await engine.pass(60_000);
    await run.approve();
    expect(run.children.map(({ status }) => status)).toEqual(['cancelled']);
    expect(pathsAt(engine)).toEqual(['/elsewhere']);
  });
});

describe('once a model has been told that its call was refused', () => {
  async function startAgent() {
    const engine = new TestEngine(tools);
    engine.model.script(calls('erp__book', {}), calls('erp__book', {}), finishes({}));
    const agent = {
      id: 'work',
      kind: 'agent',
      instruction: 'Book.',
      tools: [{ tool: 'erp.book', approval: false }],
    };
    const run = await engine.accept({ trigger, steps: [agent] });
    await drive(engine.ports, keyOf(run, { turn: 1 }));
    return { engine, run };
  }

  /** The model calls again, and the slow worker wakes after that call was found to repeat nothing. */
  async function expectOneWrite(engine: TestEngine, run: TestRun, connecting: Gate, slow: Promise<unknown>) {
    engine.onConnect = async () => {
      engine.onConnect = () => undefined;
      connecting.open();
      await slow;
    };
    await engine.pass(60_000);
    expect(run.status).toBe('completed');
    expect(pathsAt(engine)).toEqual(['/bookings']);
  }

  test('another worker does not make that call', async () => {
    const { engine, run } = await startAgent();
    const key = keyOf(run, { turn: 1, call: 0 });
    const connecting = new Gate();
    const slow = drive(slowToConnect(engine.ports, connecting), key);
    await connecting.reached;
    await drive(unableToConnect(engine.ports), key);
    await expectOneWrite(engine, run, connecting, slow);
  });

  test("a retry of the run does not make that call, although the refusal's worker was cut off", async () => {
    const { engine, run } = await startAgent();
    const { store } = engine.ports;
    const telling = new Gate();
    const insert: typeof store.journal.insert = (entry) =>
      telling.pass().then(() => store.journal.insert(entry));
    const slowStore = { ...store, journal: { ...store.journal, insert } };
    const refused = drive(
      { ...unableToConnect(engine.ports), store: slowStore },
      keyOf(run, { turn: 1, call: 0 }),
    );
    await telling.reached;
    await commit(engine.ports, run.state, { type: 'execution_replaced' });
    const connecting = new Gate();
    const slow = drive(slowToConnect(engine.ports, connecting), keyOf(run, { turn: 1, call: 0 }));
    await Promise.race([slow, connecting.reached]);
    telling.open();
    await refused;
    await expectOneWrite(engine, run, connecting, slow);
  });
});

test('a repeat is not sent by a worker that was suspended until the service may have forgotten its key', async () => {
  const engine = new TestEngine(tools);
  engine.erp.on('/bookings', () => 'drop');
  engine.onConnect = async () => {
    if (engine.erp.requests.length === 1) await engine.ports.clock.sleep(25 * 3600_000);
  };
  const run = await engine.start({ trigger, steps: [{ ...book, tool: 'erp.book_keyed' }] });
  expect(pathsAt(engine)).toEqual(['/bookings']);
  expect(run.wait).toMatchObject({ reason: 'outcome_unknown' });
});
