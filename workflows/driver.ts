import {
  continueAsNew,
  defineQuery,
  scheduleActivity,
  scheduleLocalActivity,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities } from '../activities/index.ts';
import type { Pause, Place, RunArguments, RunKey, StepKey } from '../schemas/runs/execution.ts';
import { ChildStarter } from './children.ts';
import { Mailbox } from './mailbox.ts';
import { activitiesPerExecution, localPolicy, slowPolicy, slowQueueSuffix } from './policies.ts';
import { showWaiting } from './search-attributes.ts';

type Name = keyof Activities;
type Input<N extends Name> = Parameters<Activities[N]>[0];
type Result<N extends Name> = Exclude<Awaited<ReturnType<Activities[N]>>, Pause>;

interface Call<N extends Name> {
  activity: N;
  input: Input<N>;
  /** Shown in the Temporal Web UI. */
  summary: string;
  slow?: boolean;
}

/** Runs the activities of one execution, and does all the waiting between them. */
export class Driver {
  place: Place;
  readonly runKey: RunKey;
  readonly mailbox: Mailbox;
  private readonly children = new ChildStarter();
  private pending: string[] = [];
  private activityCount = 0;

  constructor(
    private readonly args: RunArguments,
    run = workflowInfo().workflowId,
  ) {
    this.place = args.place;
    this.runKey = { run, attempt: args.attempt };
    this.mailbox = new Mailbox(args.signals);
    setHandler(defineQuery<string[]>('pending'), () => this.pending);
  }

  get stepKey(): StepKey {
    return { ...this.runKey, position: this.place.position };
  }

  /** Runs a part of a step, again after each pause. A new execution repeats the step or turn from its journal. */
  perform<N extends Name>(call: Call<N>): Promise<Result<N>> {
    return this.repeat(call, () => this.renewIfLong());
  }

  /** Goes on in a new execution if the history has grown long. */
  async renewIfLong(): Promise<void> {
    if (this.mailbox.hasUnchecked) await this.checkSignals();
    if (this.activityCount < activitiesPerExecution && !workflowInfo().continueAsNewSuggested) return;
    // None is carried over, since bad ones could then leave no room for a good one.
    while (this.mailbox.hasUnchecked) await this.checkSignals();
    await continueAsNew({
      ...this.args,
      place: this.place,
      signals: this.mailbox.carried(),
    } satisfies RunArguments);
  }

  /** Has each signal that asks to decide accepted or refused, whatever the run is waiting for. */
  async checkSignals(): Promise<void> {
    for (const signal of this.mailbox.takeUnchecked()) {
      const input = { ...this.runKey, signal };
      await this.performHere({ activity: 'takeSignal', input, summary: 'Check a signal' });
    }
  }

  /** For what a new execution would not repeat. */
  performHere<N extends Name>(call: Call<N>): Promise<Result<N>> {
    return this.repeat(call, () => Promise.resolve());
  }

  private async repeat<N extends Name>(call: Call<N>, beforeEach: () => Promise<void>): Promise<Result<N>> {
    for (let slow = call.slow ?? false; ;) {
      await beforeEach();
      if (slow) showWaiting('no');
      const result = await this.schedule({ ...call, slow });
      showWaiting(result.type === 'wait' ? result.on : 'no');
      slow = call.slow === true || result.type === 'slow';
      if (result.type === 'wait') await this.wait(result, call.summary);
      else if (result.type === 'sleep') await sleep(result.ms);
      else if (result.type !== 'slow') return result as Result<N>;
    }
  }

  private schedule({ activity, input, summary, slow }: Call<Name>): Promise<Pause | Result<Name>> {
    this.activityCount++;
    if (!slow) return scheduleLocalActivity(activity, [input], { ...localPolicy, summary });
    const taskQueue = workflowInfo().taskQueue + slowQueueSuffix;
    return scheduleActivity(activity, [input], { ...slowPolicy, summary, taskQueue });
  }

  private async wait(
    { id, forPerson, timeoutMs, children }: Extract<Pause, { type: 'wait' }>,
    summary: string,
  ) {
    if (children) await this.children.start(children);
    this.pending = forPerson ? [id] : [];
    const signals = await this.mailbox.receive(id, timeoutMs);
    // A bare id only wakes. Others are among these only in the replay of a history from before `checkSignals`.
    for (const signal of signals.filter(({ payload }) => Object.keys(payload).length > 1)) {
      await this.performHere({ activity: 'takeSignal', input: { ...this.runKey, signal }, summary });
    }
    if (this.mailbox.hasUnchecked) await this.checkSignals();
    this.pending = [];
  }
}
