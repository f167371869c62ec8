import { z } from 'zod';
import {
  baseUrlOf,
  defaultApiOf,
  defaultTierOf,
  hostingOf,
  knownTierOf,
  presets,
} from '../../llm/presets.ts';
import { Key } from '../../schemas/definitions/names.ts';
import { limits } from '../../schemas/limits.ts';
import type { Provider, ProviderRequest } from '../../schemas/models/providers.ts';
import type { Page, PageQuery } from '../../schemas/paging.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Problem } from '../../schemas/problems.ts';
import { saying } from '../../schemas/saying.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { pageFrom } from '../../store/database.ts';
import {
  findProvidersOf,
  providerIdOf,
  removeProvider,
  saveProvider,
  type ProviderRecord,
} from '../../store/models/providers.ts';
import { noteDeletedProvider } from '../../store/workspaces/workspaces.ts';
import { invalid, notFound, parseOrRefuse, Refusal } from '../errors.ts';
import type { Vault } from '../vault.ts';
import { ownerOf, requireAdmin } from '../workspaces/access.ts';
import { audited } from '../workspaces/audit.ts';

/** The key under which the operator's provider is listed. */
export const environmentKey = 'environment';

export const placeOfApiKey = (provider: string): string => `provider/${provider}`;

const free = { inputEur: 0, outputEur: 0 };

function viewOf({ key, preset, name, baseUrl, api, tier, models, sealedKey }: ProviderRecord): Provider {
  return {
    key,
    preset,
    name,
    baseUrl,
    api: api ?? defaultApiOf(baseUrl),
    tier,
    hosting: hostingOf(tier),
    hasApiKey: !!sealedKey,
    models,
  };
}

function definitionOf(key: string, request: ProviderRequest) {
  parseOrRefuse(
    z.object({
      key: Key.refine((name) => name !== environmentKey, saying(phrase('is reserved', 'ist reserviert'))),
    }),
    { key },
  );
  const preset = request.preset && presets[request.preset];
  const address = request.baseUrl ?? preset?.baseUrl;
  if (!address) {
    const message = preset
      ? phrase(
          'is required: the address of your resource, such as https://NAME.openai.azure.com',
          'ist erforderlich: die Adresse Ihrer Ressource, etwa https://NAME.openai.azure.com',
        )
      : phrase('is required without a "preset"', 'ist ohne „preset“ erforderlich');
    throw invalid([{ path: 'baseUrl', message }]);
  }
  const baseUrl = baseUrlOf(address);
  const known = knownTierOf(baseUrl);
  const tier = request.tier ?? defaultTierOf(baseUrl, request.preset);
  const problems: Problem[] = request.models.flatMap(({ name }, index, all) =>
    all.findIndex((other) => other.name === name) < index
      ? { path: `models[${index}].name`, message: phrase('is listed twice', 'ist doppelt aufgeführt') }
      : [],
  );
  if (known && tier !== known)
    problems.push({
      path: 'tier',
      message: phrase(
        `is "${known}" for ${new URL(baseUrl).host}`,
        `ist für ${new URL(baseUrl).host} „${known}“`,
      ),
    });
  if (problems.length) throw invalid(problems);
  const isOwnMachine = request.preset === 'local' && !known;
  const models = request.models.map((model) => ({ ...(isOwnMachine && { price: free }), ...model }));
  return {
    key,
    preset: request.preset,
    name: request.name ?? preset?.name ?? key,
    baseUrl,
    api: request.api,
    tier,
    models,
  };
}

export async function putProvider(vault: Vault, admin: Member, key: string, request: ProviderRequest) {
  requireAdmin(admin);
  const definition = definitionOf(key, request);
  const all = await findProvidersOf(admin.workspace);
  const before = all.find((provider) => provider.key === key);
  if (!before && all.length >= limits.providersPerWorkspace)
    throw new Refusal(
      'conflict',
      phrase(
        `A workspace has at most ${limits.providersPerWorkspace} providers.`,
        `Ein Arbeitsbereich hat höchstens ${limits.providersPerWorkspace} Anbieter.`,
      ),
    );
  const { apiKey } = request;
  const isMoved = before?.baseUrl !== definition.baseUrl;
  // Otherwise one admin could have another's key sent to a server of their own.
  if (apiKey === undefined && before?.sealedKey && isMoved)
    throw invalid([
      {
        path: 'apiKey',
        message: phrase(
          'must be given again when "baseUrl" changes, or as null for none',
          'muss erneut angegeben werden, wenn sich die Adresse („baseUrl“) ändert, oder als null, wenn keiner nötig ist',
        ),
      },
    ]);
  const _id = providerIdOf(admin.workspace, key);
  const keptKey = apiKey === null || isMoved ? undefined : before.sealedKey;
  const sealedKey = apiKey ? vault.seal(apiKey, placeOfApiKey(_id)) : keptKey;
  const record = { _id, ...ownerOf(admin), ...definition, sealedKey };
  await audited(admin, { action: 'provider.saved', subject: key, details: viewOf(record) }, () =>
    saveProvider(record),
  );
  return viewOf(record);
}

async function providersFor(admin: Member): Promise<Provider[]> {
  requireAdmin(admin);
  return (await findProvidersOf(admin.workspace)).map(viewOf);
}

export async function getProviders(admin: Member, query: PageQuery): Promise<Page<Provider>> {
  return pageFrom(await providersFor(admin), query, ({ key }) => key);
}

export async function getProvider(admin: Member, key: string): Promise<Provider> {
  const provider = (await providersFor(admin)).find((each) => each.key === key);
  if (!provider) throw notFound(phrase(`provider "${key}"`, `Der Anbieter „${key}“`));
  return provider;
}

export async function deleteProvider(admin: Member, key: string): Promise<void> {
  await getProvider(admin, key);
  await audited(admin, { action: 'provider.deleted', subject: key }, async () => {
    await noteDeletedProvider(admin.workspace, key);
    await removeProvider(providerIdOf(admin.workspace, key));
  });
}
