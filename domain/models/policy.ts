import { dependenciesOf } from '../../compiler/outline/dependencies.ts';
import type { Callees, Plan } from '../../schemas/definitions/plan.ts';
import type { Step } from '../../schemas/definitions/steps.ts';
import type { Catalog, ToolContract } from '../../schemas/definitions/tools.ts';
import { own } from '../../schemas/json.ts';
import { de, en, phrase, verbatim, type Phrase } from '../../schemas/phrase.ts';
import { formatPath, type Problem } from '../../schemas/problems.ts';
import { findService } from '../../tools/catalog.ts';
import { settingsOf } from '../workspaces/settings.ts';
import type { ModelChoice } from './choice.ts';
import { outsideEu } from './residency.ts';

type Thing = { tool: string } | { model: string | undefined };
type Use = (Thing | { workflow: string }) & { path: string };
/** Something that a plan uses itself, or through the workflows that it calls. */
type Reach = Thing & { path: string; plan: Plan; through?: string };

function usesOfStep(step: Step, index: number): Use[] {
  return dependenciesOf(step).map(({ type, name, where }) => {
    const path = formatPath(['steps', index, ...where, type]);
    // A step that names no model uses the default one. A published step always names its tool or workflow.
    if (type === 'model') return { path, model: name };
    return type === 'tool' ? { path, tool: name ?? '' } : { path, workflow: name ?? '' };
  });
}

function reachOf(plan: Plan, callees: Callees, visited = new Set<Plan>()): Reach[] {
  const { trigger, steps } = plan.workflow;
  const uses: Use[] = [
    ...(trigger.responsibility ? [{ path: 'trigger.responsibility', model: undefined }] : []),
    ...steps.flatMap(usesOfStep),
  ];
  return uses.flatMap((use): Reach[] => {
    if (!('workflow' in use)) return [{ ...use, plan }];
    const callee = callees.get(use.workflow);
    if (!callee || visited.has(callee.plan)) return [];
    const below = reachOf(callee.plan, callee.callees, visited.add(callee.plan));
    return below.map((reach) => ({ ...reach, path: use.path, through: use.workflow }));
  });
}

/** Where each connection says where it is hosted, only a run can tell. */
export function leavesEu({
  hosting,
  connection = '',
}: Partial<Pick<ToolContract, 'hosting' | 'connection'>> = {}): boolean {
  return hosting !== 'eu' && findService(connection)?.hosting !== 'connection';
}

/** What the workspace's rules on hosting and money have against a plan, as they are now. */
export function checkPolicy(plan: Plan, callees: Callees, catalog: Catalog, choice: ModelChoice) {
  const { euOnly } = settingsOf(choice.workspace);
  const problems: Problem[] = [];
  const unpriced = new Set<string>();
  const warnings: Problem[] = [];
  const { trigger } = plan.workflow;
  if (euOnly && trigger.type === 'integration' && leavesEu(catalog.events?.get(trigger.event)))
    problems.push({ path: 'trigger.event', message: outsideEu(verbatim(trigger.event)) });
  for (const reach of reachOf(plan, callees)) {
    const { path, through } = reach;
    const refuse = (name: Phrase) =>
      problems.push({
        path,
        message: outsideEu(
          through
            ? phrase(
                `${en(name)}, which "${through}" uses,`,
                `${de(name)}, das von „${through}“ verwendet wird,`,
              )
            : name,
        ),
      });
    if ('tool' in reach) {
      const tool = catalog.get(reach.tool) ?? own(reach.plan.tools, reach.tool);
      if (euOnly && leavesEu(tool)) refuse(verbatim(reach.tool));
      continue;
    }
    const model = choice.choose(reach.model);
    if ('problem' in model) {
      if (reach.model !== undefined && !through) warnings.push({ path, message: model.problem });
    } else if (!choice.isAllowed(model)) refuse(phrase(`the model ${model.id}`, `das Modell ${model.id}`));
    else if (!model.price) unpriced.add(model.id);
  }
  if (plan.workflow.budgetEur !== undefined && unpriced.size > 0) {
    const message = phrase(
      `does not hold for ${[...unpriced].join(' and ')}, for which no price is set`,
      `gilt nicht für ${[...unpriced].join(' und ')}, denn dafür ist kein Preis hinterlegt`,
    );
    warnings.push({ path: 'budgetEur', message });
  }
  return { problems, warnings };
}
