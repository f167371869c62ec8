import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { Pace, Presence } from '../../capacity/pace.ts';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

/** Pieces of work that last until the test ends them. The first letter of a name is the workspace. */
function piecesOfWork(idleMs = () => 0) {
  const pace = new Pace({ atOnce: 3, atOnceIfCrowded: 1, idleMs }, new Presence());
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

test('a backlog goes on one at a time while another workspace is at work in any pace', async () => {
  const presence = new Presence();
  const terms = { atOnce: 9, atOnceIfCrowded: 3, idleMs: () => 0 };
  const [accepts, steps] = [new Pace(terms, presence), new Pace(terms, presence)];
  const ends: (() => void)[] = [];
  await steps.run('b', () => Promise.resolve());
  for (let count = 0; count < 6; count++)
    void accepts.run('a', () => new Promise<void>((end) => ends.push(end)));
  const begunAfterEnding = async (count: number) => {
    for (const end of ends.slice(0, count)) end();
    await jest.advanceTimersByTimeAsync(0);
    return ends.length;
  };
  expect([await begunAfterEnding(0), await begunAfterEnding(2), await begunAfterEnding(3)]).toEqual([
    3, 3, 4,
  ]);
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
