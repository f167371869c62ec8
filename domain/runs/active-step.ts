import { ValueError } from '../../compiler/errors.ts';
import type { Scope } from '../../compiler/templates/render.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Step } from '../../schemas/definitions/steps.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import type { Pause } from '../../schemas/runs/execution.ts';
import { ownedBy } from '../../store/database.ts';
import type { FinishedStep, RunChange, RunRecord } from '../../store/runs/runs.ts';
import { ValueTooLarge, type RunOwned } from '../../store/runs/values.ts';
import { computeWithin, TooMuchWork } from '../computation/compute.ts';
import type { ArgumentsOf, ResultOf, TaskName } from '../computation/tasks.ts';
import { TooMany } from '../errors.ts';
import type { StandIn } from '../rehearsals/stand-in.ts';
import { loadFields } from './fields.ts';
import { checkLater, checkSoon } from './follow-up.ts';
import { RunWriter } from './run-writer.ts';

/** The step cannot be done. The message is for the run's owner. */
export class StepFailure extends Error {}

/** Fails the run even under `onFailure: continue`, since going on might write twice. */
export class RunFailure extends StepFailure {}

/** Whether the error lies in the step's values, and not in Stellwerk or its servers. */
export function isStepsFault(error: unknown): error is Error {
  return error instanceof StepFailure || error instanceof ValueError || error instanceof ValueTooLarge;
}

/** The run changed since it was read. The activity reads it again and starts over. */
export class Superseded extends Error {}

/** The activity ends here, and is run again from its start once the pause is over. */
export class Paused extends Error {
  constructor(readonly pause: Pause) {
    super(pause.type);
  }
}

export function visitKeyOf({ _id, current: { step, visit } }: RunRecord): string {
  return `${_id}/${step ?? '(responsibility)'}/${visit}`;
}

/** A run, as one activity read it at its current step. */
export class ActiveStep {
  /** Undefined during the responsibility check. */
  readonly definition: Step | undefined;
  /** The start of the journal key of everything that this visit does. */
  readonly key: string;
  readonly holder: RunOwned;
  /** Whether this activity ended the run or made it wait, which whoever waits for it has to hear. */
  cameToRest = false;
  /** The run entered this plain step a moment ago, so its journal has nothing yet, but for a race. */
  isUntouched = false;
  /** Only in a rehearsal. Its run is not stored: a subclass keeps it in memory, through `hold`. */
  standIn?: StandIn;
  private readonly readAt = Date.now();

  constructor(
    public run: RunRecord,
    readonly plan: Plan,
    readonly writer = new RunWriter(run),
  ) {
    this.definition = plan.workflow.steps.find(({ id }) => id === run.current.step);
    this.key = visitKeyOf(run);
    this.holder = { ...ownedBy(run), run: run._id };
  }

  /** The definition of a step that Temporal's skeleton gave as one of these kinds. */
  as<K extends Step['kind']>(...kinds: K[]): Extract<Step, { kind: K }> {
    if (!kinds.some((kind) => kind === this.definition?.kind))
      throw new Error(`${this.key} is no ${kinds.join(' or ')} step.`);
    return this.definition as Extract<Step, { kind: K }>;
  }

  tool(name: string): ToolContract {
    const contract = own(this.plan.tools, name);
    if (!contract) throw new Error(`The plan of ${this.run._id} does not pin "${name}".`);
    return contract;
  }

  /** What templates and rules see. Only the named fields are loaded, as others may be large. */
  async scope(names: readonly string[], extra?: JsonObject): Promise<Scope> {
    const { timezone, locale } = this.plan.workflow;
    return {
      fields: await loadFields(this.run, names),
      extra,
      timezone,
      locale,
      now: this.run.current.startedAt,
    };
  }

  /**
   * Renders a template, tests a rule or checks an input, without holding up other runs. An activity that waits
   * holds one of the worker's slots, so after a short wait for its turn the step sleeps and begins again.
   */
  async compute<N extends TaskName>(name: N, ...args: ArgumentsOf<N>): Promise<ResultOf<N>> {
    // A step that has been at work for long has more to repeat, and so waits longer. A rehearsal cannot sleep.
    const patience = this.standIn
      ? { ms: limits.rehearsalMinutes * 60_000, waiting: Infinity }
      : { ms: 2000 + 10 * (Date.now() - this.readAt), waiting: 32 };
    try {
      return await computeWithin(patience, this.run.workspace, name, args);
    } catch (error) {
      if (error instanceof TooMuchWork) throw new ValueError(error.message);
      if (!(error instanceof TooMany)) throw error;
      const ageMs = Date.now() - this.run.current.startedAt.getTime();
      throw new Paused({ type: 'sleep', ms: Math.round(Math.min(250 + Math.random() * ageMs, 30_000)) });
    }
  }

  /** For a change that a crash may undo without harm. It is stored with a later one, or by `catchUp`. */
  hold(change: RunChange, ...finished: FinishedStep[]): void {
    // A change of status ends a child's idleness, unless the change itself says otherwise.
    const woken = this.run.idle && change.status && { idle: null };
    this.writer.hold({ checkAt: checkLater(), ...woken, ...change }, ...finished);
    this.run = this.writer.run;
  }

  /** Once this returns, the change is on disk, with all that was held. */
  async change(change: RunChange, ...finished: FinishedStep[]): Promise<void> {
    const stops = change.status !== undefined && ![this.run.status, 'running'].includes(change.status);
    const rests = stops || (!!change.idle && change.idle !== this.run.idle);
    const isAwaited = this.run.parent ?? (change.endedAt && this.run.awaitedBy);
    this.hold({ ...change, ...(rests && isAwaited && { checkAt: checkSoon() }) }, ...finished);
    await this.save({ isProvisional: false });
    // An idle child tells its parent each time, since a crash may have kept it from doing so the first time.
    this.cameToRest ||= rests || !!change.idle;
  }

  /** Stores what is held, without waiting for the disk. */
  catchUp(): Promise<void> {
    return this.save({ isProvisional: true });
  }

  protected async save(terms: { isProvisional: boolean }): Promise<void> {
    if (!(await this.writer.save(terms))) throw new Superseded();
    this.run = this.writer.run;
  }
}
