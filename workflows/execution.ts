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
import type {
  Pause,
  Place,
  ExecutionArguments,
  RunKey,
  StepKey,
  WaitPause,
} from '../schemas/runs/execution.ts';
import { ChildStarter } from './children.ts';
import { describeSleep, describeWait, showDetails } from './labels.ts';
import { Mailbox } from './mailbox.ts';
import {
  activitiesPerExecution,
  localPolicy,
  openEndedWaitMs,
  slowPolicy,
  slowQueueSuffix,
} from './policies.ts';
import { showWaiting } from './search-attributes.ts';

type Name = keyof Activities;
type Input<N extends Name> = Parameters<Activities[N]>[0];
type Result<N extends Name> = Exclude<Awaited<ReturnType<Activities[N]>>, Pause>;

interface ActivityRequest<N extends Name> {
  activity: N;
  input: Input<N>;
  /** What Temporal's Web UI calls it. */
  summary: string;
  /** Slow work is a regular activity on a queue of its own. All other work is a local activity. */
  isSlow?: boolean;
}

/**
 * One Temporal workflow execution of a run, or of its supervisor. It schedules the activities and does the
 * waiting that they ask for. It decides nothing about the run: the activities do, from the run's record.
 */
export class Execution {
  /** Where the execution stands, and so where it would continue as new. */
  place: Place;
  readonly runKey: RunKey;
  readonly mailbox = new Mailbox();
  private readonly children = new ChildStarter();
  /** The ids of the approvals and questions that it waits for. */
  private pending: string[] = [];
  private activityCount = 0;

  constructor(
    private readonly args: ExecutionArguments,
    run = workflowInfo().workflowId,
  ) {
    this.place = args.place;
    this.runKey = { run, attempt: args.attempt };
    setHandler(defineQuery<string[]>('pending'), () => this.pending);
  }

  get stepKey(): StepKey {
    return { ...this.runKey, position: this.place.position };
  }

  /** Runs the activity of a step, turn or call. After each pause it runs the activity again, until that has a result. */
  async perform<N extends Name>(request: ActivityRequest<N>): Promise<Result<N>> {
    let { isSlow } = request;
    for (;;) {
      await this.checkSignals();
      await this.continueAsNewIfLong();
      showDetails(`${request.summary}: at work`);
      if (isSlow) showWaiting('no');
      const result = await this.schedule({ ...request, isSlow });
      showWaiting(result.type === 'wait' ? result.on : 'no');
      isSlow = result.type === 'slow' || request.isSlow;
      if (result.type === 'wait') await this.wait(result, request.summary);
      else if (result.type === 'sleep') await this.sleep(result.ms, request.summary);
      else if (result.type !== 'slow') return result as Result<N>;
    }
  }

  /** Has an activity accept or refuse each signal that asks to decide something. */
  async checkSignals(): Promise<void> {
    for (const signal of this.mailbox.takeUnchecked()) {
      const input = { ...this.runKey, signal };
      await this.record({ activity: 'takeSignal', input, summary: 'Check a signal' });
    }
  }

  /** Ends the run's record, when Temporal has cancelled the execution or has given up on an activity. */
  closeRun(cause: Input<'closeRun'>['cause']): Promise<void> {
    return this.record({ activity: 'closeRun', input: { ...this.runKey, cause }, summary: 'Close the run' });
  }

  /** Keeps the history short. The next execution repeats the current step or turn from the run's journal. */
  async continueAsNewIfLong(): Promise<void> {
    if (this.activityCount < activitiesPerExecution && !workflowInfo().continueAsNewSuggested) return;
    // Wake-ups need not be passed on, because the next execution begins by reading the run's record.
    while (this.mailbox.hasUnchecked) await this.checkSignals();
    await continueAsNew({ ...this.args, place: this.place } satisfies ExecutionArguments);
  }

  /** Stores what only this execution knows. Unlike `perform`, it never continues as new, which would lose that. */
  private async record(request: ActivityRequest<'takeSignal' | 'closeRun'>): Promise<void> {
    for (;;) {
      const result = await this.schedule(request);
      if (result.type !== 'sleep') return;
      await this.sleep(result.ms, request.summary);
    }
  }

  private schedule({
    activity,
    input,
    summary,
    isSlow,
  }: ActivityRequest<Name>): Promise<Pause | Result<Name>> {
    this.activityCount++;
    if (!isSlow) return scheduleLocalActivity(activity, [input], { ...localPolicy, summary });
    const taskQueue = workflowInfo().taskQueue + slowQueueSuffix;
    return scheduleActivity(activity, [input], { ...slowPolicy, summary, taskQueue });
  }

  private async wait(pause: WaitPause, subject: string): Promise<void> {
    if (pause.children) await this.children.start(pause.children);
    const summary = describeWait(subject, pause);
    showDetails(summary);
    this.pending = pause.forPerson ? [pause.id] : (pause.pending ?? []);
    await this.mailbox.waitFor(pause.id, pause.timeoutMs ?? openEndedWaitMs, summary);
    this.pending = [];
  }

  private sleep(ms: number, subject: string): Promise<void> {
    const summary = describeSleep(subject);
    showDetails(summary);
    return sleep(ms, { summary });
  }
}
