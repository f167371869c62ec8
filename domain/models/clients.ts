import { LRUCache } from 'lru-cache';
import type { ProviderSettings } from '../../llm/client.ts';
import { lostConnection, ModelFault } from '../../llm/faults.ts';
import { ModelProvider } from '../../llm/provider.ts';
import type { Quirk } from '../../llm/quirks.ts';
import { limits } from '../../schemas/limits.ts';
import type { ModelApi } from '../../schemas/models/providers.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../../tools/faults.ts';
import type { GuardedClient } from '../../tools/http/client.ts';
import type { CommonServices } from '../services.ts';
import type { ChosenModel } from './choice.ts';
import { placeOfApiKey } from './providers.ts';

const ownHeaders = ['authorization', 'content-type', 'accept'];

/** They are forgotten after a day, since servers get updated. */
const quirks = new LRUCache<string, Quirk[]>({ max: 10_000, ttl: 24 * 60 * 60 * 1000 });

export function clientFor(services: CommonServices, model: ChosenModel, api?: ModelApi): ModelProvider {
  return new ModelProvider({ ...settingsFor(services, model), ...(api && { api }) }, quirks);
}

export function settingsFor(
  { vault, outbound }: CommonServices,
  { provider, workspace }: ChosenModel,
): ProviderSettings {
  if (!('key' in provider)) return { ...provider, place: phrase('OPENAI_BASE_URL', 'laut OPENAI_BASE_URL') };
  const { _id, key, baseUrl, api, sealedKey } = provider;
  const apiKey = sealedKey ? vault.open(sealedKey, placeOfApiKey(_id)) : '';
  if (apiKey === undefined)
    throw new ModelFault(
      'no_model',
      phrase(
        `the key of the provider "${key}" was saved under another STELLWERK_SECRET`,
        `der Schlüssel des Anbieters „${key}“ wurde unter einem anderen STELLWERK_SECRET gespeichert`,
      ),
    );
  return {
    baseUrl,
    apiKey,
    api,
    place: phrase(`the provider "${key}"`, `Anbieter „${key}“`),
    fetch: guarded(outbound.clientOf(workspace)),
  };
}

/** Every account is an admin somewhere, so a provider's address is trusted no more than a tool's. */
function guarded(http: GuardedClient): typeof fetch {
  const send = http.fetcher({ timeoutMs: limits.modelTimeoutSeconds * 1000, reservesForEvents: true });
  return (address, init) => {
    // The client adds headers from the operator's environment.
    const headers = [...new Headers(init?.headers)].filter(([name]) => ownHeaders.includes(name));
    return send(address, { ...init, headers }).catch((error: unknown) => {
      if (!(error instanceof ToolFault) || error.kind === 'busy') throw error;
      throw error.kind === 'refused' ? new ModelFault('no_model', error.phrase) : lostConnection();
    });
  };
}
