import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { TaskSlots } from '../../workers/task-slots.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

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

test('however long a backlog lasts, half of the slots stay free for eager starts', async () => {
  const { worker, poll, pollsAfter } = slotsOfWorker(10);
  worker.hasBacklog = true;
  for (let count = 0; count < 10; count++) void poll();
  expect(await pollsAfter(60_000)).toBe(5);
});
