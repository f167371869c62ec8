import type { Step } from '../../schemas/definitions/steps.ts';
import type { ActiveStep } from '../active-step.ts';
import type { StepResult } from '../results.ts';
import { runAction } from './action.ts';
import { runAgent } from './agent.ts';
import { runCall } from './call.ts';
import { runCondition } from './condition.ts';
import { runOutput } from './output.ts';
import { runSet } from './set.ts';
import { runSupervisor } from './supervisor.ts';
import { runWait } from './wait.ts';

/** What each kind of step does. The type checker refuses a kind of the schema that has no entry here. */
export const stepKinds: Record<Step['kind'], (step: ActiveStep) => Promise<StepResult>> = {
  action: runAction,
  agent: runAgent,
  call: runCall,
  condition: runCondition,
  output: runOutput,
  set: runSet,
  supervisor: runSupervisor,
  wait: runWait,
};
