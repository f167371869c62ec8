import { route } from '../../client/api.ts';
import { signalToken, type SignalClaims } from '../../client/signal-tokens.ts';
import { keyIdHeader } from '../../schemas/workspaces/keys.ts';
import { readInputOption } from '../arguments.ts';
import type { Context } from '../context.ts';
import { advising, exitCodes, Failure, wrongUsage, type ExitCode } from '../failure.ts';

interface Options {
  approve?: boolean;
  reject?: boolean;
  answer?: string;
  fields?: string;
  input?: string;
  comment?: string;
  keyId?: string;
}

async function claimsOf(id: string, options: Options): Promise<SignalClaims> {
  const { approve, reject, answer, fields, input, comment } = options;
  if (answer !== undefined) return { id, answer };
  if (fields !== undefined) return { id, fields: await readInputOption(fields, '--fields') };
  if (!approve && !reject)
    throw wrongUsage('Say what the token decides: --approve, --reject or --answer, or --fields for a form.');
  const edits = input === undefined ? undefined : await readInputOption(input);
  return { id, decision: approve ? 'approve' : 'reject', input: edits, comment };
}

/** Reading the item also finds a mistyped id, which a signal would not report. */
async function askForKeyId({ api, command }: Context, id: string): Promise<string> {
  const { headers } = await api
    .send('GET', route`/inbox/${id}`)
    .catch(advising(404, `See what waits for you: ${command('inbox')}`));
  return headers.get(keyIdHeader) ?? '';
}

/** Prints the input of a signal, for `temporal workflow signal --input`. It decides nothing by itself. */
export async function token(context: Context, id: string, options: Options): Promise<ExitCode> {
  const { credentials } = context.api.server;
  if ('missing' in credentials) throw new Failure(credentials.missing);
  const claims = await claimsOf(id, options);
  const key = { id: options.keyId ?? (await askForKeyId(context, id)), key: credentials.key };
  const signal = { id, token: await signalToken(claims, key) };
  context.output.source(`${JSON.stringify(signal)}\n`);
  context.output.document(signal);
  return exitCodes.success;
}
