import { readValue } from '../../compiler/values/read.ts';
import type { ActiveStep } from '../../domain/runs/active-step.ts';
import { endRun, finishStep } from '../../domain/runs/advance.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import { instructedTask } from './instructed-task.ts';
import type { AgentTask, ClosingCall } from './task.ts';

const decideTool = {
  name: 'decide',
  description: 'Says whether the case belongs here, and why.',
  parameters: {
    type: 'object',
    properties: { responsible: { type: 'boolean' }, reason: { type: 'string' } },
    required: ['responsible', 'reason'],
  },
};
const maxTurns = 3;

/** The task before the first step: to decide whether the case belongs to this workflow. */
export function responsibilityTask(step: ActiveStep): AgentTask {
  const { trigger, steps } = step.plan.workflow;
  const instruction = `Decide whether this case belongs to a workflow with the following responsibility.\n\n${trigger.responsibility ?? ''}`;
  const close: ClosingCall['close'] = async ({ responsible = null, reason }) => {
    const read = readValue({ type: 'boolean' }, responsible);
    if (!('value' in read)) return { problems: ['"responsible" must be true or false'] };
    if (read.value === true) return finishStep(step, { next: steps[0]?.id });
    if (typeof reason !== 'string' || !reason.trim()) return { problems: ['"reason" is required'] };
    return endRun(step, 'skipped', reason.trim());
  };
  return {
    ...instructedTask(step, instruction, maxTurns, { tool: decideTool, close }),
    reads: Object.keys(fieldsOfTrigger(trigger)),
    functions: [],
  };
}
