import { ApplicationFailure, CancellationScope, isCancellation, TemporalFailure } from '@temporalio/workflow';
import type { Skeleton } from '../schemas/definitions/plan.ts';
import type { Move, RunArguments } from '../schemas/runs/execution.ts';
import { runAgent } from './agent.ts';
import { Driver } from './driver.ts';
import { stretchFrom } from './stretch.ts';
import { runSupervisor } from './supervisor.ts';

/** Executes every plan. Its result is the run's status; all values are in MongoDB. */
export async function run(args: RunArguments): Promise<string> {
  const driver = new Driver(args);
  const status = await runSteps(driver, args.skeleton).catch(async (error: unknown) => {
    if (!(error instanceof TemporalFailure)) throw error;
    const cause = isCancellation(error) ? 'cancelled' : 'cut_off';
    await CancellationScope.nonCancellable(() =>
      driver.performHere({
        activity: 'closeRun',
        input: { ...driver.runKey, cause },
        summary: 'Close the run',
      }),
    );
    throw error;
  });
  // A signal that came during the last step is late, and its sender can look that up.
  if (driver.mailbox.hasUnchecked) await driver.checkSignals();
  if (status !== 'failed') return status;
  throw ApplicationFailure.nonRetryable("A step failed. Stellwerk's API has the message.", 'StepFailed');
}

async function runSteps(driver: Driver, skeleton: Skeleton): Promise<string> {
  for (;;) {
    const move = await runStep(driver, skeleton);
    if (move.type === 'ended') return move.status;
    driver.place = { position: driver.place.position + (move.steps ?? 1), step: move.step, turn: 1 };
  }
}

function runStep(driver: Driver, skeleton: Skeleton): Promise<Move> {
  if (driver.place.step === null) return runAgent(driver, 'Responsibility');
  const step = skeleton.steps.find(({ id }) => id === driver.place.step);
  if (!step)
    throw ApplicationFailure.nonRetryable(`The plan has no step "${driver.place.step}".`, 'UnknownStep');
  const { summary, following } = stretchFrom(step, skeleton);
  switch (step.kind) {
    case 'agent':
      return runAgent(driver, summary);
    case 'supervisor':
      return runSupervisor(driver, { ...step, name: summary });
    case 'action':
    case 'condition':
    case 'set':
    case 'output':
      return driver.perform({ activity: step.kind, input: { ...driver.stepKey, following }, summary });
    case 'wait':
    case 'call':
      return driver.perform({ activity: step.kind, input: driver.stepKey, summary });
  }
}
