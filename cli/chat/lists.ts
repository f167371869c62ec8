import { route } from '../../client/api.ts';
import { AgentSummary } from '../../schemas/agents/agent.ts';
import { Conversation, ConversationSummary, type Mention } from '../../schemas/chat/conversations.ts';
import type { Context } from '../context.ts';
import { exitCodes, wrongUsage, type ExitCode } from '../failure.ts';
import { shorten, styled, table, timeOf, type Line } from '../terminal/text.ts';
import { waysOn } from './describe.ts';
import { Follower, isPending } from './follow.ts';
import { fetchMenu, pathOf, unknownConversation } from './requests.ts';

const textColumns = 40;

export function menuLines({ command }: Context, menu: Mention[]): Line[] {
  if (menu.length === 0)
    return [`No workflow can be started from a chat. Add one with: ${command('apply FILE')}`];
  return table(
    ['MENTION', 'NAME', 'DESCRIPTION'],
    menu.map(({ key, name, description = '' }) => [
      styled('cyan', `@${key}`),
      name,
      shorten(description, textColumns),
    ]),
  );
}

export async function mentions(context: Context): Promise<ExitCode> {
  const items = await fetchMenu(context.api);
  context.output.printAll(menuLines(context, items));
  context.output.document({ items, next: null });
  return exitCodes.success;
}

export async function agents(context: Context, { remove }: { remove?: string }): Promise<ExitCode> {
  const { api, output, command } = context;
  if (remove !== undefined) {
    await api.send('DELETE', route`/agents/${remove}`);
    output.print(`Removed the agent ${remove}. Its conversations stay, and take no further message.`);
    output.document({ key: remove, removed: true });
    return exitCodes.success;
  }
  const all = await api.list('/agents', AgentSummary);
  const rows = all.items.map(({ key, name, access, description = '' }) => [
    key,
    name,
    access,
    shorten(description, textColumns),
  ]);
  output.printAll(
    rows.length
      ? table(['KEY', 'NAME', 'ACCESS', 'DESCRIPTION'], rows)
      : [`There is no agent. The base chat needs none: ${command('chat')}`],
  );
  output.document(all);
  return exitCodes.success;
}

export async function conversations(
  context: Context,
  id: string | undefined,
  options: { limit?: number; stop?: true; delete?: true },
): Promise<ExitCode> {
  const { api, output } = context;
  if (id === undefined) {
    if (options.stop ?? options.delete) throw wrongUsage('Name the conversation by its id.');
    return list(context, options.limit);
  }
  if (options.delete) {
    await api.send('DELETE', pathOf(id)).catch(unknownConversation(context));
    output.print(`Deleted ${id} with its messages and files. The runs that it started stay.`);
    output.document({ id, deleted: true });
    return exitCodes.success;
  }
  if (options.stop) await api.send('POST', `${pathOf(id)}/stop`).catch(unknownConversation(context));
  const conversation = await fetchWhole(context, id);
  const follower = new Follower(context, conversation);
  if (options.stop) follower.transcript.skip(conversation, 1);
  follower.transcript.show(conversation, { streams: false });
  await follower.describe(conversation.cards.filter(isPending));
  output.printAll(['', ...waysOn(context, conversation)]);
  output.document(conversation);
  return exitCodes.success;
}

async function fetchWhole(context: Context, id: string): Promise<Conversation> {
  const { api } = context;
  const whole = await api.get(pathOf(id), Conversation).catch(unknownConversation(context));
  while (whole.earlier !== null) {
    const { messages, cards, earlier } = await api.get(pathOf(id), Conversation, {
      query: { before: whole.earlier },
    });
    Object.assign(whole, {
      messages: [...messages, ...whole.messages],
      cards: [...cards, ...whole.cards],
      earlier,
    });
  }
  return whole;
}

async function list({ api, output, command }: Context, limit = 20): Promise<ExitCode> {
  const page = await api.list('/conversations', ConversationSummary, {}, limit);
  const rows = page.items.map(({ id, agent, updatedAt, title }) => [
    id,
    agent ?? '',
    timeOf(updatedAt),
    shorten(title, textColumns),
  ]);
  output.printAll(
    rows.length
      ? table(['ID', 'AGENT', 'CHANGED', 'TITLE'], rows)
      : [`You have no conversation. Begin one: ${command('chat')}`],
  );
  if (page.next !== null) output.print(styled('dim', 'There are more. Raise --limit to see them.'));
  output.document(page);
  return exitCodes.success;
}
