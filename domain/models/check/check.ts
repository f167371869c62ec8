import { ModelFault } from '../../../llm/faults.ts';
import { defaultApiOf } from '../../../llm/presets.ts';
import { toEuros } from '../../../schemas/credit/euros.ts';
import { limits } from '../../../schemas/limits.ts';
import type { CheckRequest, ProviderCheck } from '../../../schemas/models/check.ts';
import { phrase } from '../../../schemas/phrase.ts';
import type { Member } from '../../../schemas/workspaces/members.ts';
import { saveCheckedModels } from '../../../store/workspaces/workspaces.ts';
import { invalid, notFound } from '../../errors.ts';
import type { CommonServices } from '../../services.ts';
import { requireAdmin } from '../../workspaces/access.ts';
import { settingsOf } from '../../workspaces/settings.ts';
import { fingerprintOfModel, ModelChoice, type ChosenModel } from '../choice.ts';
import { consultModel } from '../consult.ts';
import type { Ask } from './probes.ts';
import { runProbes } from './run.ts';

/** Usage lists this in place of a workflow. No workflow's key has a colon. */
const purpose = 'provider:check';

function modelToCheck(choice: ModelChoice, key: string, name: string | undefined): ChosenModel {
  const offered = choice.all.filter((model) => model.id === `${key}/${model.name}`);
  const [first] = offered;
  if (!first) throw notFound(phrase(`provider "${key}"`, `Der Anbieter „${key}“`));
  if (name === undefined)
    return offered.find(({ id }) => id !== settingsOf(choice.workspace).embeddingModel) ?? first;
  const named = offered.find((model) => model.name === name || model.id === name);
  if (!named)
    throw invalid([
      {
        path: 'model',
        message: phrase(
          `is no model of "${key}", such as ${first.name}`,
          `ist kein Modell von „${key}“ wie etwa ${first.name}`,
        ),
      },
    ]);
  return named;
}

/** What was noted of models that have changed or are gone is dropped. */
async function noteOutcome(services: CommonServices, model: ChosenModel, hasPassed: boolean): Promise<void> {
  const { all, workspace } = await ModelChoice.of(model.workspace._id, services.environmentProvider);
  const checked = fingerprintOfModel(model);
  const passed = all
    .map(fingerprintOfModel)
    .filter((each) => (each === checked ? hasPassed : workspace.checkedModels?.includes(each)));
  await saveCheckedModels(workspace._id, passed);
}

/** Tries one live model. Its calls obey the workspace's rules, and are charged to the admin. */
export async function checkProvider(
  services: CommonServices,
  admin: Member,
  key: string,
  request: CheckRequest,
  stop: AbortSignal,
): Promise<ProviderCheck> {
  requireAdmin(admin);
  const began = Date.now();
  const choice = await ModelChoice.of(admin.workspace, services.environmentProvider);
  const chosen = modelToCheck(choice, key, request.model);
  const { id: model, provider } = chosen;
  // One deadline for all calls, which also ends a wait for credit.
  const ended = AbortSignal.any([stop, AbortSignal.timeout(limits.modelCheckSeconds * 1000)]);
  let cost = 0;
  const terms = { workflow: purpose, model, onCost: (more: number) => (cost += more) };
  const ask: Ask = async (question) => {
    try {
      ended.throwIfAborted();
      return await consultModel(services, admin, { ...terms, ...question }, ended);
    } catch (error) {
      if (error instanceof ModelFault) return error;
      if (ended.aborted)
        return new ModelFault(
          'timeout',
          phrase(
            `a check has ${limits.modelCheckSeconds} s`,
            `eine Prüfung darf ${limits.modelCheckSeconds} s dauern`,
          ),
        );
      throw error;
    }
  };
  const api = provider.api ?? defaultApiOf(provider.baseUrl);
  const outcome = await runProbes(ask, api);
  if (!stop.aborted) await noteOutcome(services, chosen, outcome.ok);
  return {
    model,
    api,
    ...outcome,
    seconds: Math.round((Date.now() - began) / 100) / 10,
    costEur: toEuros(cost),
  };
}
