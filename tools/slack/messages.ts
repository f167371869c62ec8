import { z } from 'zod';
import { withHint } from '../../schemas/hints.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { parseAnswer, type JsonApi } from '../http/api.ts';
import { escapeMarkup } from '../markup.ts';
import { listLimit } from '../paging.ts';
import { readTool, writeTool, type ServiceContext, type WriteContext, type WriteTrace } from '../service.ts';
import { listAll, method, slackApi, textLike } from './api.ts';
import { Channel, conversationId } from './channels.ts';

const eventType = 'stellwerk_write';
const clockSkewSeconds = 600;

const Thread = textLike(
  /^\d{1,12}\.\d{6}$/,
  phrase(
    'must be the ts of a message, in quotes, such as "1798261700.000100"',
    'muss der Wert „ts“ einer Nachricht sein, in Anführungszeichen, etwa "1798261700.000100"',
  ),
).apply(
  withHint,
  phrase("The `ts` of the thread's first message.", 'Der Wert `ts` der ersten Nachricht des Threads.'),
);

const Message = z.object({
  ts: z.string(),
  text: z.string().default(''),
  user: z.string().optional(),
  bot_id: z.string().optional(),
  thread_ts: z.string().optional(),
  reply_count: z.number().default(0),
  metadata: z
    .object({ event_type: z.unknown().optional(), event_payload: z.unknown().optional() })
    .optional(),
});
type Message = z.infer<typeof Message>;
const MessagePage = z.object({ messages: z.array(Message) });
const Mark = z.object({ event_type: z.literal(eventType), event_payload: z.object({ key: z.string() }) });

const Post = z.strictObject({
  channel: Channel,
  text: z
    .string()
    .trim()
    .min(1)
    .max(limits.slackCharacters)
    .apply(
      withHint,
      phrase(
        'Shown as it is, but for *bold*, _italics_ and `code`.',
        'Erscheint unverändert, bis auf *fett*, _kursiv_ und `Code`.',
      ),
    ),
  mentions: z
    .array(
      textLike(
        /^([UW][A-Z\d]{2,30}|here|channel)$/,
        phrase(
          'must be the id of a person, "here" or "channel"',
          'muss die ID einer Person, „here“ oder „channel“ sein',
        ),
      ),
    )
    .max(50)
    .default([])
    .apply(
      withHint,
      phrase(
        'Whom to notify: ids of people, "here" or "channel".',
        'Wer benachrichtigt wird: IDs von Personen, „here“ oder „channel“.',
      ),
    ),
});
type Post = z.output<typeof Post> & { thread?: string };

const posting = { result: '{ channel, ts }', recovery: 'lookup', prepare, lookUp } as const;

export const post = writeTool({
  ...posting,
  description: phrase(
    'Posts a message to a channel or a person.',
    'Sendet eine Nachricht an einen Kanal oder eine Person.',
  ),
  input: Post,
  destinations: ['channel', 'mentions'],
});

export const reply = writeTool({
  ...posting,
  description: phrase('Posts a message in a thread.', 'Sendet eine Nachricht in einem Thread.'),
  input: Post.extend({ thread: Thread }),
  destinations: ['channel', 'thread', 'mentions'],
});

export const read = readTool({
  description: phrase(
    "Gives a channel's messages, newest first, or those of one thread, oldest first.",
    'Liefert die Nachrichten eines Kanals, die neueste zuerst, oder die eines Threads, die älteste zuerst.',
  ),
  input: z.strictObject({ channel: Channel, thread: Thread.optional(), limit: listLimit(50) }),
  result: '{ channel, items: [{ ts, time, user, fromApp, text, thread, replies }], complete }',
  async read({ channel: name, thread, limit }, context) {
    const api = slackApi(context);
    const channel = await conversationId(api, name);
    const { items, complete } = await listMessages(api, { channel, ts: thread }, limit, () => true);
    return { channel, items: items.map(shown), complete };
  },
});

function prepare({ channel, thread, text, mentions }: Post, context: WriteContext) {
  // Unescaped, a stranger's text could notify everyone, or disguise a link.
  const escaped = escapeMarkup(text);
  const whole = [...mentions.map((who) => (/^[UW]/.test(who) ? `<@${who}>` : `<!${who}>`)), escaped].join(
    ' ',
  );
  if (whole.length > limits.slackCharacters) {
    throw new ToolFault(
      'refused',
      phrase(
        `Slack would cut off a text of over ${limits.slackCharacters} characters`,
        `Slack würde einen Text mit mehr als ${limits.slackCharacters.toLocaleString('de')} Zeichen abschneiden`,
      ),
    );
  }
  const request = method('chat.postMessage', {
    channel,
    thread_ts: thread,
    text: whole,
    // For a preview Slack fetches the link, which would carry what is in it to a stranger.
    unfurl_links: false,
    unfurl_media: false,
    metadata: JSON.stringify({ event_type: eventType, event_payload: { key: context.idempotencyKey } }),
  });
  return slackApi(context).effect(request, (answer) =>
    parseAnswer(z.object({ channel: z.string(), ts: z.string() }), answer),
  );
}

async function lookUp({ channel: name, thread }: Post, context: ServiceContext & WriteTrace) {
  const api = slackApi(context);
  const channel = await conversationId(api, name);
  const oldest = String(Math.floor(context.sentAt.getTime() / 1000) - clockSkewSeconds);
  const isThisWrite = ({ metadata }: Message) =>
    Mark.safeParse(metadata).data?.event_payload.key === context.idempotencyKey;
  const { items } = await listMessages(
    api,
    { channel, ts: thread, oldest, include_all_metadata: true },
    1,
    isThisWrite,
  );
  return items[0] && { channel, ts: items[0].ts };
}

function listMessages(
  api: JsonApi,
  args: { channel: string; ts?: string; oldest?: string; include_all_metadata?: boolean },
  limit: number,
  wanted: (message: Message) => boolean,
) {
  const name = args.ts ? 'conversations.replies' : 'conversations.history';
  // Every page of a thread begins with its first message again.
  const seen = new Set<string>();
  return listAll(api, { name, args, page: MessagePage, limit }, ({ messages }) =>
    messages.filter((message) => wanted(message) && !seen.has(message.ts) && seen.add(message.ts)),
  );
}

function shown({ ts, text, user, bot_id, thread_ts, reply_count }: Message) {
  return {
    ts,
    time: new Date(Number(ts) * 1000).toJSON(),
    user: user ?? null,
    fromApp: bot_id !== undefined,
    text: text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
    thread: thread_ts ?? null,
    replies: reply_count,
  };
}
