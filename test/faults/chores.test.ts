import { afterEach, expect, jest, test } from '@jest/globals';
import mongoose from 'mongoose';
import { pino } from 'pino';
import { doChore } from '../../domain/chores.ts';
import { DiskFull } from '../../domain/storage.ts';

const log = pino({ enabled: false });
afterEach(() => void jest.useRealTimers());

function choreThatFails(name: string, error: Error) {
  const tried: string[] = [];
  const work = async (item: string) => {
    tried.push(item);
    if (item === 'bad') throw error;
  };
  return { tried, chore: { name, idOf: String, work } };
}

test('an item that fails stops no other, and is left alone until its pause is over', async () => {
  jest.useFakeTimers();
  const { tried, chore } = choreThatFails('Pausing', new Error('Broken'));
  await doChore(log, ['bad', 'good'], chore);
  await doChore(log, ['bad', 'good'], chore);
  jest.advanceTimersByTime(2000);
  await doChore(log, ['bad'], chore);
  expect(tried).toEqual(['bad', 'good', 'good', 'bad']);
});

test('the pause doubles up to five minutes', async () => {
  jest.useFakeTimers();
  const seconds: number[] = [];
  const putOff = async (_item: string, until: Date) => seconds.push((until.getTime() - Date.now()) / 1000);
  await doChore(log, Array<string>(10).fill('bad'), {
    ...choreThatFails('Doubling', new Error('Broken')).chore,
    putOff,
  });
  expect(seconds).toEqual([2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
});

test('an outage of MongoDB ends the round, and counts against no item', async () => {
  const outage = new mongoose.mongo.MongoNetworkError('Down');
  const { tried, chore } = choreThatFails('Outage', outage);
  await expect(doChore(log, ['bad'], chore)).rejects.toBe(outage);
  await expect(doChore(log, ['bad'], chore)).rejects.toBe(outage);
  expect(tried).toEqual(['bad', 'bad']);
});

test('an item that finds no room on the disk stops no other', async () => {
  const { tried, chore } = choreThatFails('Storing', new DiskFull());
  await doChore(log, ['bad', 'good'], chore);
  expect(tried).toEqual(['bad', 'good']);
});
