import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { millisecondsOf } from '../speed/load.ts';
import { usageOf } from '../speed/processes.ts';
import { newJob } from '../speed/stage.ts';
import type { Site } from './site.ts';

const servers = /^(temporal|mongod)/;

/** Sends an input, and meanwhile probes `/healthz`, makes the other workspace's runs and samples the memory. */
export async function besideBystander({ instance, other, sink }: Site, sendInput: () => Promise<string>) {
  const faults = new Set<string>();
  const noteFault = (error: unknown) => void faults.add(String(error));
  let isOver = false;

  async function sample(pauseMs: number, measure: () => number | Promise<number>): Promise<number[]> {
    const samples: number[] = [];
    do {
      try {
        samples.push(await measure());
      } catch (error) {
        noteFault(error);
      }
      await sleep(pauseMs);
    } while (!isOver);
    return samples;
  }

  async function othersRun(): Promise<void> {
    const job = newJob();
    const { status } = await other.run('quick', { job });
    if (status !== 'completed') throw new Error(`A run of the other workspace is ${status}.`);
    sink.requireBothWritesOnce(job);
  }

  const nodeMebibytes = () =>
    usageOf([instance.process.pid])
      .filter(({ name }) => !servers.test(name))
      .reduce((sum, { mebibytes }) => sum + mebibytes, 0);

  const probe = fork(new URL('./health-probe.ts', import.meta.url), [`${other.url}/healthz`]);
  await once(probe, 'message');
  const [runs, memory, outcome] = await Promise.all([
    sample(200, () => millisecondsOf(othersRun)),
    sample(200, nodeMebibytes),
    sendInput()
      .catch(noteFault)
      .finally(() => (isOver = true)),
  ]);
  probe.send('stop');
  const [slowestMs] = (await once(probe, 'message')) as [string];
  probe.kill();
  const most = (values: number[]) => Math.round(Math.max(...values));
  return {
    outcome,
    faults: [...faults],
    healthMs: Math.round(Number(slowestMs)),
    runs: runs.length,
    runMs: most(runs),
    mebibytes: most(memory),
  };
}
