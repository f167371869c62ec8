import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { outlineOf } from '../../schemas/json-outline.ts';
import { limits } from '../../schemas/limits.ts';
import { retryAfterMs } from '../../schemas/retry-after.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { withoutSecrets } from '../../schemas/secrets.ts';
import { ToolFault } from '../faults.ts';
import type { HttpResponse } from './client.ts';

const quotedCharacters = 500;

/** Gives the answer for a 2xx, and throws the `ToolFault` that any other status means. */
export function answerOf(
  tool: ToolContract,
  { status, headers, body }: HttpResponse,
  secrets: string[],
): ToolAnswer {
  const type = headers['content-type'] ?? '';
  const text = body instanceof ToolFault ? '' : withoutSecrets(decode(body, type), secrets);
  if (status < 200 || status > 299) throw faultOfStatus({ status, headers }, text);
  const answer = { body: text, isJson: /json/i.test(type) || /^\s*[[{]/.test(text), origins: [tool.name] };
  const fault = body instanceof ToolFault ? body : answer.isJson && excessOf(text);
  if (!fault) return answer;
  if (tool.readOnly) throw fault;
  return { ...answer, body: '', lost: fault.message };
}

function excessOf(json: string): ToolFault | undefined {
  const most = limits.containersPerAnswer;
  if (json.length <= 2 * most || outlineOf(json).containers <= most) return undefined;
  return new ToolFault(
    'refused',
    `the answer has more than the limit of ${most.toLocaleString('en-US')} objects and lists`,
  );
}

export function faultOfStatus({ status, headers }: Omit<HttpResponse, 'body'>, text: string): ToolFault {
  const quote = text.trim().slice(0, quotedCharacters);
  const message = `the service answered ${status}${quote && `: ${quote}`}`;
  return new ToolFault(kindOf(status), message, retryAfterMs(headers['retry-after']));
}

function kindOf(status: number): ToolFault['kind'] {
  if (status === 429) return 'busy';
  if (status >= 400 && status < 500) return 'refused';
  return [502, 503, 504].includes(status) ? 'unavailable' : 'error';
}

function decode(body: Buffer, type: string): string {
  const charset = /charset="?(iso-8859-1|iso-8859-15|windows-1252|utf-16(?:le|be)?)"?\s*(?:;|$)/i.exec(
    type,
  )?.[1];
  return new TextDecoder(charset).decode(body);
}
