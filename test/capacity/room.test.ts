import { describe, expect, test } from '@jest/globals';
import { DiskRoom } from '../../capacity/disk-room.ts';
import { Shares } from '../../capacity/shares.ts';

const MiB = 1024 * 1024;

describe('a disk that fills', () => {
  function diskWith(freeMiB: number) {
    const disk = { freeMiB, now: 0 };
    const room = new DiskRoom(
      async () => disk.freeMiB * MiB,
      () => disk.now,
    );
    return { disk, room };
  }

  test('uploads that come together are refused before the disk shows them, and others go on', async () => {
    const { room } = diskWith(650);
    const uploads = Array.from({ length: 6 }, () => room.admit('a', 48 * MiB, 'new work'));
    expect(await Promise.all(uploads)).toEqual([true, true, false, false, false, false]);
    expect(await room.admit('b', 4096, 'new work')).toBe(true);
    expect(await room.admit('a', 16 * MiB, 'open run')).toBe(true);
  });

  test('what the disk shows already is not counted twice', async () => {
    const { disk, room } = diskWith(650);
    await room.admit('a', 96 * MiB, 'new work');
    disk.freeMiB -= 3 * 96;
    expect(await room.admit('b', 10 * MiB, 'new work')).toBe(true);
  });

  test.each([
    [400, [true, true, true, true]],
    [300, [false, true, true, true]],
    [240, [false, false, true, true]],
    [150, [false, false, false, true]],
  ])(
    'with %i MiB free, large work stops first and small values of open runs last',
    async (free, expected) => {
      const { room } = diskWith(free);
      expect([
        await room.admit('a', 4 * MiB, 'new work'),
        await room.admit('b', 4096, 'new work'),
        await room.admit('c', 4 * MiB, 'open run'),
        await room.admit('d', 4096, 'open run'),
      ]).toEqual(expected);
    },
  );

  test('runs that store very many small values are stopped, and go on later', async () => {
    const { disk, room } = diskWith(300);
    for (let value = 0; value < 4000; value++) room.count('a', 16 * 1024, 'open run');
    expect(await room.admit('a', 256, 'open run')).toBe(false);
    disk.now += 3 * 60_000;
    expect(await room.admit('a', 256, 'open run')).toBe(true);
  });

  test('a disk with a gigabyte free slows nobody down', async () => {
    const { room } = diskWith(1024);
    for (let file = 0; file < 100; file++) expect(await room.admit('a', 25 * MiB, 'new work')).toBe(true);
  });
});

test('neither a sender nor a workspace can hold all bytes, and what is given back is free again', () => {
  const shares = new Shares({ perSender: 4, perWorkspace: 6, inAll: 10 });
  const take = (workspace: string, name: string, bytes: number) => shares.take({ workspace, name }, bytes);
  expect([take('a', 'x', 4), take('a', 'x', 1)]).toEqual([true, false]);
  expect([take('a', 'y', 2), take('a', 'z', 1)]).toEqual([true, false]);
  expect([take('b', 'x', 4), take('c', 'x', 1)]).toEqual([true, false]);
  shares.giveBack({ workspace: 'a', name: 'x' }, 4);
  expect(take('a', 'z', 4)).toBe(true);
});
