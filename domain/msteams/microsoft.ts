import type { BotRecord } from '../../store/msteams/bots.ts';
import type { GuardedClient } from '../../tools/http/client.ts';
import type { CommonServices } from '../services.ts';

export function addressesOf({ serviceSettings: settings }: CommonServices) {
  return {
    issuer: settings.STELLWERK_MSTEAMS_ISSUER_URL ?? 'https://api.botframework.com',
    keys: settings.STELLWERK_MSTEAMS_KEYS_URL ?? 'https://login.botframework.com/v1/.well-known/keys',
    login: (settings.STELLWERK_MSTEAMS_LOGIN_URL ?? 'https://login.microsoftonline.com').replace(/\/+$/, ''),
  };
}

const fetchers = new WeakMap<GuardedClient, typeof fetch>();

/** Always the same function, since the SDK's HTTP client keeps an adapter for each that it has seen. */
export async function fetcherOf({ outbound }: CommonServices, bot: BotRecord): Promise<typeof fetch> {
  const http = await outbound.clientFor(bot);
  const fetcher = fetchers.get(http) ?? http.fetcher({ timeoutMs: 10_000 });
  fetchers.set(http, fetcher);
  return fetcher;
}
