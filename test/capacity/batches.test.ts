import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { batched } from '../../store/batches.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** Commands that last until the test ends them. */
function commands() {
  const sent: { items: string[]; end: (result: string) => void; fail: (error: Error) => void }[] = [];
  const call = batched(
    (items: string[]) => new Promise<string>((end, fail) => sent.push({ items, end, fail })),
  );
  const itemsAfter = async (ms: number) =>
    jest.advanceTimersByTimeAsync(ms).then(() => sent.map(({ items }) => items));
  return { sent, call, itemsAfter };
}

test('a lone call goes out at once, and those that come meanwhile share the next command', async () => {
  const { sent, call, itemsAfter } = commands();
  const shares = [call('a')];
  expect(await itemsAfter(0)).toEqual([['a']]);
  shares.push(call('b'), call('c'));
  expect(await itemsAfter(10)).toEqual([['a']]);
  sent[0].end('first');
  expect(await itemsAfter(1)).toEqual([['a'], ['b', 'c']]);
  sent[1].end('second');
  expect(await Promise.all(shares)).toEqual([
    { result: 'first', index: 0 },
    { result: 'second', index: 0 },
    { result: 'second', index: 1 },
  ]);
});

test('a command that fails takes only its own callers with it', async () => {
  const { sent, call, itemsAfter } = commands();
  const failing = call('a');
  await itemsAfter(0);
  const next = call('b');
  sent[0].fail(new Error('lost'));
  await expect(failing).rejects.toThrow('lost');
  await itemsAfter(1);
  sent[1].end('second');
  expect(await next).toMatchObject({ result: 'second' });
});

test('a command that hangs does not hold up the others', async () => {
  const { call, itemsAfter } = commands();
  void call('a');
  await itemsAfter(0);
  void call('b');
  expect(await itemsAfter(101)).toEqual([['a'], ['b']]);
});
