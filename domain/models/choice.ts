import { fingerprint } from '../../engine/fingerprint.ts';
import { hostingOf } from '../../llm/presets.ts';
import {
  defaultOutputTokens,
  type Model,
  type ModelApi,
  type OfferedModel,
  type Price,
  type Tier,
} from '../../schemas/models/providers.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { pageFrom } from '../../store/database.ts';
import { findProvidersOf, type ProviderRecord } from '../../store/models/providers.ts';
import { loadWorkspace, type WorkspaceRecord } from '../../store/workspaces/workspaces.ts';
import { settingsOf } from '../workspaces/settings.ts';
import { environmentKey } from './providers.ts';

/** The provider that the operator set up. */
export interface EnvironmentProvider {
  baseUrl: string;
  apiKey: string;
  api?: ModelApi;
  tier: Tier;
  model?: string;
  /** That of `model`. */
  price?: Price;
  /** Whether workspaces other than the first may use it. */
  isForAll: boolean;
}

export interface ChosenModel extends OfferedModel {
  /** `provider/name` */
  id: string;
  tier: Tier;
  provider: ProviderRecord | EnvironmentProvider;
  /** The one that it was chosen for. */
  workspace: WorkspaceRecord;
}

/** Changes with the provider's address, API or key, after which an earlier check says nothing. */
export function fingerprintOfModel({ id, provider }: Pick<ChosenModel, 'id' | 'provider'>): string {
  const sealedKey = 'key' in provider ? provider.sealedKey : undefined;
  return fingerprint([id, provider.baseUrl, provider.api ?? null, sealedKey ?? null]);
}

const tierOrder: Tier[] = ['sovereign', 'european', 'worldwide'];

/** All the models that one workspace can reach. */
export class ModelChoice {
  /** The most sovereign first, so that a name which two providers offer stays in Europe. */
  private readonly listed: ChosenModel[];
  private readonly environment?: EnvironmentProvider;

  private constructor(
    readonly workspace: WorkspaceRecord,
    private readonly providers: ProviderRecord[],
    environment: EnvironmentProvider | undefined,
  ) {
    this.environment = workspace.first || environment?.isForAll ? environment : undefined;
    this.listed = providers
      .flatMap((provider) =>
        provider.models.map((model) => ({
          ...model,
          id: `${provider.key}/${model.name}`,
          tier: provider.tier,
          provider,
          workspace,
        })),
      )
      .sort((a, b) => tierOrder.indexOf(a.tier) - tierOrder.indexOf(b.tier));
  }

  static async of(workspace: string, environment: EnvironmentProvider | undefined): Promise<ModelChoice> {
    return new ModelChoice(
      ...(await Promise.all([loadWorkspace(workspace), findProvidersOf(workspace)])),
      environment,
    );
  }

  get all(): ChosenModel[] {
    return [...this.listed, this.fromEnvironment(this.environment?.model)].filter(
      (model) => model !== undefined,
    );
  }

  /** Changes with anything that could make the same question cost another amount. */
  get pricing(): string {
    const prices = this.all.map(({ id, tier, price, maxOutputTokens }) => [
      id,
      tier,
      price ?? null,
      maxOutputTokens,
    ]);
    return fingerprint([settingsOf(this.workspace).defaultModel, prices]);
  }

  /** The step's model, else the workspace's default, else a fully sovereign one, else the operator's. */
  choose(wanted?: string): ChosenModel | { problem: Phrase } {
    const name = wanted ?? settingsOf(this.workspace).defaultModel;
    if (name === null) {
      const { embeddingModel } = settingsOf(this.workspace);
      const sovereign = this.listed.find(({ id, tier }) => tier === 'sovereign' && id !== embeddingModel);
      return (
        sovereign ??
        this.fromEnvironment(this.environment?.model) ?? {
          problem: phrase('no model is set', 'es ist kein Modell eingestellt'),
        }
      );
    }
    // A step may name any model of the operator's server. A default that is gone must not end up there.
    const found = this.find(name) ?? (wanted === undefined ? undefined : this.unlisted(name));
    return (
      found ?? {
        problem: phrase(
          `no provider of this workspace offers the model "${name}"`,
          `kein Anbieter dieses Arbeitsbereichs bietet das Modell „${name}“ an`,
        ),
      }
    );
  }

  find(name: string): ChosenModel | undefined {
    return this.all.find(({ id }) => id === name) ?? this.all.find((model) => model.name === name);
  }

  isAllowed({ tier }: Pick<ChosenModel, 'tier'>): boolean {
    return tier !== 'worldwide' || !settingsOf(this.workspace).euOnly;
  }

  private unlisted(name: string): ChosenModel | undefined {
    const keys = [...this.providers.map(({ key }) => key), ...(this.workspace.deletedProviders ?? [])];
    const isMeantForAnother = keys.some((key) => name.startsWith(`${key}/`));
    return isMeantForAnother ? undefined : this.fromEnvironment(name.replace(`${environmentKey}/`, ''));
  }

  private fromEnvironment(name: string | undefined): ChosenModel | undefined {
    const provider = this.environment;
    if (!provider || name === undefined) return undefined;
    const price = name === provider.model ? provider.price : undefined;
    return {
      id: `${environmentKey}/${name}`,
      name,
      price,
      maxOutputTokens: defaultOutputTokens,
      tier: provider.tier,
      provider,
      workspace: this.workspace,
    };
  }
}

export async function getModels(
  environment: EnvironmentProvider | undefined,
  member: Member,
  query: PageQuery,
): Promise<Page<Model>> {
  const choice = await ModelChoice.of(member.workspace, environment);
  const standard = choice.choose();
  const models = choice.all.map(({ workspace, ...model }) => ({
    ...model,
    provider: 'key' in model.provider ? model.provider.key : environmentKey,
    hosting: hostingOf(model.tier),
    isDefault: 'id' in standard && standard.id === model.id,
    hasPassedCheck: workspace.checkedModels?.includes(fingerprintOfModel(model)) ?? false,
    isAllowed: choice.isAllowed(model),
  }));
  return pageFrom(models, query, ({ id }) => id);
}
