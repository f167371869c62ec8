// Code that is about to hold a large value calls `reserveMemory`. That happens deep inside the HTTP client
// and the store, so the job that pays for it is found through the async context and not passed along.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { Job, MemoryBudget, WaitTerms } from './memory-budget.ts';

/** Longer than any one job takes, so that only a budget that is stuck ends a wait. */
export const longestWaitMs = 15 * 60_000;

interface JobOptions {
  /** A request learns it later, and says so with `chargeTo`. */
  workspace?: string;
  /** How long the job waits for memory, unless a reservation says otherwise. */
  patienceMs?: number;
}

interface Context {
  budget: MemoryBudget;
  job: Job;
  patienceMs: number;
  isOver: boolean;
  /** Parallel branches of a job can wait at the same time. `ms` is the length of the waits that are over. */
  waits: { open: number; since: number; ms: number };
}

const contexts = new AsyncLocalStorage<Context>();

/** Runs `work` as one job. What it reserves is given back when it ends. */
export async function asJob<T>(
  budget: MemoryBudget,
  { workspace = '', patienceMs = longestWaitMs }: JobOptions,
  work: () => Promise<T>,
): Promise<T> {
  const job = { workspace, bytes: 0 };
  const context = { budget, job, patienceMs, isOver: false, waits: { open: 0, since: 0, ms: 0 } };
  try {
    return await contexts.run(context, work);
  } finally {
    context.isOver = true;
    budget.release(job);
  }
}

/** Says whose job this is. Call it before the job loads anything. */
export function chargeTo(workspace: string): void {
  const job = contexts.getStore()?.job;
  if (job?.bytes === 0) job.workspace = workspace;
}

/** Empty outside a job, and in one that serves no workspace. */
export function currentWorkspace(): string {
  return contexts.getStore()?.job.workspace ?? '';
}

/** Waits until the current job may use `bytes` more, or throws `NoMemory`. Outside a job it does nothing. */
export async function reserveMemory(bytes: number, terms: Partial<WaitTerms> = {}): Promise<void> {
  const context = contexts.getStore();
  if (!context || context.isOver) return;
  const { budget, job, patienceMs, waits } = context;
  if (waits.open++ === 0) waits.since = performance.now();
  try {
    await budget.reserve(job, bytes, { patienceMs, ...terms });
  } finally {
    if (--waits.open === 0) waits.ms += performance.now() - waits.since;
  }
  // A job can end while one of its parallel branches still waits here.
  if (contexts.getStore()?.isOver) budget.release(job);
}

/** For a job that goes on after it has let go of its large values. */
export function releaseMemory(): void {
  const context = contexts.getStore();
  context?.budget.release(context.job);
}

/** Like `setTimeout`, but its clock stands still while the current job waits for memory. Returns what cancels it. */
export function setWorkTimeout(onTimeout: () => void, ms: number): () => void {
  const waits = contexts.getStore()?.waits ?? { open: 0, since: 0, ms: 0 };
  const clock = () => (waits.open > 0 ? waits.since : performance.now()) - waits.ms;
  const dueAt = clock() + ms;
  const shortestRecheckMs = 100;
  let timer = setTimeout(function check() {
    const leftMs = dueAt - clock();
    // A timer can fire a millisecond early.
    if (leftMs <= 2) onTimeout();
    else timer = setTimeout(check, Math.max(leftMs, shortestRecheckMs));
  }, ms);
  return () => clearTimeout(timer);
}
