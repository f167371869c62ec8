import { setImmediate } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { Turns } from '../../domain/computation/turns.ts';
import { TooMany } from '../../domain/errors.ts';

const patient = { ms: 60_000, waiting: 100 };

/** Jobs are named `workspace/subject`, and last until they are finished. */
function arrange(places: { inAll: number; perWorkspace: number }) {
  const turns = new Turns(places);
  const started: string[] = [];
  const finishers: (() => void)[] = [];
  const add = (name: string, patience = patient) => {
    const [workspace = '', subject = ''] = name.split('/');
    return turns.take({ workspace, subject }, patience, () => {
      started.push(name);
      return new Promise<void>((resolve) => finishers.push(resolve));
    });
  };
  async function finishAll() {
    for (await setImmediate(); finishers.length; await setImmediate()) finishers.shift()?.();
  }
  return { started, add, finishAll };
}

test('workspaces are served in turn', async () => {
  const { started, add, finishAll } = arrange({ inAll: 1, perWorkspace: 1 });
  for (const name of ['a/1', 'a/2', 'a/3', 'a/4', 'b/1', 'b/2']) void add(name);
  await finishAll();
  expect(started).toEqual(['a/1', 'b/1', 'a/2', 'b/2', 'a/3', 'a/4']);
});

test('one template takes one place, and one workspace never takes all', async () => {
  const { started, add, finishAll } = arrange({ inAll: 3, perWorkspace: 2 });
  for (const name of ['a/loop', 'a/loop', 'a/other', 'a/third', 'b/loop']) void add(name);
  await setImmediate();
  expect(started).toEqual(['a/loop', 'a/other', 'b/loop']);
  await finishAll();
  expect(started).toHaveLength(5);
});

test('a caller without patience is sent away, and its job never starts', async () => {
  const { started, add, finishAll } = arrange({ inAll: 1, perWorkspace: 1 });
  void add('a/1');
  void add('a/2');
  await expect(add('a/3', { ...patient, waiting: 1 })).rejects.toThrow(TooMany);
  await expect(add('a/4', { ...patient, ms: 1 })).rejects.toThrow(TooMany);
  await finishAll();
  expect(started).toEqual(['a/1', 'a/2']);
});
