import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { EagerStarts } from '../../domain/eager-starts.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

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
