import { checkIdempotencyKey, postOnce } from '../../client/idempotency.ts';
import { isJsonObject, type Json } from '../../schemas/json.ts';
import { AcceptedEvent } from '../../schemas/runs/sent-events.ts';
import { readAssignment, readJsonOption } from '../arguments.ts';
import type { Context } from '../context.ts';
import { exitCodes, wrongUsage, type ExitCode } from '../failure.ts';
import { styled } from '../terminal/text.ts';
import { advisingRepeat } from './repeating.ts';

interface Options {
  data?: string;
  idempotencyKey?: string;
}

export async function sendEvent(
  { api, output }: Context,
  name: string,
  key: string,
  words: string[],
  { data, idempotencyKey }: Options,
): Promise<ExitCode> {
  if (idempotencyKey !== undefined) checkIdempotencyKey(idempotencyKey, '--idempotency-key');
  const body = { name, key, data: await dataOf(words, data) };
  const sent = await postOnce(api, '/events', AcceptedEvent, { body, idempotencyKey }).catch(
    advisingRepeat('The event may have been sent.'),
  );
  output.print(
    [styled('bold', `Sent "${name}" for "${key}".`), styled('dim', `  ${sent.id}`)],
    'Each of your runs that has begun gets it once, when it waits for this name and key.',
  );
  output.document(sent);
  return exitCodes.success;
}

async function dataOf(words: string[], option = '{}'): Promise<Json> {
  const data = await readJsonOption('--data', option);
  if (words.length === 0) return data;
  if (!isJsonObject(data)) throw wrongUsage('Beside name=value, --data must be an object.');
  return { ...data, ...Object.fromEntries(words.map(readAssignment).map(({ name, text }) => [name, text])) };
}
