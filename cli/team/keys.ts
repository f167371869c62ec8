import { route } from '../../client/api.ts';
import { ApiKey, NewApiKey } from '../../schemas/workspaces/keys.ts';
import type { Context } from '../context.ts';
import { exitCodes, wrongUsage, type ExitCode } from '../failure.ts';
import { table, timeOf } from '../terminal/text.ts';
import { memberNames } from './members.ts';

interface Options {
  new?: string;
  for?: string;
  days?: number;
  mcp?: boolean;
  decide?: boolean;
  revoke?: string;
}

const longestDays = 36_500;

const scopeNotes = { all: '', mcp: ' (MCP only)', decide: ' (decides only)' };

async function make({ api, output }: Context, options: Options): Promise<void> {
  const { new: name, for: member, days, mcp, decide } = options;
  if (days && days > longestDays) throw wrongUsage(`--days takes at most ${longestDays}.`);
  const expiresAt = days && new Date(Date.now() + days * 24 * 3600_000).toISOString();
  const key = await api.call('POST', '/keys', NewApiKey, {
    body: { name, member, expiresAt, scope: mcp ? 'mcp' : decide && 'decide' },
  });
  const until = key.expiresAt ? `, which expires at ${timeOf(key.expiresAt)}` : '';
  output.print(`Made ${key.id}${until}. Its key is shown only this once:`, key.key);
  output.document(key);
}

async function revoke({ api, output }: Context, id: string): Promise<void> {
  // The refusal would quote it.
  if (id.startsWith('sw_'))
    throw wrongUsage('--revoke takes the id of a key, as "keys" lists it, and not the key.');
  await api.send('DELETE', route`/keys/${id}`);
  output.print(`Revoked ${id}.`);
  output.document({ id, revoked: true });
}

async function list(context: Context): Promise<void> {
  const [keys, nameOf] = await Promise.all([context.api.list('/keys', ApiKey), memberNames(context)]);
  const rows = keys.items.map(({ id, name, member, scope, lastUsedAt, expiresAt }) => [
    id,
    name + scopeNotes[scope],
    nameOf(member),
    ...[lastUsedAt, expiresAt].map((time) => (time ? timeOf(time) : 'never')),
  ]);
  context.output.printAll(table(['ID', 'NAME', 'MEMBER', 'LAST USED', 'EXPIRES'], rows));
  context.output.document(keys);
}

export async function keys(context: Context, options: Options): Promise<ExitCode> {
  if (options.new !== undefined) await make(context, options);
  else if ((options.for ?? options.days ?? options.mcp ?? options.decide) !== undefined)
    throw wrongUsage('--for, --days, --mcp and --decide need --new.');
  else if (options.revoke !== undefined) await revoke(context, options.revoke);
  else await list(context);
  return exitCodes.success;
}
