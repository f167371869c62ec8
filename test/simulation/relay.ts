import { checkRun, failTerminatedRun } from '../../engine/relay.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Cluster } from './cluster.ts';
import type { World } from './world.ts';

const roundMs = 1000;
/** A check that has not ended by then is begun again, while the first may still be at work. */
const timeoutMs = 10_000;

/** Has the product's relay check each run whose `checkAt` has come, and fail each whose execution was terminated. */
export function startRelay(world: World, cluster: Cluster): void {
  /** For each run, the time of the one look that counts. */
  const nextLooks = new Map<string, number>();

  const lookAt = (id: string, earliest: number) => {
    const at = Math.max(earliest, world.now) + world.random.between(1, roundMs);
    nextLooks.set(id, at);
    world.after(at - world.now, () => nextLooks.get(id) === at && check(id));
  };

  const check = (id: string) => {
    const { checkAt } = world.runs.get(id)!;
    if (!checkAt) return;
    if (checkAt.getTime() > world.now) return lookAt(id, checkAt.getTime());
    world.trace?.('relay', `checks ${id}`);
    lookAt(id, world.now + timeoutMs);
    void cluster.attempt(async (ports) => {
      const run = await ports.store.runs.find(id);
      if (run?.checkAt && run.checkAt <= ports.clock.now()) await checkRun(ports, run);
    });
  };

  const failIfTerminated = (id: string) => {
    const run = world.runs.get(id)!;
    const execution = cluster.temporal.describe(id);
    if (hasEnded(run.status) || execution?.state !== 'terminated' || execution.attempt !== run.attempt)
      return;
    world.after(timeoutMs, () => failIfTerminated(id));
    void cluster.attempt((ports) => failTerminatedRun(ports, run));
  };

  world.onRunChange(({ _id, checkAt }, before) => {
    if (checkAt && checkAt !== before?.checkAt) lookAt(_id, checkAt.getTime());
  });
  cluster.temporal.onTermination = (id) =>
    world.after(world.random.between(1, 5000), () => failIfTerminated(id));
}
