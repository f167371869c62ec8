import { seekApproval, type Rejection } from '../../domain/calls/approvals.ts';
import { isSameInput } from '../../domain/calls/repeats.ts';
import { earlierCallsOf } from '../../domain/children/earlier-calls.ts';
import type { CalledWorkflow, ChildInput } from '../../domain/children/launch.ts';
import { pinnedCallees } from '../../domain/definitions/callees.ts';
import type { ActiveStep } from '../../domain/runs/active-step.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { loadValue } from '../../store/runs/values.ts';

/** The tools of a plan and of all that it calls. */
async function toolsWithin(plan: Plan): Promise<Set<string>> {
  const below = new Map([[plan, await pinnedCallees(plan)]]);
  for (const callees of below.values())
    for (const callee of callees.values()) below.set(callee.plan, callee.callees);
  return new Set([...below.keys()].flatMap(({ tools }) => Object.keys(tools)));
}

/** Names the earlier calls of this step whose writes a new run of the workflow might make again. */
async function describeRepeat(step: ActiveStep, { plan }: CalledWorkflow, { input }: ChildInput) {
  const notes: string[] = [];
  for (const call of await earlierCallsOf(step)) {
    const { workflow, number, status } = call.child;
    const run = `Run ${number} of "${workflow}"`;
    if (status === 'completed') {
      if (workflow !== plan.workflow.key || !isSameInput(await loadValue(call.child.input), input)) continue;
      const written = await call.toolsWritten();
      if (written.length)
        notes.push(`${run} had the same input, and has written with ${written.join(', ')}.`);
    } else {
      const usable = await toolsWithin(plan);
      const written = (await call.toolsWritten()).filter((tool) => usable.has(tool));
      if (written.length) notes.push(`${run} wrote with ${written.join(', ')}, and then ended as ${status}.`);
    }
  }
  return notes.length ? `${notes.join(' ')} A new run may make these writes again.` : undefined;
}

/** Waits for a person before a new run that might repeat a write. Gives the rejection, if there is one. */
export async function askBeforeRepeat(
  step: ActiveStep,
  key: string,
  called: CalledWorkflow,
  input: ChildInput,
): Promise<Rejection | undefined> {
  const repeats = await describeRepeat(step, called, input);
  if (repeats === undefined) return undefined;
  const origins = Object.entries(input.fields).map(
    ([name, field]) => [name, 'origins' in field ? field.origins : []] as const,
  );
  const { rejection } = await seekApproval(step, {
    key,
    tool: { name: called.plan.workflow.key, readOnly: false },
    input: input.input,
    origins: Object.fromEntries(origins),
    fixed: Object.keys(input.input),
    approval: true,
    repeats,
  });
  return rejection;
}
