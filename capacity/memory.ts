// Code that is about to hold a large value calls `reserveMemory`. That happens deep inside the HTTP client
// and the store, so the job that pays for it is found through the async context and not passed along.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Job, MemoryBudget, WaitTerms } from './memory-budget.ts';

/** Longer than any one job takes, so that only a budget that is stuck ends a wait. */
export const longestWaitMs = 15 * 60_000;

interface Context {
  budget: MemoryBudget;
  job: Job;
  /** How long the job waits for a value that it could also load when it is run again. */
  patienceMs: (workspace: string) => number;
  isOver: boolean;
}

const contexts = new AsyncLocalStorage<Context>();

/** Runs `work` as one job. What it reserves is given back when it ends. */
export async function asJob<T>(
  budget: MemoryBudget,
  work: () => Promise<T>,
  patienceMs: Context['patienceMs'] = () => longestWaitMs,
): Promise<T> {
  const context = { budget, job: { workspace: '', bytes: 0 }, patienceMs, isOver: false };
  try {
    return await contexts.run(context, work);
  } finally {
    context.isOver = true;
    budget.release(context.job);
  }
}

/** Says whose job this is. Call it before the job loads anything. */
export function chargeTo(workspace: string): void {
  const job = contexts.getStore()?.job;
  if (job?.bytes === 0) job.workspace = workspace;
}

/** Empty outside a job, and in one that serves no single workspace. */
export function currentWorkspace(): string {
  return contexts.getStore()?.job.workspace ?? '';
}

/** Waits until the current job may use `bytes` more, or throws `NoMemory`. Outside a job it does nothing. */
export async function reserveMemory(bytes: number, terms: Partial<WaitTerms> = {}): Promise<void> {
  const context = contexts.getStore();
  if (!context || context.isOver) return;
  const { budget, job } = context;
  await budget.reserve(job, bytes, { patienceMs: context.patienceMs(job.workspace), ...terms });
  // A job can end while one of its parallel branches still waits here.
  if (contexts.getStore()?.isOver) budget.release(job);
}

/** For a job that goes on after it has let go of its large values. */
export function releaseMemory(): void {
  const context = contexts.getStore();
  context?.budget.release(context.job);
}
