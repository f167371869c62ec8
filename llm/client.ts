import OpenAI from 'openai';
import type { ModelApi } from '../schemas/models/providers.ts';
import type { Phrase } from '../schemas/phrase.ts';

export interface ProviderSettings {
  baseUrl: string;
  /** Empty for a local server that needs none. */
  apiKey: string;
  /** By default the one that its host is known for. */
  api?: ModelApi;
  /** Where its address was set, for messages. */
  place: Phrase;
  fetch?: typeof fetch;
}

export class Client extends OpenAI {
  constructor({ baseUrl, apiKey, fetch }: ProviderSettings) {
    // The run backs off by itself, where users can see it.
    super({ baseURL: baseUrl, apiKey: apiKey || 'none', fetch, maxRetries: 0, logLevel: 'off' });
  }

  /** Keeps the whole body of an error. The library keeps only its `error`, which not every server has. */
  protected override makeStatusError(
    status: number,
    body: object | undefined,
    text: string | undefined,
    headers: Headers,
  ) {
    return super.makeStatusError(status, { error: body ?? text }, text, headers);
  }
}
