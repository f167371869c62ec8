// A process that asks `/healthz` until it gets a message, and then sends its slowest time. In the benchmark's own
// process, the time that it takes to send hundreds of megabytes would be counted as Stellwerk's.
import { setTimeout as sleep } from 'node:timers/promises';
import { millisecondsOf, send } from '../speed/load.ts';

const [url = ''] = process.argv.slice(2);
const over = new AbortController();
process.once('message', () => over.abort()).once('disconnect', () => over.abort());

await send(url);
process.send?.('ready');
let slowestMs = 0;
while (!over.signal.aborted) {
  slowestMs = Math.max(slowestMs, await millisecondsOf(() => send(url)).catch(() => Infinity));
  await sleep(50);
}
process.send?.(String(slowestMs));
