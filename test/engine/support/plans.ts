import { compileIntegration, contractsOf } from '../../../compiler/integration.ts';
import { compileWorkflow } from '../../../compiler/workflow.ts';
import type { Callee, Plan } from '../../../schemas/definitions/plan.ts';
import type { ToolContract } from '../../../schemas/definitions/tools.ts';
import { en } from '../../../schemas/phrase.ts';
import { describeProblems } from '../../../schemas/problems.ts';

/** Compiles integrations and workflows with the real compiler, and keeps the plans as publishing would. */
export class Plans {
  private readonly catalog = new Map<string, ToolContract>();
  /** The newest version of each workflow, by its key. */
  private readonly newest = new Map<string, Callee>();
  private readonly byId = new Map<string, Plan>();

  addIntegration(definition: object, traits: Partial<ToolContract> = {}): void {
    const compiled = compileIntegration(definition);
    if (!compiled.ok) throw new Error(en(describeProblems(compiled.problems)));
    this.addTools(contractsOf(compiled.value).map((tool) => ({ ...tool, ...traits })));
  }

  addTools(tools: ToolContract[]): void {
    for (const tool of tools) this.catalog.set(tool.name, tool);
  }

  publish(key: string, definition: object): void {
    const { plan, problems } = compileWorkflow({ ...definition, key }, this.catalog, this.newest);
    if (!plan) throw new Error(`${key}: ${en(describeProblems(problems))}`);
    const version = (this.newest.get(key)?.pin.version ?? 0) + 1;
    const pin = { workflowId: `wf_${key}`, version, plan: `${key}@${version}`, isLent: false };
    const callees = new Map(Object.keys(plan.workflows ?? {}).map((called) => [called, this.find(called)]));
    this.newest.set(key, { pin, plan, callees });
    this.byId.set(pin.plan, plan);
  }

  find(key: string): Callee {
    const found = this.newest.get(key);
    if (!found) throw new Error(`"${key}" is not published.`);
    return found;
  }

  readonly load = async (id: string): Promise<Plan> => {
    const plan = this.byId.get(id);
    if (!plan) throw new Error(`There is no plan ${id}.`);
    return plan;
  };
}
