import type { Agent } from '../../schemas/agents/agent.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import type { Problem } from '../../schemas/problems.ts';
import { compileDefinition } from '../definitions/compile.ts';

export type Persona = Pick<Agent, 'key' | 'instruction' | 'model' | 'maxTurns' | 'tools'>;

/** As they are in the agent's own definition. */
export function ownPaths(problems: Problem[]): Problem[] {
  return problems.map((problem) => ({ ...problem, path: problem.path.replace(/^steps\[0\]\.?/, '') }));
}

/** A reply runs as a workflow of one agent step, and so gets the same checks, interlock and credit. */
export async function compileAgent(
  workspace: string,
  { key, instruction, model, maxTurns, tools }: Persona,
  catalog: Catalog,
  timezone: string,
): Promise<{ plan?: Plan; problems: Problem[]; warnings: Problem[] }> {
  const step = { id: 'reply', kind: 'agent', name: 'Reply', instruction, maxTurns, ...(model && { model }) };
  // Where a write goes is checked at each call, when it is known what the model has read.
  const unchecked = tools.map((use) => ({ ...use, allowExternal: true }));
  const workflow = { key, timezone, trigger: { type: 'manual' }, steps: [{ ...step, tools: unchecked }] };
  const { plan, problems, warnings } = await compileDefinition(workspace, workflow, catalog);
  const steps = plan?.workflow.steps.map((compiled) => ({ ...compiled, tools })) ?? [];
  return {
    // No workflow's key has a colon.
    plan: plan && { ...plan, workflow: { ...plan.workflow, key: `chat:${key}`, steps } },
    problems: ownPaths(problems),
    warnings: ownPaths(warnings),
  };
}
