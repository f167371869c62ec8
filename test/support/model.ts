import type { Answer, ScriptedService, Service } from './service.ts';

export interface ModelRequest {
  model: string;
  messages: { role: string; content: unknown; tool_call_id?: string; [own: string]: unknown }[];
  tools: { function: { name: string; parameters: Record<string, unknown> } }[];
  tool_choice?: string;
}

type Line = Answer | ((request: ModelRequest) => Answer | Promise<Answer>);

const path = '/v1/chat/completions';
let callCount = 0;

/** A completion with this assistant message. */
export function says(message: Record<string, unknown>, finishReason = 'stop'): Answer {
  const choice = {
    index: 0,
    finish_reason: finishReason,
    message: { role: 'assistant', content: null, ...message },
  };
  return { body: { choices: [choice], usage: { prompt_tokens: 100, completion_tokens: 10 } } };
}

/** Arguments that are text are sent as they are. */
export function toolCall(name: string, args: unknown) {
  const text = typeof args === 'string' ? args : JSON.stringify(args);
  return { id: `call_${++callCount}`, type: 'function', function: { name, arguments: text } };
}

export const calls = (name: string, args: unknown) =>
  says({ tool_calls: [toolCall(name, args)] }, 'tool_calls');
export const finishes = (fields: object, noValue?: object) => calls('finish', { fields, noValue });

/** A chat completions server that follows a script. */
export class ScriptedModel<S extends ScriptedService = Service> {
  constructor(readonly service: S) {}

  get environment() {
    return {
      OPENAI_BASE_URL: `${this.service.url}/v1`,
      OPENAI_API_KEY: 'sk-model-secret',
      STELLWERK_MODEL: 'scripted',
    };
  }

  get requests(): ModelRequest[] {
    return this.service.received(path).map(({ json }) => json as unknown as ModelRequest);
  }

  /** What the model was last told before its n-th answer, counted from 1. */
  toldBefore(answer: number): string {
    return String(this.requests[answer - 1]?.messages.at(-1)?.content);
  }

  /** One line per request. The last one is repeated. */
  script(...lines: Line[]): void {
    this.service.reset();
    this.service.on(path, ({ json }, count) => {
      const line = lines[Math.min(count, lines.length) - 1] ?? 'drop';
      return typeof line === 'function' ? line(json as unknown as ModelRequest) : line;
    });
  }
}

/** One event of a streamed completion. */
export function piece(delta: object, finishReason: string | null = null): string {
  return `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finishReason }] })}\n\n`;
}

export const streamHeaders = { 'content-type': 'text/event-stream' };
export const streamEnd = `data: ${JSON.stringify({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } })}\n\ndata: [DONE]\n\n`;

/** A streamed answer, word by word. */
export function streams(text: string): Answer {
  const words = text.split(/(?= )/).map((content) => piece({ role: 'assistant', content }));
  return { headers: streamHeaders, text: [...words, piece({}, 'stop'), streamEnd].join('') };
}
