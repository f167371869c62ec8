import { route } from '../../client/api.ts';
import { Bot } from '../../schemas/msteams/bots.ts';
import { en } from '../../schemas/phrase.ts';
import { readVariable } from '../arguments.ts';
import type { Context } from '../context.ts';
import { exitCodes, ignoring, wrongUsage, type ExitCode } from '../failure.ts';
import { table } from '../terminal/text.ts';

interface Options {
  /** False for the base chat. */
  agent?: string | false;
  appId?: string;
  tenantId?: string;
  secretFrom?: string;
  hosting?: string;
  remove?: boolean;
}

/** What the options leave out stays. */
function requestOf({ secretFrom, agent, ...given }: Options, saved: Bot | undefined) {
  if (!saved && !(given.appId && given.tenantId && secretFrom))
    throw wrongUsage('A new bot needs --app-id, --tenant-id and --secret-from.');
  const { appId, tenantId, hosting } = saved ?? {};
  const secret = secretFrom && readVariable('--secret-from', secretFrom);
  return {
    appId,
    tenantId,
    hosting,
    ...given,
    agent: agent === false ? null : (agent ?? saved?.agent),
    secret,
  };
}

async function list({ api, output, command }: Context): Promise<void> {
  const all = await api.list('/msteams-bots', Bot);
  const rows = all.items.map(({ key, agent, failure }) => [
    key,
    agent ?? 'the base chat',
    failure ? en(failure.message) : '',
  ]);
  output.printAll(
    rows.length ? table(['BOT', 'AGENT', ''], rows) : [`There is no bot. See: ${command('msteams --help')}`],
  );
  output.document(all);
}

async function showOrChange({ api, output }: Context, key: string, options: Options): Promise<void> {
  const path = route`/msteams-bots/${key}`;
  if (options.remove) {
    await api.send('DELETE', path);
    output.print(`Deleted the bot ${key}.`);
    output.document({ key, deleted: true });
    return;
  }
  const found = api.get(path, Bot);
  const bot = await (Object.keys(options).length > 0
    ? api.call('PUT', path, Bot, { body: requestOf(options, await found.catch(ignoring(404))) })
    : found);
  output.print(`${key} answers as ${bot.agent ?? 'the base chat'}, with the app ${bot.appId}.`);
  output.print(`Messaging endpoint: ${bot.endpoint}`);
  if (!bot.endpoint.startsWith('https:'))
    output.print('Teams needs a public https address. Set STELLWERK_URL to that of your proxy.');
  if (bot.failure)
    output.print(`A message did not reach Teams at ${bot.failure.at}: ${en(bot.failure.message)}.`);
  output.document(bot);
}

export async function msteams(
  context: Context,
  key: string | undefined,
  options: Options,
): Promise<ExitCode> {
  if (key === undefined && Object.keys(options).length > 0) throw wrongUsage('Name the bot by its key.');
  await (key === undefined ? list(context) : showOrChange(context, key, options));
  return exitCodes.success;
}
