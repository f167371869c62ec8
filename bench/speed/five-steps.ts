import { setTimeout as sleep } from 'node:timers/promises';
import { startFloor } from './floor.ts';
import { inFlight, median, oneByOne, quantile, rounded, send } from './load.ts';
import type { Peer } from './options.ts';
import { mebibytesOf, usageOf } from './processes.ts';
import { newJob, type Stage } from './stage.ts';

const width = 16;
const floodMs = 10_000;
/** For what a product does after it has answered. */
const settleMs = 1000;

interface Contestant {
  name: string;
  pids: number[];
  run: () => Promise<unknown>;
}

function contestantOf({ sink }: Stage, { name, url, pids }: Peer): Contestant {
  async function run() {
    const job = newJob();
    await send(url, { run: job });
    sink.requireBothWritesOnce(job);
  }
  return { name, pids, run };
}

async function takeTurn({ pids, run }: Contestant) {
  const times = await oneByOne(100, run);
  const before = usageOf(pids);
  const from = performance.now();
  const count = await inFlight(width, () => performance.now() - from < floodMs, run);
  const perSecond = (count * 1000) / (performance.now() - from);
  const mebibytes = mebibytesOf(pids);
  await sleep(settleMs);
  const cpu = usageOf(pids).map(({ pid, name, cpuMs }) => {
    const used = cpuMs - (before.find((each) => each.pid === pid)?.cpuMs ?? 0);
    return `${name} ${rounded(used / count)}`;
  });
  return { times, perSecond, mebibytes, cpu: cpu.join(', ') };
}

/** Read, condition, write, read, write: from the request to the result. */
export async function fiveSteps(stage: Stage) {
  const floor = await startFloor(stage);
  const contestants: Contestant[] = [
    { name: 'Stellwerk', pids: stage.pids, run: () => stage.quickRun() },
    { name: 'empty workflow', pids: [], run: floor.run },
    ...stage.options.peers.map((peer) => contestantOf(stage, peer)),
  ];
  const rows = contestants.map((each) => ({ ...each, turns: [] as Awaited<ReturnType<typeof takeTurn>>[] }));
  for (const { run } of rows) await inFlight(4, (begun) => begun < 300, run);
  for (let round = 0; round < stage.options.rounds; round++) {
    for (const row of rows) row.turns.push(await takeTurn(row));
  }
  await floor.stop();
  return rows.map(({ name, turns }) => ({
    name,
    'median (ms)': median(turns.flatMap(({ times }) => times)),
    'p95 (ms)': quantile(
      turns.flatMap(({ times }) => times),
      0.95,
    ),
    'runs/s': median(turns.map(({ perSecond }) => perSecond)),
    'by round': turns.map(({ perSecond }) => rounded(perSecond)).join(', '),
    'memory (MiB)': Math.max(...turns.map(({ mebibytes }) => mebibytes)) || '',
    'CPU a run, last round (ms)': turns.at(-1)?.cpu,
  }));
}
