import OpenAI from 'openai';
import { setWorkTimeout } from '../capacity/memory.ts';
import { isJsonObject } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import { Completion, type ModelMessage, type ModelReply, type ModelTool } from '../schemas/runs/messages.ts';
import { faultOfBody, faultOfError } from './faults.ts';
import { proseOf, replyOf } from './replies.ts';
import { readStream } from './stream.ts';

interface ProviderSettings {
  baseUrl: string;
  /** Empty for a local server that needs none. */
  apiKey: string;
  /** Where its address was set, for messages. */
  place: string;
  fetch?: typeof fetch;
}

export interface ModelRequest {
  model: string;
  messages: ModelMessage[];
  tools: ModelTool[];
  /** Ask the server to allow nothing but a call. Not every server can. */
  mustCall: boolean;
  timeoutSeconds?: number;
  maxOutputTokens?: number;
  /** Has the answer streamed, and gets all of its prose so far. */
  onText?: (text: string) => void;
}

/** Any server that speaks OpenAI's chat completions. */
export class ModelProvider {
  private readonly client: OpenAI;

  constructor(private readonly settings: ProviderSettings) {
    this.client = new OpenAI({
      baseURL: settings.baseUrl,
      apiKey: settings.apiKey || 'none',
      fetch: settings.fetch,
      // The run backs off by itself, where users can see it.
      maxRetries: 0,
      logLevel: 'off',
    });
  }

  /** Throws a `ModelFault`, or the reason of `cancelled`. */
  async complete(request: ModelRequest, cancelled: AbortSignal): Promise<ModelReply> {
    // Node's fetch waits no longer than this limit for an answer to begin.
    const { model, messages, tools, mustCall, onText, timeoutSeconds = limits.modelTimeoutSeconds } = request;
    const timeoutMs = Math.ceil(timeoutSeconds * 1000);
    const { apiKey, baseUrl } = this.settings;
    // OpenAI's reasoning models refuse the older name, and Ollama ignores the newer.
    const isOpenAi = /(^|\.)openai(\.azure)?\.com$/.test(new URL(baseUrl).hostname);
    const late = new AbortController();
    const cancelTimeout = setWorkTimeout(
      () => late.abort(new DOMException('Timed out.', 'TimeoutError')),
      timeoutMs,
    );
    const body: unknown = await this.client.chat.completions
      .create(
        {
          model,
          messages,
          // Some servers refuse an empty list.
          tools: tools.length ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
          ...(onText && { stream: true, stream_options: { include_usage: true } }),
          ...(mustCall && { tool_choice: 'required' }),
          [isOpenAi ? 'max_completion_tokens' : 'max_tokens']: request.maxOutputTokens,
        },
        // The client's own timeout ends with the headers.
        { signal: AbortSignal.any([cancelled, late.signal]) },
      )
      .asResponse()
      .then((response) =>
        // Not every server streams when it is asked to, least of all its errors.
        response.body && response.headers.get('content-type')?.includes('event-stream')
          ? readStream(response.body, (content) => onText?.(proseOf(content)))
          : response.json(),
      )
      .catch((error: unknown) => {
        cancelled.throwIfAborted();
        throw faultOfError(error, this.settings, timeoutMs);
      })
      .finally(cancelTimeout);
    const completion = Completion.safeParse(body).data;
    const choice = completion?.choices[0];
    if (!completion || !choice || choice.finish_reason === 'error') {
      throw faultOfBody(choice?.error ?? (isJsonObject(body) ? body.error : undefined), apiKey);
    }
    return replyOf(choice, completion.usage, messages);
  }
}
