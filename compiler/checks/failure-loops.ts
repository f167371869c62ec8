import type { Issue } from '../../schemas/check.ts';
import type { Callee } from '../../schemas/definitions/plan.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Exit, Outline, StepOutline } from '../outline/types.ts';

/**
 * A failure path that leads back to its own step looks like a retry. But the step would start its branches or
 * children anew, and those that had finished would write a second time.
 */
export function* checkFailureLoops(outline: Outline): Iterable<Issue> {
  for (const step of outline.steps) {
    const failure = step.exits.find(({ side, role }) => side === 'failure' && !role);
    const tool = failure && writingToolBelow(step);
    if (!failure || !tool || !leadsBack(step, failure, outline)) continue;
    const part = step.kind === 'parallel' ? phrase('branch', 'Zweig') : phrase('workflow', 'Workflow');
    const message = phrase(
      `leads back to this step, which would start anew and could repeat a write of ${tool}. To try again, lead back inside the ${en(part)} that fails, or let the run fail and retry it`,
      `führt zu diesem Schritt zurück, der neu beginnen würde und einen Schreibzugriff von ${tool} wiederholen könnte. Legen Sie den neuen Versuch in den ${de(part)}, der fehlschlägt, oder lassen Sie den Lauf fehlschlagen und wiederholen Sie ihn`,
    );
    yield { path: failure.path, message };
  }
}

/** A path that first joins the step's usual way is the next turn of a loop, in which a success would write again too. */
function leadsBack(step: StepOutline, failure: Exit, { stepsById }: Outline): boolean {
  function reach(from: Exit[], exitsOf: (each: StepOutline) => Exit[]): Set<StepOutline> {
    const reached = new Set(from.flatMap(({ to }) => stepsById.get(to) ?? []));
    // A set also visits what is added to it while it is iterated.
    for (const each of reached)
      for (const next of exitsOf(each).flatMap(({ to }) => stepsById.get(to) ?? [])) reached.add(next);
    return reached;
  }
  const usualExits = ({ exits }: StepOutline) => exits.filter(({ side, role }) => !side && role !== 'fork');
  const usual = reach(usualExits(step), usualExits);
  return reach([failure], (each) => (usual.has(each) ? [] : each.exits)).has(step);
}

/** The name of a tool that writes in one of the step's branches, or in a workflow that they or the step call. */
function writingToolBelow(step: StepOutline): string | undefined {
  const inBranches = step.branches.flatMap(({ steps }) => steps);
  const callees = new Set<Callee>(
    [step, ...inBranches].flatMap(({ children }) => children.flatMap(({ callee }) => callee ?? [])),
  );
  for (const callee of callees) for (const below of callee.callees.values()) callees.add(below);
  const tools = [
    ...inBranches.flatMap(({ calls }) => calls.flatMap(({ tool }) => tool ?? [])),
    ...[...callees].flatMap(({ plan }) => Object.values(plan.tools)),
  ];
  return tools.find(({ readOnly }) => !readOnly)?.name;
}
