import { inspectShape, toProblems } from '../schemas/check.ts';
import type { Plan } from '../schemas/definitions/plan.ts';
import type { Catalog } from '../schemas/definitions/tools.ts';
import { Workflow } from '../schemas/definitions/workflow.ts';
import { limits } from '../schemas/limits.ts';
import type { Problem } from '../schemas/problems.ts';
import { checkCalls, warnOfMisspeltParameters } from './checks/calls.ts';
import { checkFields, warnOfTemplatedInstructions } from './checks/fields.ts';
import { checkGraph } from './checks/graph.ts';
import { checkOrigins } from './checks/origins.ts';
import { checkTests, warnOfTextOrder } from './checks/tests.ts';
import { checkTrigger } from './checks/trigger.ts';
import { warnOfUnfilled } from './checks/unfilled.ts';
import { explainUnsupported } from './checks/unsupported.ts';
import { listOf, nestingProblem, objectOf } from './outline/loose.ts';
import type { Outline } from './outline/types.ts';
import { outlineWorkflow } from './outline/workflow.ts';

/** Reports every problem at once. There is a plan only if there is no problem. */
export function compileWorkflow(
  definition: unknown,
  catalog: Catalog,
): { plan?: Plan; problems: Problem[]; warnings: Problem[] } {
  const tooDeep = nestingProblem(definition);
  if (tooDeep) return { problems: [tooDeep], warnings: [] };

  const raw = objectOf(definition);
  const { data: workflow, issues } = inspectShape(Workflow, definition);
  const shapeIssues = issues.map((issue) => explainUnsupported(issue, raw));
  // The limits also bound the work of the checks below.
  if (listOf(raw.steps).length > limits.stepsPerWorkflow)
    return { problems: toProblems(shapeIssues), warnings: [] };

  const outline = outlineWorkflow(raw, shapeIssues, catalog);
  const problems = toProblems([
    ...shapeIssues,
    ...checkTrigger(outline),
    ...checkGraph(outline),
    ...checkFields(outline),
    ...checkTests(outline),
    ...checkCalls(outline, catalog),
    ...checkOrigins(outline),
  ]);
  const warnings = toProblems([
    ...(outline.fields.size > limits.fieldsPerWorkflow ? [] : warnOfUnfilled(outline)),
    ...warnOfTextOrder(outline),
    ...warnOfMisspeltParameters(outline),
    ...warnOfTemplatedInstructions(outline),
  ]);
  if (!workflow || problems.length) return { problems, warnings };
  return { plan: { workflow, tools: pinTools(outline, catalog) }, problems, warnings };
}

function pinTools({ steps }: Outline, catalog: Catalog): Plan['tools'] {
  const used = steps.flatMap(({ calls }) => calls.flatMap(({ tool }) => tool ?? []));
  const lookups = used.flatMap(({ lookup }) => (lookup && catalog.get(lookup.tool)) ?? []);
  return Object.fromEntries([...used, ...lookups].map((tool) => [tool.name, tool]));
}
