import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fairLimit } from '../../capacity/fair-limit.ts';
import { rankBySize } from '../../capacity/fair-queue.ts';
import { MemoryBudget, NoMemory, type Job } from '../../capacity/memory-budget.ts';
import { asJob, reserveMemory } from '../../capacity/memory.ts';

test('waiting work starts by workspace in turn, and small before large', async () => {
  const limit = fairLimit(1);
  const started: string[] = [];
  const sizes = { a1: 9e6, a2: 9e6, a3: 9e6, aSmall: 20, b1: 9e6, b2: 9e6 };
  await Promise.all(
    Object.entries(sizes).map(([name, bytes]) =>
      limit({ workspace: name.charAt(0), rank: rankBySize(bytes) }, async () => void started.push(name)),
    ),
  );
  expect(started).toEqual(['a1', 'b1', 'aSmall', 'b2', 'a2', 'a3']);
});

describe('a budget of memory', () => {
  const bounds = { freeBytes: 2, poolBytes: 30, poolBytesPerWorkspace: 10, oversizedJobs: 2 };
  const patient = { patienceMs: 60_000 };
  const impatient = { patienceMs: 0 };
  const jobOf = (workspace: string): Job => ({ workspace, bytes: 0 });

  async function filledBy(workspace: string) {
    const budget = new MemoryBudget(bounds);
    const oversized = jobOf(workspace);
    await budget.reserve(oversized, 100, patient);
    await budget.reserve(jobOf(workspace), 10, patient);
    return { budget, oversized };
  }

  test("one workspace's large jobs hold up neither its small ones nor another workspace", async () => {
    const { budget } = await filledBy('a');
    await expect(budget.reserve(jobOf('a'), 3, impatient)).rejects.toThrow(NoMemory);
    await budget.reserve(jobOf('a'), 2, impatient);
    await budget.reserve(jobOf('b'), 10, impatient);
    await budget.reserve(jobOf('b'), 100, impatient);
  });

  test('an urgent job is the next of its workspace', async () => {
    const { budget, oversized } = await filledBy('a');
    const [earlier, urgent] = [jobOf('a'), jobOf('a')];
    const waiting = budget.reserve(earlier, 100, patient);
    const granted = budget.reserve(urgent, 100, { ...patient, isUrgent: true });
    budget.release(oversized);
    await granted;
    expect(earlier.bytes).toBe(0);
    budget.release(urgent);
    await waiting;
  });

  test('a job that ends while a branch of it waits keeps nothing', async () => {
    const { budget, oversized } = await filledBy('a');
    let branch: Promise<void> | undefined;
    await asJob(budget, { workspace: 'a' }, async () => {
      branch = reserveMemory(100);
    });
    budget.release(oversized);
    await branch;
    await expect(budget.reserve(jobOf('a'), 100, impatient)).resolves.toBeUndefined();
  });

  test('jobs that grow bit by bit all end, and together stay within the bound', async () => {
    const growth = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 5 });
    const plans = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', 'd'), growth), { maxLength: 30 });
    await fc.assert(
      fc.asyncProperty(plans, async (planned) => {
        const budget = new MemoryBudget(bounds);
        const jobs: Job[] = [];
        await Promise.all(
          planned.map(async ([workspace, steps]) => {
            const job = jobOf(workspace);
            jobs.push(job);
            for (const bytes of steps) {
              await budget.reserve(job, bytes, patient);
              const held = jobs.map((each) => each.bytes).filter((each) => each > bounds.freeBytes);
              const pooled = held.sort((a, b) => b - a).slice(bounds.oversizedJobs);
              expect(pooled.reduce((sum, each) => sum + each, 0)).toBeLessThanOrEqual(bounds.poolBytes);
              await nextTurn();
            }
            budget.release(job);
          }),
        );
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
