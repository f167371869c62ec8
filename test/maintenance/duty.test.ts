import { afterEach, expect, jest, test } from '@jest/globals';
import mongoose from 'mongoose';
import { pino } from 'pino';
import { doRound, isDue, type Duty, type Sweep } from '../../domain/duty.ts';
import type { WorkerServices } from '../../domain/services.ts';
import { DiskFull } from '../../domain/storage.ts';

const services = { log: pino({ enabled: false }) } as unknown as WorkerServices;
afterEach(() => void jest.useRealTimers());

/** A duty whose work throws at the item "bad". Failures are remembered by name, so each test has its own. */
function dutyThatFails(name: string, error: Error, more: Partial<Sweep<string>> = {}) {
  const tried: string[] = [];
  const work = async (item: string) => {
    tried.push(item);
    if (item === 'bad') throw error;
  };
  const sweepOf = (due: string[]): Sweep<string> => ({
    name,
    findDue: async () => due,
    idOf: String,
    work,
    ...more,
  });
  const finding = (...sweeps: string[][]): Duty => ({ everyMs: 1000, sweeps: sweeps.map(sweepOf) });
  return { tried, finding };
}

test('an item that fails stops no other, and is left alone until its pause is over', async () => {
  jest.useFakeTimers();
  const { tried, finding } = dutyThatFails('Pausing', new Error('Broken'));
  await doRound(services, finding(['bad', 'good']));
  await doRound(services, finding(['bad', 'good']));
  jest.advanceTimersByTime(2000);
  await doRound(services, finding(['bad']));
  expect(tried).toEqual(['bad', 'good', 'good', 'bad']);
});

test('the pause doubles up to five minutes', async () => {
  jest.useFakeTimers();
  const seconds: number[] = [];
  const putOff = async (_item: string, until: Date) => seconds.push((until.getTime() - Date.now()) / 1000);
  const { finding } = dutyThatFails('Doubling', new Error('Broken'), { putOff });
  await doRound(services, finding(Array<string>(10).fill('bad')));
  expect(seconds).toEqual([2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
});

test('an outage of MongoDB ends the round, and counts against no item', async () => {
  const outage = new mongoose.mongo.MongoNetworkError('Down');
  const { tried, finding } = dutyThatFails('Outage', outage);
  await expect(doRound(services, finding(['bad']))).rejects.toBe(outage);
  await expect(doRound(services, finding(['bad']))).rejects.toBe(outage);
  expect(tried).toEqual(['bad', 'bad']);
});

test('an item that finds no room on the disk stops no other, nor the next sweep', async () => {
  const { tried, finding } = dutyThatFails('Storing', new DiskFull());
  await doRound(services, finding(['bad', 'good'], ['later']));
  expect(tried).toEqual(['bad', 'good', 'later']);
});

test('a duty is due if any of its sweeps finds an item that is not pausing', async () => {
  const { finding } = dutyThatFails('Looking', new Error('Broken'));
  expect(await isDue(services, finding([], []))).toBe(false);
  expect(await isDue(services, finding([], ['bad']))).toBe(true);
  await doRound(services, finding(['bad']));
  expect(await isDue(services, finding([], ['bad']))).toBe(false);
});

test('another round follows at once only while a sweep that drains finds items', async () => {
  const draining = dutyThatFails('Draining', new Error('Broken'), { drains: true });
  const staying = dutyThatFails('Staying', new Error('Broken'));
  expect(await doRound(services, draining.finding(['good'], []))).toBe('more');
  expect(await doRound(services, draining.finding([]))).toBe('done');
  expect(await doRound(services, staying.finding(['good']))).toBe('done');
});
