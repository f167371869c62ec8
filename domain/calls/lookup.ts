import { ValueError } from '../../compiler/errors.ts';
import { namesUsedBy, templatesIn } from '../../compiler/templates/references.ts';
import type { Json } from '../../schemas/json.ts';
import type { WriteRecord } from '../../store/runs/writes.ts';
import { findServiceTool } from '../../tools/catalog.ts';
import { ToolFault } from '../../tools/faults.ts';
import { lookUpServiceWrite } from '../../tools/service-calls.ts';
import type { ActiveStep } from '../runs/active-step.ts';
import type { WorkerServices } from '../services.ts';
import { traceOf } from './attempts.ts';
import { permit } from './permission.ts';
import { read } from './reads.ts';
import { resultOf, type ToolCall } from './tool-call.ts';

type Lookup = { found: Json } | { missed: string; fault?: ToolFault };

/** Asks the service whether it holds a write. Undefined if the tool has no way to. */
export async function lookUp(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
): Promise<Lookup | undefined> {
  return (await byService(services, step, call, write)) ?? byTemplate(services, step, call);
}

async function byService(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
): Promise<Lookup | undefined> {
  const tool = findServiceTool(call.tool);
  if (!tool || !('lookUp' in tool)) return undefined;
  const trace = await traceOf(write);
  try {
    const answer = await permit(
      services,
      step,
      call,
      (context) => lookUpServiceWrite(call.tool, tool, call.input, { ...context, ...trace }),
      { sentAs: write.sender },
    );
    return answer ? { found: resultOf(answer) } : { missed: 'A lookup did not find it, which is no proof.' };
  } catch (fault) {
    if (!(fault instanceof ToolFault)) throw fault;
    return { missed: `Looking it up failed: ${fault.message.replace(/\.$/, '')}.`, fault };
  }
}

async function byTemplate(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
): Promise<Lookup | undefined> {
  const { lookup } = call.tool;
  if (!lookup) return undefined;
  const tool = step.tool(lookup.tool);
  try {
    const input = await step.compute(
      'renderToolInput',
      lookup.input,
      tool.input,
      await step.scope([], { input: call.input }),
    );
    const result = resultOf(await read(services, step, { ...call, tool, input }));
    const scope = await step.scope([], { input: call.input, result });
    // What `found` takes from the write's own input proves nothing.
    const ofResult = templatesIn(lookup.found)
      .map(({ text }) => text)
      .filter((text) => namesUsedBy(text).includes('result'));
    const found = await step.compute('renderFill', lookup.found, scope);
    const evidence = await step.compute('renderFill', ofResult, scope);
    if ('value' in found && 'value' in evidence && showsSomething(evidence.value))
      return { found: found.value };
    return { missed: `${tool.name} did not find it, which is no proof.` };
  } catch (error) {
    if (!(error instanceof ToolFault || error instanceof ValueError)) throw error;
    const missed = `Looking it up with ${tool.name} failed: ${error.message.replace(/\.$/, '')}.`;
    return { missed, fault: error instanceof ToolFault ? error : undefined };
  }
}

/** `false`, `0` and `{ "items": [] }` are not empty to a rule, but a service that answers so has found nothing. */
function showsSomething(value: Json): boolean {
  if (typeof value === 'object') return value !== null && Object.values(value).some(showsSomething);
  return !/^(|0|false|no|null|nil|none|\[\]|\{\})$/i.test(String(value).trim());
}
