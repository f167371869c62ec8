import { advance } from '../../../engine/advance.ts';
import type { Execution, Executions, Ports } from '../../../engine/ports.ts';
import type { RunState } from '../../../engine/run-state.ts';

interface OpenExecution {
  attempt: number;
  isReady: boolean;
  /** `isDeadline` marks the deadline of a person's decision. */
  timer?: { at: number; isDeadline: boolean };
}

/** Stands in for Temporal. It drives one run at a time, and loses nothing. */
export class SerialExecutions implements Executions {
  private readonly open = new Map<string, OpenExecution>();

  async start({ _id, attempt }: Pick<RunState, '_id' | 'attempt'>): Promise<void> {
    if (this.open.get(_id)?.attempt !== attempt) this.open.set(_id, { attempt, isReady: true });
  }

  async wake(run: string): Promise<void> {
    const execution = this.open.get(run);
    if (execution) execution.isReady = true;
  }

  async cancel(run: string): Promise<void> {
    this.open.delete(run);
  }

  terminate(run: string): Promise<void> {
    return this.cancel(run);
  }

  async describe(run: string): Promise<Execution | undefined> {
    const execution = this.open.get(run);
    return execution && { run, attempt: execution.attempt, state: 'open' };
  }

  /** The times at which runs go on by themselves, unless they wait for a person. */
  get timers(): number[] {
    return [...this.open.values()].flatMap(({ timer }) => (timer && !timer.isDeadline ? timer.at : []));
  }

  /** Drives one run that is due until it pauses or ends. False if none is due. */
  async driveNext(ports: Ports): Promise<boolean> {
    const now = () => ports.clock.now().getTime();
    const due = [...this.open].find(([, { isReady, timer }]) => isReady || (timer && timer.at <= now()));
    if (!due) return false;
    const [run, execution] = due;
    Object.assign(execution, { isReady: false, timer: undefined });
    const move = await advance(ports, run);
    if (move.type === 'ended') this.open.delete(run);
    if (move.type === 'sleep') execution.timer = { at: now() + move.ms, isDeadline: false };
    if (move.type !== 'wait') return true;
    if (move.timeoutMs) execution.timer = { at: now() + move.timeoutMs, isDeadline: move.forPerson };
    for (const child of move.children?.runs ?? [])
      await this.start({ _id: child.run, attempt: child.attempt });
    return true;
  }
}
