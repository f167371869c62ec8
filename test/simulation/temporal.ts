import { drive, type NextMove } from '../../engine/drive.ts';
import type { Execution, Ports } from '../../engine/ports.ts';
import { closeRun } from '../../engine/stopping.ts';
import type { Pause } from '../../schemas/runs/execution.ts';
import type { Server } from './cluster.ts';
import { Outage } from './process.ts';
import type { World } from './world.ts';

const taskTimeoutMs = 10_000;
const outagePause: Pause = { type: 'sleep', ms: 2000 };

/** Where an execution stands. `calls` are those of the turn that are still to be made. */
interface Place {
  position: number;
  turn: number;
  calls: number[];
}

interface SimulatedExecution extends Execution {
  /** As far as its history has recorded it. */
  place: Place;
  /** Counts its tasks and waits. Whatever an earlier one reports is dropped. */
  epoch: number;
  waitsOn?: string;
  wakeUps: Set<string>;
  startedChildren: Set<string>;
  /** All that is left for it to do is to close the run, with this failure or else as cancelled. */
  closing?: { failure?: string };
}

/**
 * A model of Temporal, and of the order in which workflows/ schedules activities. A task is a series of activities
 * on one worker. If it times out, another worker begins again from what the history has recorded, which may be several
 * steps back, while the first worker carries on as if nothing had happened.
 */
export class Temporal {
  /** Is told when an operator has terminated an execution. */
  onTermination: (run: string) => void = () => undefined;
  private readonly executions = new Map<string, SimulatedExecution>();

  constructor(
    private readonly world: World,
    private readonly anyWorker: () => Server,
  ) {}

  start(run: string, attempt: number, position: number): void {
    if (this.open(run)) return;
    const execution: SimulatedExecution = {
      run,
      attempt,
      state: 'open',
      place: { position, turn: 1, calls: [] },
      epoch: 0,
      wakeUps: new Set(),
      startedChildren: new Set(),
    };
    this.executions.set(run, execution);
    this.world.trace?.('Temporal', `starts ${run}, attempt ${attempt}`);
    this.beginTask(execution);
  }

  wake(run: string, wait = '*'): void {
    const execution = this.open(run);
    if (!execution) return;
    this.world.trace?.('Temporal', `wakes ${run} for ${wait}`);
    execution.wakeUps.add(wait);
    this.endWaitIfWoken(execution);
  }

  cancel(run: string): void {
    const execution = this.open(run);
    if (!execution || execution.closing) return;
    execution.closing = {};
    this.beginTask(execution);
  }

  terminate(run: string): void {
    const execution = this.open(run);
    if (execution) this.close(execution, 'terminated');
  }

  describe(run: string): Execution | undefined {
    const execution = this.executions.get(run);
    if (!execution) return undefined;
    const { attempt, state, failedTasks } = execution;
    return { run, attempt, state, failedTasks };
  }

  private open(run: string): SimulatedExecution | undefined {
    const execution = this.executions.get(run);
    return execution?.state === 'open' ? execution : undefined;
  }

  private close(execution: SimulatedExecution, state: 'closed' | 'terminated'): void {
    execution.state = state;
    execution.epoch++;
    this.world.trace?.('Temporal', `has ${state} the execution of ${execution.run}`);
  }

  /** Acts after a while, unless the execution has moved on by then. */
  private unlessMoved(execution: SimulatedExecution, ms: number, action: () => void): void {
    const { epoch } = execution;
    this.world.after(ms, () => execution.epoch === epoch && action());
  }

  private beginTask(execution: SimulatedExecution): void {
    const { faults, trace } = this.world;
    execution.epoch++;
    execution.waitsOn = undefined;
    if (execution.failedTasks || (!execution.closing && faults.strikes('execution is stuck'))) {
      execution.failedTasks = 3;
      return trace?.('Temporal', `CANNOT ADVANCE the execution of ${execution.run}`);
    }
    const worker = this.anyWorker();
    const watch = () => {
      if (worker.process.isResponsive) return this.unlessMoved(execution, taskTimeoutMs, watch);
      trace?.('Temporal', `times out the task of ${execution.run} on ${worker.process.name}`);
      this.beginTask(execution);
    };
    this.unlessMoved(execution, taskTimeoutMs, watch);
    void this.doTask(execution, worker);
  }

