import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Move, Pause } from '../../schemas/runs/execution.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { ActiveStep, Paused } from './active-step.ts';
import { handOver } from './handover.ts';

/** No step begins later than this, so that the activity ends well within its time limit. */
const longestMs = 3000;
/** How long steps that only read or compute follow each other without a look for a cancel. */
const uncheckedMs = 250;

/** The steps that one activity does in a row. Whatever it tells Temporal is stored by then. */
export class Stretch {
  private step: ActiveStep;
  private readonly startedAt = Date.now();

  constructor(
    private readonly first: RunRecord,
    plan: Plan,
    isUntouched: boolean,
  ) {
    this.step = new ActiveStep(first, plan);
    this.step.isUntouched = isUntouched;
  }

  get cameToRest(): boolean {
    return this.step.cameToRest;
  }

  async perform<T>(work: (step: ActiveStep) => Promise<T>, following: number): Promise<T | Move | Pause> {
    for (let passed = 0; ; passed++) {
      let result: T | Pause;
      try {
        result = await work(this.step);
      } catch (error) {
        if (!(error instanceof Paused)) throw error;
        await this.step.catchUp();
        // A later step gets an activity of its own, which meets the pause again.
        return passed === 0 ? error.pause : this.move();
      }
      const { writer, plan, run } = this.step;
      const hasMoved = run.position > this.first.position + passed && run.status === 'running';
      const goesOn = hasMoved && passed < following && Date.now() - this.startedAt < longestMs;
      if (!goesOn || Date.now() - writer.checkedAt > uncheckedMs) await this.step.catchUp();
      if (!goesOn) {
        if (hasMoved) handOver(this.step.run, plan);
        return hasMoved && passed > 0 ? this.move() : result;
      }
      this.step = new ActiveStep(this.step.run, plan, writer);
      this.step.isUntouched = true;
    }
  }

  private move(): Move {
    const { current, position } = this.step.run;
    return { type: 'next', step: current.step ?? '', steps: position - this.first.position };
  }
}
