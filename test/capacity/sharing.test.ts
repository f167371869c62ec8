import { describe, expect, test } from '@jest/globals';
import { Places } from '../../capacity/places.ts';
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

  test('a failure reaches those in the queue, and no other key or later read', async () => {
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

describe("a worker's places", () => {
  const takeAll = (places: Places, holder: string) =>
    Array.from({ length: 200 }, () => places.take(holder)).filter((leave) => leave !== undefined);

  test('of 200 calls of one tool, those beyond its share are turned away at once', () => {
    const places = new Places({ perHolder: 32, inAll: 96 });
    const held = takeAll(places, 'quick');
    expect(held).toHaveLength(32);
    held[0]?.();
    expect(takeAll(places, 'quick')).toHaveLength(1);
  });

  test('however many one holder asks for, as many are left for the others', () => {
    const places = new Places({ inAll: 16 });
    const held = ['a', 'b', 'c', 'd', 'e', 'f'].map((holder) => takeAll(places, holder));
    expect(held.map(({ length }) => length)).toEqual([8, 4, 2, 1, 1, 0]);
    for (const leave of held.flat()) leave();
    expect(takeAll(places, 'f')).toHaveLength(8);
  });
});
