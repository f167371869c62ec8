import { canonicalJson } from '../../schemas/json.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { fingerprint } from '../../store/ids.ts';
import { newEntry, once } from '../../store/runs/journal.ts';
import { isLineOpen } from '../../store/runs/tree.ts';
import { prepareCall } from '../../tools/catalog.ts';
import { ToolFault } from '../../tools/faults.ts';
import { observed } from '../observed-calls.ts';
import { Superseded, type ActiveStep } from '../runs/active-step.ts';
import { backOff } from '../runs/backoff.ts';
import type { WorkerServices } from '../services.ts';
import { permit } from './permission.ts';
import { CallRefused, describeFault, setbackOf, type ToolCall } from './tool-call.ts';

export function read(services: WorkerServices, step: ActiveStep, call: ToolCall): Promise<ToolAnswer> {
  return permit(services, step, call, async (context) => {
    const prepared = await prepareCall(call.tool, call.input, context);
    try {
      // The step may work on a copy of the run from memory, which knows nothing of a cancel.
      if (!(await isLineOpen(step.run))) throw new Superseded();
    } catch (error) {
      prepared.abandon();
      throw error;
    }
    return observed({ run: step.run, kind: 'read', name: call.tool.name }, () => prepared.send());
  });
}

export async function readOnce(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
): Promise<ToolAnswer> {
  const { key, tool, input } = call;
  const work = async () => {
    try {
      return { tool: tool.name, input, answer: await read(services, step, call) };
    } catch (error) {
      if (!(error instanceof ToolFault)) throw error;
      if (error.kind === 'refused') throw new CallRefused(describeFault(tool, error.message));
      return backOff(step, key, setbackOf(tool, error), services.patienceMs);
    }
  };
  if (step.isUntouched) {
    // Nothing rests on it but the step's own end, with which it is stored.
    const made = await work();
    step.writer.holdEntry(await newEntry(step.holder, 'read', `${key}/read`, made));
    return made.answer;
  }
  const recorded = await once(step.holder, 'read', `${key}/read`, work);
  if (canonicalJson(recorded.input) === canonicalJson(input)) return recorded.answer;
  // It was made after steps that a crash has undone.
  return (await once(step.holder, 'read', `${key}/read-${fingerprint(input)}`, work)).answer;
}
