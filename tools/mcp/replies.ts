import { buffer } from 'node:stream/consumers';
import { createParser } from 'eventsource-parser';
import { isJsonObject, JsonTooLarge, parseForeignJson, type JsonObject } from '../../schemas/json.ts';
import { phrase, phraseOf } from '../../schemas/phrase.ts';
import { withoutSecrets } from '../../schemas/secrets.ts';
import { ToolFault } from '../faults.ts';
import { decodeBody, quoteBody } from '../http/body.ts';
import type { StreamedResponse } from '../http/guard/exchange.ts';

/** Where a stream broke off, so that the rest of it can be asked for. */
export interface StreamPosition {
  lastEventId?: string;
  retryMs: number;
}

/** For an answer that is only quoted in a message. */
export async function textOf({ body, headers }: StreamedResponse, secrets: string[]): Promise<string> {
  return withoutSecrets(quoteBody(await buffer(body), headers['content-type']), secrets);
}

/** The JSON-RPC messages in an answer, as they arrive. Long integers keep their digits. */
export async function* messagesIn(
  response: StreamedResponse,
  secrets: string[],
  position: StreamPosition,
): AsyncIterable<JsonObject> {
  if (!/^text\/event-stream/i.test(response.headers['content-type'] ?? '')) {
    const text = decodeBody(await buffer(response.body), response.headers['content-type']);
    if (text instanceof ToolFault) throw new ToolFault('error', text.phrase);
    yield* parse(withoutSecrets(text, secrets));
    return;
  }
  const arrived: string[] = [];
  const parser = createParser({
    onRetry: (ms) => (position.retryMs = ms),
    onEvent({ id, event = 'message', data }) {
      position.lastEventId = id ?? position.lastEventId;
      if (event === 'message' && data) arrived.push(data);
    },
  });
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for await (const chunk of response.body) {
    try {
      parser.feed(decoder.decode(chunk, { stream: true }));
    } catch {
      throw new ToolFault(
        'error',
        phrase('its stream of events is not UTF-8 text', 'Der Ereignisstrom des Servers ist kein UTF-8-Text'),
      );
    }
    for (const data of arrived.splice(0)) yield* parse(withoutSecrets(data, secrets));
  }
}

function parse(text: string): JsonObject[] {
  try {
    return [parseForeignJson(text)].flat().filter(isJsonObject);
  } catch (error) {
    if (error instanceof JsonTooLarge) throw new ToolFault('error', phraseOf(error));
    throw new ToolFault(
      'error',
      phrase('its answer is not one of an MCP server', 'Die Antwort stammt nicht von einem MCP-Server'),
    );
  }
}
