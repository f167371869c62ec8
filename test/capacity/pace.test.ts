import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { Pace } from '../../capacity/pace.ts';
import { EagerStarts } from '../../domain/eager-starts.ts';
import { TaskSlots } from '../../workers/task-slots.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** Pieces of work that last until the test ends them. The first letter of a name is the workspace. */
function piecesOfWork(idleMs = () => 0) {
  const pace = new Pace({ atOnce: 3, atOnceIfCrowded: 1, idleMs });
  const begun = new Map<string, { end: () => void; fail: (error: Error) => void }>();
  const add = (name: string) =>
    pace.run(name.charAt(0), () => new Promise<void>((end, fail) => begun.set(name, { end, fail })));
  const namesAfter = async (ms: number) => {
    await jest.advanceTimersByTimeAsync(ms);
    return [...begun.keys()];
  };
  return { pace, begun, add, namesAfter };
}

test("a workspace's burst waits, and another workspace does not wait behind it", async () => {
  const { pace, add, namesAfter } = piecesOfWork();
  for (const name of ['a1', 'a2', 'a3', 'a4', 'b1']) void add(name);
  expect(await namesAfter(0)).toEqual(['a1', 'a2', 'a3', 'b1']);
  expect([pace.hasBacklog('a'), pace.hasBacklog('b'), pace.hasAnyBacklog()]).toEqual([true, false, true]);
});

test('with a backlog, fewer are under way at a time', async () => {
  const { begun, add, namesAfter } = piecesOfWork();
  for (const name of ['a1', 'a2', 'a3', 'a4', 'a5']) void add(name);
  await namesAfter(0);
  for (const name of ['a1', 'a2']) begun.get(name)?.end();
  expect(await namesAfter(0)).toHaveLength(3);
  begun.get('a3')?.end();
  expect(await namesAfter(0)).toEqual(['a1', 'a2', 'a3', 'a4']);
});

test('room is kept for another workspace between its steps, and not for longer', async () => {
  const { add, namesAfter } = piecesOfWork();
  for (const name of ['b1', 'a1', 'a2']) void add(name);
  expect(await namesAfter(0)).toEqual(['b1', 'a1']);
  await namesAfter(1500);
  for (const name of ['a3', 'a4', 'a5']) void add(name);
  expect(await namesAfter(0)).toHaveLength(6);
});

test.each([
  ['soon if the event loop is idle', () => Date.now(), 50],
  ['after half a second if it is not', () => 0, 500],
])('work that waits for a service stops counting %s', async (_when, idleMs, afterMs) => {
  const { add, namesAfter } = piecesOfWork(idleMs);
  for (const name of ['a1', 'a2', 'a3', 'a4']) void add(name);
  expect(await namesAfter(afterMs - 1)).toHaveLength(3);
  expect(await namesAfter(1)).toHaveLength(4);
});

test('work that fails passes its error on, and makes room', async () => {
  const { begun, add, namesAfter } = piecesOfWork();
  const failing = add('a1');
  for (const name of ['a2', 'a3', 'a4']) void add(name);
  await namesAfter(0);
  begun.get('a1')?.fail(new Error('broken'));
  await expect(failing).rejects.toThrow('broken');
  expect(await namesAfter(0)).toContain('a4');
});

function slotsOfWorker(inAll: number) {
  const worker = { hasBacklog: false, polls: 0 };
  const slots = new TaskSlots({ inAll, hasBacklog: () => worker.hasBacklog, trickleMs: 200 });
  const poll = (abort = new AbortController().signal) =>
    slots.reserveSlot({}, abort).then(() => worker.polls++);
  const pollsAfter = async (ms: number) => jest.advanceTimersByTimeAsync(ms).then(() => worker.polls);
  return { worker, slots, poll, pollsAfter };
}

test('a worker with a backlog takes one task now and then, and an eager start at once', async () => {
  const { worker, slots, poll, pollsAfter } = slotsOfWorker(10);
  worker.hasBacklog = true;
  for (let count = 0; count < 4; count++) void poll();
  expect(slots.tryReserveSlot()).not.toBeNull();
  expect([await pollsAfter(199), await pollsAfter(1), await pollsAfter(200)]).toEqual([0, 1, 2]);
  worker.hasBacklog = false;
  slots.releaseSlot();
  expect(await pollsAfter(0)).toBe(4);
});

test('no more slots are given out than there are, and none to a poll that was given up', async () => {
  const { slots, poll, pollsAfter } = slotsOfWorker(1);
  const shutdown = new AbortController();
  void poll();
  const givenUp = poll(shutdown.signal);
  expect(await pollsAfter(1000)).toBe(1);
  expect(slots.tryReserveSlot()).toBeNull();
  shutdown.abort(new Error('shut down'));
  await expect(givenUp).rejects.toThrow('shut down');
  slots.releaseSlot();
  expect(slots.tryReserveSlot()).not.toBeNull();
});

test('no eager start is under way before the workers are created, or once they may be shut down', async () => {
  const starts = new EagerStarts();
  const isEager = () => starts.offer(async (isEager) => isEager);
  expect(await isEager()).toBe(false);
  starts.open();
  const slow = starts.offer((isEager) => new Promise((end) => setTimeout(end, 100, isEager)));
  const closed = jest.fn();
  void starts.close().then(closed);
  expect(await isEager()).toBe(false);
  await jest.advanceTimersByTimeAsync(99);
  expect(closed).not.toHaveBeenCalled();
  await jest.advanceTimersByTimeAsync(1);
  expect([await slow, closed.mock.calls.length]).toEqual([true, 1]);
});
