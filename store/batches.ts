const largestBatch = 100;
/** A command that takes longer may be stuck on a dead connection, and must not hold up everybody else. */
const longestWaitMs = 100;

/** What a batch has brought, and the place of the caller's own item in it. */
export interface Share<Result> {
  result: Result;
  index: number;
}

interface Caller<Item, Result> {
  item: Item;
  resolve: (share: Share<Result>) => void;
  reject: (error: unknown) => void;
}

/**
 * Lets callers share a command, which costs the driver and MongoDB about a millisecond however little it does.
 * Calls that find no command under way go out in the same turn of the event loop, and those that come meanwhile
 * share the next one. So each caller's command begins after it has asked.
 */
export function batched<Item, Result>(
  send: (items: Item[]) => Promise<Result>,
): (item: Item) => Promise<Share<Result>> {
  const waiting: Caller<Item, Result>[] = [];
  let isSending = false;

  async function answer(batch: Caller<Item, Result>[]): Promise<void> {
    try {
      const result = await send(batch.map(({ item }) => item));
      batch.forEach(({ resolve }, index) => resolve({ result, index }));
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }

  async function sendAll(): Promise<void> {
    isSending = true;
    while (waiting.length > 0) {
      // The callers of the last batch are about to make their next calls, which can then join this one.
      await new Promise(setImmediate);
      let timer;
      await new Promise((goOn) => {
        timer = setTimeout(goOn, longestWaitMs);
        void answer(waiting.splice(0, largestBatch)).then(goOn);
      });
      clearTimeout(timer);
    }
    isSending = false;
  }

  return (item) =>
    new Promise((resolve, reject) => {
      waiting.push({ item, resolve, reject });
      if (!isSending) void sendAll();
    });
}
