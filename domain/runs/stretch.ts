import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Move, Pause } from '../../schemas/runs/execution.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { ActiveStep, Paused } from './active-step.ts';
import { handOver } from './handover.ts';

/** No step begins later than this, so that the activity ends well within its time limit. */
const longestMs = 3000;

interface Origin {
  /** The record came from memory, where the step before left it a moment ago. */
  isHanded: boolean;
  /** A later try may have met what another left in the journal, and so looks there at every step. */
  isFirstTry: boolean;
}

/** The steps that one activity does in a row. Whatever it tells Temporal is stored by then. */
export class Stretch {
  private step: ActiveStep;
  private readonly startedAt = Date.now();

  constructor(
    private readonly first: RunRecord,
    plan: Plan,
    private readonly origin: Origin,
  ) {
    this.step = new ActiveStep(first, plan);
    this.step.isUntouched = origin.isHanded && origin.isFirstTry;
  }

  get cameToRest(): boolean {
    return this.step.cameToRest;
  }

  async perform<T>(work: (step: ActiveStep) => Promise<T>, following: number): Promise<T | Move | Pause> {
    for (let passed = 0; ; passed++) {
      const at = this.step.run.current.step ?? '';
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
      if (!goesOn) {
        await this.step.catchUp();
        if (following > 0 && hasEnded(run.status)) return { type: 'ended', status: run.status, at };
        if (hasMoved) handOver(this.step.run, plan);
        return hasMoved && passed > 0 ? this.move() : result;
      }
      this.step = new ActiveStep(this.step.run, plan, writer);
      this.step.isUntouched = this.origin.isFirstTry;
    }
  }

  private move(): Move {
    const { current, position } = this.step.run;
    return { type: 'next', step: current.step ?? '', steps: position - this.first.position };
  }
}
