import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { QuickLines } from '../../activities/quick-lines.ts';
import { sharedReads } from '../../store/shared-reads.ts';

describe('shared reads', () => {
  function reader() {
    const begun: { resolve: (value: number) => void; reject: (error: Error) => void }[] = [];
    const read = sharedReads<[string], number>(
      () => new Promise((resolve, reject) => begun.push({ resolve, reject })),
    );
    return { begun, read };
  }

  test('those who ask during a read share the next one, and never the older', async () => {
    const { begun, read } = reader();
    const [first, ...later] = [read('a'), read('a'), read('a')];
    begun[0]?.resolve(1);
    expect(await first).toBe(1);
    await Promise.resolve();
    const last = read('a');
    begun[1]?.resolve(2);
    expect(await Promise.all(later)).toEqual([2, 2]);
    begun[2]?.resolve(3);
    expect(await last).toBe(3);
  });

  test('a failure reaches those in line, and no other key or later read', async () => {
    const { begun, read } = reader();
    const asked = Promise.allSettled([read('a'), read('a'), read('b')]);
    begun[0]?.reject(new Error('down'));
    begun[1]?.resolve(1);
    expect((await asked).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'fulfilled']);
    const again = read('a');
    begun[2]?.resolve(2);
    expect(await again).toBe(2);
  });
});

describe('places for quick work', () => {
  const bounds = { perLine: 1, inAll: 2, slowAfterMs: 1000 };
  afterEach(() => void jest.useRealTimers());

  test('a place goes to the next in line, and no more are given than there are', async () => {
    const lines = new QuickLines(bounds);
    const [leave] = [await lines.enter('a'), await lines.enter('b')];
    expect(await lines.enter('c')).toBeUndefined();
    const waiting = lines.enter('a');
    leave?.();
    expect(await lines.enter('c')).toBeUndefined();
    (await waiting)?.();
    expect(await lines.enter('c')).toBeDefined();
  });

  test('behind slow work the line is sent away, until that has ended', async () => {
    jest.useFakeTimers();
    const lines = new QuickLines(bounds);
    const leave = await lines.enter('a');
    const waiting = lines.enter('a');
    jest.advanceTimersByTime(1200);
    expect([await waiting, await lines.enter('a')]).toEqual([undefined, undefined]);
    expect(jest.getTimerCount()).toBe(0);
    leave?.();
    expect(await lines.enter('a')).toBeDefined();
  });
});
