import { namesTestedBy } from '../../compiler/rules.ts';
import { approvalFor } from '../../compiler/skeleton.ts';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Step } from '../../schemas/definitions/steps.ts';
import { own, type JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { WaitRequest } from '../../schemas/runs/waits.ts';
import { StepFailure } from '../failures.ts';
import { renderInput, checkedInput, type Renderer } from '../interlock/tool-input.ts';
import type { RunState } from '../run-state.ts';
import { scopeOf } from '../scope.ts';
import type { EditPorts } from '../waits/edits.ts';
import { countIn } from '../waits/seating-terms.ts';

// Works out what a step would propose, without doing it. These functions throw what the step would fail with.

/** The step at which a run stands, as one version defines it. */
export interface PlannedStep {
  run: RunState;
  plan: Plan;
  step: Step;
}

function rendererOf({ store, worker }: EditPorts, planned: PlannedStep): Renderer {
  return {
    run: planned.run,
    scope: (names, added) => scopeOf(store.values, planned, names, added),
    compute: (name, ...args) => worker.compute(planned.run, name, args),
  };
}

export async function inputOfAction(ports: EditPorts, planned: PlannedStep): Promise<JsonObject> {
  const { step, plan } = planned;
  const tool = step.kind === 'action' && own(plan.tools, step.tool);
  if (!tool)
    throw new StepFailure(
      phrase(`The step "${step.id}" is no action.`, `Der Schritt „${step.id}“ ist keine Aktion.`),
    );
  const renderer = rendererOf(ports, planned);
  return checkedInput(renderer, tool, (await renderInput(renderer, tool, step.input)).values);
}

/**
 * How many people would have to approve the step's call.
 * @param open What the run waits for. An agent is taken to propose the same again.
 */
export async function approversNeeded(
  ports: EditPorts,
  planned: PlannedStep,
  open: WaitRequest,
): Promise<number> {
  const { step, plan } = planned;
  const proposed = step.kind === 'agent' && open.type === 'approval' ? open : undefined;
  const ofAgent = step.kind === 'agent' ? step.tools.find(({ tool }) => tool === proposed?.tool) : undefined;
  const use = step.kind === 'action' ? step : ofAgent;
  const approval = use ? approvalFor(use.approval, own(plan.tools, use.tool)) : false;
  if (approval === false) return 0;
  const input = proposed?.input ?? (await inputOfAction(ports, planned));
  const { when, count = 1 } = approval === true ? {} : approval;
  const { scope, compute } = rendererOf(ports, planned);
  if (when && !(await compute('asksForApproval', when, await scope(namesTestedBy(when), { input }))))
    return 0;
  return countIn(await compute('render', count, await scope(namesUsedBy(count), { input })));
}
