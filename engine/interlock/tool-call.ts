import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { isJsonObject, parseForeignJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { mergeResults } from '../../schemas/runs/given-result.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import type { ActiveStep } from '../active-step.ts';
import { CallRefused } from '../failures.ts';
import type { ToolFailure } from '../ports.ts';
import { interrupt, type Interrupt } from '../results.ts';
import { backOff, type Setback } from '../waits/backoff.ts';

/** One call of a tool, with its final values. */
export interface ToolCall {
  /** Its journal key. */
  key: string;
  tool: ToolContract;
  input: JsonObject;
  /** The outside sources that shaped the input. */
  origins: string[];
  /** The approval that must cover it, if it needs one. */
  approval?: string;
  /** Present if it goes without an approval only as long as this holds. */
  isUnattended?: () => Promise<boolean>;
}

export function describeFault(tool: ToolContract, cause: Phrase): Phrase {
  return phrase(
    `${tool.name} failed: ${withoutPeriod(en(cause))}.`,
    `${tool.name} ist fehlgeschlagen: ${withoutPeriod(de(cause))}.`,
  );
}

export function setbackOf(tool: ToolContract, { kind, message, retryAfterMs, status }: ToolFailure): Setback {
  const reason = kind === 'timeout' || kind === 'error' ? kind : 'overloaded';
  return { reason, message: describeFault(tool, message), retryAfterMs, status };
}

/** For a call that had no effect. A refusal is final, credit needs a person, and after any other fault the call is tried again later. */
export function refuseOrBackOff(step: ActiveStep, { key, tool }: ToolCall, fault: ToolFailure): Interrupt {
  if (fault.kind === 'refused')
    throw new CallRefused(describeFault(tool, fault.message), { answered: fault.status });
  if (fault.kind === 'no_credit')
    return interrupt({
      reason: 'no_credit',
      message: joinPhrases(
        [
          describeFault(tool, fault.message),
          phrase('Top up at the service.', 'Laden Sie das Guthaben beim Dienst auf.'),
        ],
        ' ',
      ),
    });
  return backOff(step, key, setbackOf(tool, fault));
}

/** A body that is not the JSON it claims to be stays text. */
export function resultOf({ body, isJson }: ToolAnswer): Json {
  if (body.trim() === '') return null;
  try {
    return isJson ? parseForeignJson(body) : body;
  } catch {
    return body;
  }
}

/** The status and headers of an HTTP answer. Where the answer is lost, a person gives them as `response` in the result. */
export function responseOf(own: JsonObject | undefined, givenResult?: Json): JsonObject | undefined {
  const given = isJsonObject(givenResult) ? givenResult.response : undefined;
  return isJsonObject(given) ? (mergeResults(own, given) as JsonObject) : own;
}
