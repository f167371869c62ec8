import { FairQueue } from './fair-queue.ts';

interface Turn {
  workspace: string;
  rank: number;
}

/** Like `p-limit`, but waiting work starts in the order of a `FairQueue`. */
export function fairLimit(concurrency: number): <T>(turn: Turn, work: () => Promise<T>) => Promise<T> {
  const queue = new FairQueue<Turn & { start: () => void }>();
  let running = 0;

  function startNext(): void {
    const next = running < concurrency ? queue.take() : undefined;
    if (!next) return;
    running++;
    next.start();
  }

  return async (turn, work) => {
    await new Promise<void>((start) => {
      queue.add({ ...turn, start });
      startNext();
    });
    try {
      return await work();
    } finally {
      running--;
      startNext();
    }
  };
}
