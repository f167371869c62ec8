import { describeCycle } from '../../compiler/checks/children.ts';
import { calledIn } from '../../compiler/outline/children.ts';
import { textOf } from '../../compiler/outline/loose.ts';
import { follow } from '../../compiler/scope.ts';
import { compileWorkflow } from '../../compiler/workflow.ts';
import type { Callee } from '../../schemas/definitions/plan.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { formatPath } from '../../schemas/problems.ts';
import type { Problem } from '../problems.ts';
import { inCallOrder } from './call-order.ts';
import { findingsOf, keyClashes, keyOf, type Findings } from './findings.ts';
import type { Source } from './sources.ts';

/** The plans made here are never stored. */
const unpublished = { workflowId: '', version: 0, plan: '', isLent: true };

/**
 * Compiles the workflows against each other. One that is only on the server is taken on trust.
 *
 * @param unlisted MCP servers that have not been asked for their tools yet. Those are taken on trust too.
 */
export function examineWorkflows(
  sources: Source[],
  catalog: Catalog,
  published: string[],
  unlisted: string[],
): Map<Source, Findings> {
  const ordered = inCallOrder(sources);
  const given = ordered.map(({ source }) => keyOf(source));
  const callees = new Map<string, Callee>();
  const findings = new Map<Source, Findings>();
  for (const { source, cycle } of ordered) {
    const definition = source.definition?.value ?? {};
    const calls = calledIn(definition).map(({ key, path }) => ({ key, path: formatPath(path) }));
    const known = new Map([...callees].filter(([key]) => calls.some((call) => call.key === key)));
    const compiled = compileWorkflow(definition, catalog, known);
    const unchecked = calls.filter(
      ({ key }) => !known.has(key) && (given.includes(key) || published.includes(key)),
    );
    const onTrust = compiled.problems.filter(({ path }) => isToolOf(unlisted, definition, path));
    const problems: Problem[] = [
      ...keyClashes(source, sources),
      ...compiled.problems.filter(
        ({ path }) => ![...unchecked, ...onTrust].some((call) => call.path === path),
      ),
    ];
    const { plan } = compiled;
    const warnings: Problem[] = compiled.warnings;
    for (const { key, path } of unchecked) {
      const cause = given.includes(key) ? 'could not be compiled' : 'is not among these files';
      if (key === cycle?.[1]) problems.push({ path, message: describeCycle(cycle) });
      else warnings.push({ path, message: `"${key}" ${cause}, so this call is checked only at publishing` });
    }
    for (const { path } of onTrust)
      warnings.push({
        path,
        message: "its MCP server's tools are not listed yet, so this call is checked only at publishing",
      });
    if (plan) callees.set(plan.workflow.key, { pin: unpublished, plan, callees: known });
    findings.set(source, findingsOf(source, problems, warnings));
  }
  return findings;
}

function isToolOf(servers: string[], definition: JsonObject, path: string): boolean {
  const name = path.endsWith('.tool') ? textOf(follow(definition, path.split(/[.[\]]+/))) : undefined;
  return servers.some((key) => name?.startsWith(`${key}.`));
}
