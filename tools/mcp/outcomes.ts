import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { ToolFault } from '../faults.ts';
import { textsOf } from './content.ts';

const quotedCharacters = 2000;

/**
 * A request that is malformed, or lacks a header, capability or version never reaches a tool.
 * "Invalid params" (-32602) is not among them: the official SDK also sends it for a bad result of a tool that ran.
 */
const turnedAway = [-32700, -32600, -32601, -32020, -32021, -32022, -32042];

export function describeError(error: Json | undefined): Phrase {
  const { code, message } = isJsonObject(error) ? error : {};
  if (typeof code !== 'number')
    return phrase('its answer is not one of an MCP server', 'Die Antwort stammt nicht von einem MCP-Server');
  return phrase(
    `the server answered ${code}${typeof message === 'string' ? `: ${message.slice(0, quotedCharacters)}` : ''}`,
    `Der Server antwortete mit ${code}${typeof message === 'string' ? `: ${message.slice(0, quotedCharacters)}` : ''}`,
  );
}

/**
 * Gives the result of a call that succeeded, and throws the `ToolFault` that any other response means.
 *
 * @param isFailureHarmless A tool reports a timeout of the service behind it just as it reports a bad value.
 * So its error shows that nothing happened only if an admin has said so.
 */
export function resultIn({ result, error }: JsonObject, isFailureHarmless: boolean): JsonObject {
  const failure = isFailureHarmless ? 'refused' : 'error';
  if (!isJsonObject(result)) {
    const code = isJsonObject(error) ? error.code : undefined;
    const kind = typeof code !== 'number' ? 'error' : turnedAway.includes(code) ? 'refused' : failure;
    throw new ToolFault(kind, describeError(error));
  }
  const { resultType = 'complete', requestState, isError } = result;
  if (resultType === 'input_required') {
    // Without a state to come back with, the server expects the whole call again, so it has not begun.
    throw new ToolFault(
      requestState === undefined ? 'refused' : failure,
      phrase(
        'the tool asks for further input, which Stellwerk does not give',
        'Das Werkzeug fragt nach weiteren Eingaben, die Stellwerk nicht gibt',
      ),
    );
  }
  if (resultType !== 'complete' || (result.task !== undefined && result.content === undefined)) {
    throw new ToolFault(
      failure,
      phrase(
        'the tool has not finished, and Stellwerk does not follow its task',
        'Das Werkzeug ist nicht fertig geworden, und Stellwerk verfolgt seine Aufgabe nicht weiter',
      ),
    );
  }
  if (isError !== true) return result;
  const quote = withoutPeriod(textsOf(result).join(' ').trim().slice(0, quotedCharacters));
  throw new ToolFault(
    failure,
    phrase(
      `the tool reported an error${quote && `: ${quote}`}`,
      `Das Werkzeug meldete einen Fehler${quote && `: ${quote}`}`,
    ),
  );
}
