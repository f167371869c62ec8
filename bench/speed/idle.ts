import { setTimeout as sleep } from 'node:timers/promises';
import { usageOf } from './processes.ts';
import type { Stage } from './stage.ts';

const settleMs = 12_000;

async function eventsInHistories({ instance }: Stage): Promise<number> {
  const { workflow } = await instance.temporal.client();
  let events = 0;
  for await (const { workflowId, runId, historyLength } of workflow.list()) {
    // The list has the length only of an execution that has closed.
    events += historyLength || (await workflow.getHandle(workflowId, runId).describe()).historyLength;
  }
  return events;
}

/** What a minute costs in which nothing happens. */
export async function idleMinute(stage: Stage) {
  const cpuMs = () => stage.pids.map((pid) => usageOf([pid]).reduce((sum, usage) => sum + usage.cpuMs, 0));
  await sleep(settleMs);
  const eventsBefore = await eventsInHistories(stage);
  const before = cpuMs();
  await sleep(60_000);
  const [node, temporal, mongo] = cpuMs().map((ms, index) => ms - (before[index] ?? 0));
  const events = (await eventsInHistories(stage)) - eventsBefore;
  return [
    { 'Node (ms)': node, 'Temporal (ms)': temporal, 'MongoDB (ms)': mongo, 'events in histories': events },
  ];
}
