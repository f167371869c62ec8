import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import type { JsonApi } from '../http/api.ts';
import { listLimit } from '../paging.ts';
import { readTool } from '../service.ts';
import { listAll, method, slackApi, textLike } from './api.ts';

// Slack keeps names in lower case.
const isId = (text: string) => /^[CGDUW][A-Z\d]{8,}$/.test(text);

export const Channel = textLike(
  /^#?[^\s#@,]{1,100}$/,
  phrase(
    'must be one channel, such as #invoices, or the id of a channel or a person',
    'muss genau ein Kanal sein, etwa #rechnungen, oder die ID eines Kanals oder einer Person',
  ),
)
  .apply(
    withHint,
    phrase(
      'A name such as #invoices, the id of a channel, or the id of a person.',
      'Ein Name wie #rechnungen, die ID eines Kanals oder die ID einer Person.',
    ),
  )
  .transform((text) => (isId(text) ? text : text.replace(/^#/, '').normalize().toLowerCase()));

const ChannelPage = z.object({
  channels: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      is_private: z.boolean().default(false),
      is_member: z.boolean().default(false),
    }),
  ),
});

function listChannels(api: JsonApi, limit: number, name?: string) {
  const args = { types: 'public_channel,private_channel', exclude_archived: true };
  return listAll(api, { name: 'conversations.list', args, page: ChannelPage, limit }, ({ channels }) =>
    channels
      .filter((channel) => name === undefined || channel.name === name)
      .map(({ id, name, is_private, is_member }) => ({ id, name, private: is_private, joined: is_member })),
  );
}

/** Posting takes a name or a person, but reading takes only the id of a conversation. */
export async function conversationId(api: JsonApi, channel: string): Promise<string> {
  if (isId(channel)) {
    if (!/^[UW]/.test(channel)) return channel;
    const Opened = z.object({ channel: z.object({ id: z.string() }) });
    return (await api.fetch(Opened, method('conversations.open', { users: channel }))).channel.id;
  }
  const { items, complete } = await listChannels(api, 1, channel);
  if (items[0]) return items[0].id;
  const remedy = complete
    ? phrase(
        'Check the name, and invite the app if it is private',
        'Prüfen Sie den Namen, und laden Sie die App ein, falls der Kanal privat ist',
      )
    : phrase('There are too many. Give its id', 'Es gibt zu viele Kanäle. Geben Sie die ID des Kanals an');
  throw new ToolFault(
    'refused',
    phrase(
      `no channel #${channel} was found. ${en(remedy)}`,
      `Der Kanal #${channel} wurde nicht gefunden. ${de(remedy)}`,
    ),
  );
}

export const channels = readTool({
  description: phrase(
    'Lists the public channels, and the private ones that the app is in.',
    'Listet die öffentlichen Kanäle auf und die privaten, in denen die App ist.',
  ),
  input: z.strictObject({ limit: listLimit(200) }),
  result: '{ items: [{ id, name, private, joined }], complete }',
  read: ({ limit }, context) => listChannels(slackApi(context), limit),
});
