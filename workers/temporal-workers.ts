import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Worker, type NativeConnection } from '@temporalio/worker';
import { createActivities } from '../activities/index.ts';
import { slowCallsAtOnce } from '../activities/slots.ts';
import { pace } from '../capacity/pace.ts';
import type { WorkerServices } from '../domain/services.ts';
import { slowQueueSuffix } from '../workflows/policies.ts';
import { timeLocalActivity } from './activity-times.ts';
import { TaskSlots } from './task-slots.ts';

const codePath = fileURLToPath(new URL('../workflow-bundle.js', import.meta.url));

/**
 * The SDK ends workflow code that has run for 5 s by the clock. That also strikes when the whole process was frozen,
 * and Node.js then aborts. Our workflow code only orders activities, so it gets the longest time that there is.
 * The SDK reads this option, but leaves it out of `WorkerOptions`.
 */
const sandboxTimeout = { isolateExecutionTimeout: 2 ** 32 - 1 };

const taskSlotsInAll = 200;
const fixedSlots = (numSlots: number) => ({ type: 'fixed-size', numSlots }) as const;

export interface RunningWorkers {
  /** Rejects if a worker fails for good. */
  finished: Promise<unknown>;
  /** Takes no more work, and lets writes in flight finish. */
  stop(): Promise<void>;
}

/** One worker for workflows and their local activities, and one for model calls and slow tools. */
export async function startWorkers(
  services: WorkerServices,
  { taskQueue, ...server }: { connection: NativeConnection; namespace: string; taskQueue: string },
): Promise<RunningWorkers> {
  const common = {
    ...server,
    activities: createActivities(services),
    // After this a model call is aborted, to be asked again elsewhere. A write is never aborted.
    shutdownGraceTime: '10 s',
  } as const;
  // It holds for threads that start meanwhile, and saves that of the workflows 28 MiB.
  setFlagsFromString('--max-semi-space-size=2');
  const workers = await Promise.all([
    Worker.create({
      ...common,
      taskQueue,
      workflowBundle: { codePath },
      ...sandboxTimeout,
      interceptors: { activity: [timeLocalActivity] },
      enableNonLocalActivities: false,
      tuner: {
        workflowTaskSlotSupplier: new TaskSlots({
          inAll: taskSlotsInAll,
          hasBacklog: () => pace.hasAnyBacklog(),
          trickleMs: 200,
        }),
        localActivityTaskSlotSupplier: fixedSlots(taskSlotsInAll),
        // This worker takes neither of these, but the SDK asks for all four.
        activityTaskSlotSupplier: fixedSlots(1),
        nexusTaskSlotSupplier: fixedSlots(1),
      },
      maxCachedWorkflows: 500,
      // How long a run waits for the worker that last held it, which may be dead.
      stickyQueueScheduleToStartTimeout: '3 s',
    }),
    Worker.create({
      ...common,
      taskQueue: taskQueue + slowQueueSuffix,
      maxConcurrentActivityTaskExecutions: slowCallsAtOnce,
      // A cancel reaches a model call only through a heartbeat.
      maxHeartbeatThrottleInterval: '2 s',
    }),
  ]);
  setFlagsFromString('--max-semi-space-size=0');
  const runs = workers.map((worker) => worker.run());
  return {
    finished: Promise.race(runs),
    async stop() {
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
      await Promise.allSettled(runs);
    },
  };
}
