import { readValue } from '../../compiler/values/read.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import type { Done, End, StepResult } from '../results.ts';
import { instructedTask } from './instructed-task.ts';
import { workOn } from './loop.ts';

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

/** Before the first step, a model decides whether the case belongs to this workflow. */
export function checkResponsibility(step: ActiveStep): Promise<StepResult> {
  const { trigger, steps } = step.plan.workflow;
  const instruction = `Decide whether this case belongs to a workflow with the following responsibility.\n\n${trigger.responsibility ?? ''}`;
  const decide = ({ responsible = null, reason }: JsonObject): Done | End | { problems: Phrase[] } => {
    const read = readValue({ type: 'boolean' }, responsible);
    if (!('value' in read))
      return {
        problems: [phrase('"responsible" must be true or false', '„responsible“ muss true oder false sein')],
      };
    if (read.value === true) return { type: 'done', next: steps[0]?.id };
    if (typeof reason !== 'string' || !reason.trim())
      return { problems: [phrase('"reason" is required', '„reason“ fehlt')] };
    return { type: 'end', status: 'skipped', reason: verbatim(reason.trim()) };
  };
  const close = (args: JsonObject) => Promise.resolve(decide(args));
  return workOn(step, {
    ...instructedTask(step, instruction, maxTurns, { tool: decideTool, close }),
    reads: Object.keys(fieldsOfTrigger(trigger)),
    functions: [],
  });
}