  private async doTask(execution: SimulatedExecution, worker: Server): Promise<void> {
    const { epoch, closing } = execution;
    for (let { place } = execution; ;) {
      if (execution.epoch === epoch && !closing) this.mayDisturb(execution);
      const move = await this.doActivity(worker.enginePorts, execution, place, closing);
      const next = placeAfter(place, move);
      place = next ?? place;
      // The result of a local activity is recorded only when its workflow task ends.
      if (next && this.world.random.chance(0.6)) continue;
      await worker.process.travel('before', 'it reports to Temporal');
      if (execution.epoch !== epoch) return;
      execution.place = place;
      return this.follow(execution, move);
    }
  }

  private async doActivity(
    ports: Ports,
    { run, attempt }: Execution,
    place: Place,
    closing: SimulatedExecution['closing'],
  ): Promise<NextMove> {
    try {
      if (!closing)
        return await drive(ports, {
          run,
          attempt,
          position: place.position,
          turn: place.turn,
          call: place.calls[0],
        });
      await closeRun(ports, { run, attempt }, closing.failure);
    } catch (error) {
      if (error instanceof Outage) return outagePause;
      this.world.evidence.incidents.push((error as Error).stack!);
    }
    return { type: 'ended', status: 'failed' };
  }

  /** Each of these leaves the worker at its activity. */
  private mayDisturb(execution: SimulatedExecution): void {
    const { faults, random, trace } = this.world;
    const { run } = execution;
    const soon = (action: () => void) => this.unlessMoved(execution, random.duration(1, 100) - 1, action);
    if (faults.strikes('activity runs twice'))
      soon(() => {
        trace?.('Temporal', `GIVES the task of ${run} to a second worker`);
        this.beginTask(execution);
      });
    if (faults.strikes('Temporal gives up on an activity'))
      soon(() => {
        trace?.('Temporal', `GIVES UP on the activity of ${run}`);
        execution.closing = { failure: 'The step broke off again and again.' };
        this.beginTask(execution);
      });
    if (faults.strikes('operator terminates an execution'))
      soon(() => {
        this.close(execution, 'terminated');
        this.onTermination(run);
      });
  }

  private follow(execution: SimulatedExecution, move: NextMove): void {
    if (move.type === 'ended') return this.close(execution, 'closed');
    if (move.type !== 'wait' && move.type !== 'sleep') return this.beginTask(execution);
    execution.epoch++;
    if (move.type === 'sleep') return this.unlessMoved(execution, move.ms, () => this.beginTask(execution));
    for (const { run, attempt, place } of move.children?.runs ?? []) {
      if (execution.startedChildren.has(`${run}/${attempt}`)) continue;
      execution.startedChildren.add(`${run}/${attempt}`);
      this.start(run, attempt, place.position);
    }
    this.world.trace?.('Temporal', `lets ${execution.run} wait on ${move.id}`);
    execution.waitsOn = move.id;
    if (move.timeoutMs !== undefined)
      this.unlessMoved(execution, move.timeoutMs, () => this.endWait(execution));
    this.endWaitIfWoken(execution);
  }

  private endWaitIfWoken(execution: SimulatedExecution): void {
    const { waitsOn, wakeUps } = execution;
    if (waitsOn !== undefined && (wakeUps.has(waitsOn) || wakeUps.has('*'))) this.endWait(execution);
  }

  private endWait(execution: SimulatedExecution): void {
    execution.wakeUps.clear();
    this.beginTask(execution);
  }
}

/** Undefined if the execution pauses or ends. */
function placeAfter({ position, turn, calls }: Place, move: NextMove): Place | undefined {
  if (move.type === 'next') return { position: position + 1, turn: 1, calls: [] };
  if (move.type !== 'calls' && move.type !== 'answered') return undefined;
  const left = move.type === 'calls' ? move.calls : calls.slice(1);
  return { position, turn: left.length > 0 ? turn : turn + 1, calls: left };
}
