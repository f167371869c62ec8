import { z } from 'zod';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault, withRemedy } from '../faults.ts';
import { JsonApi, parseAnswer, type ApiRequest, type ApiResponse } from '../http/api.ts';
import { collectPages } from '../paging.ts';
import type { ServiceContext } from '../service.ts';

type Arguments = Record<string, string | number | boolean | undefined>;

/** As a `pattern` of the JSON Schema it would be checked before trimming, and without this message. */
export const textLike = (pattern: RegExp, message: Phrase) =>
  z
    .string()
    .trim()
    .refine((text) => pattern.test(text), saying(message));

export const SlackKey = z.strictObject({
  token: textLike(
    /^xox[bp]-[\w-]{8,500}$/,
    phrase(
      'must be the token of a Slack app, which begins with xoxb- or xoxp-',
      'muss das Token einer Slack-App sein, das mit xoxb- oder xoxp- beginnt',
    ),
  )
    .apply(
      withHint,
      phrase('The "Bot User OAuth Token" of a Slack app.', 'Das „Bot User OAuth Token“ einer Slack-App.'),
    )
    .apply(withLabel, phrase('Token', 'Token')),
});

const Verdict = z.object({ ok: z.boolean(), error: z.string().default(''), needed: z.string().optional() });
const Paged = z.object({ response_metadata: z.object({ next_cursor: z.string().nullish() }).optional() });

/** Slack says of some errors that a part may have succeeded, so one that is not listed leaves a doubt. */
const kinds: [RegExp, ToolFault['kind']][] = [
  [/^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired)$/, 'unauthorized'],
  [/^rate_?limited$/, 'busy'],
  [
    /^(invalid|no|not|missing|restricted|cannot|cant|metadata|too_many|deprecated)_|^accesslimited$/,
    'refused',
  ],
  [/_(not_(found|granted|allowed|supported|visible)|too_(long|large)|denied|archived|exceeded)$/, 'refused'],
  [/_(disabled|blocked|restricted|required|deprecated|inactive|conflict)$/, 'refused'],
  [/^(internal_error|fatal_error|service_unavailable|request_timeout)$/, 'unavailable'],
];

const remedies = new Map([
  [
    'messages_tab_disabled',
    phrase(
      'Turn on the Messages Tab under App Home in the settings of the Slack app',
      'Schalten Sie in den Einstellungen der Slack-App unter „App Home“ den „Messages Tab“ ein',
    ),
  ],
  ['not_in_channel', phrase('Invite the app to the channel', 'Laden Sie die App in den Kanal ein')],
  [
    'channel_not_found',
    phrase(
      'Check the channel, and invite the app if it is private',
      'Prüfen Sie den Kanal, und laden Sie die App ein, falls er privat ist',
    ),
  ],
]);

/** A failure comes as a 200 too, so a 200 alone proves nothing. */
function faultOf({ status, json }: ApiResponse): ToolFault | undefined {
  if (status !== 200) return undefined;
  const { data } = Verdict.safeParse(json);
  if (!data)
    return new ToolFault(
      'error',
      phrase(
        "Slack's answer says neither yes nor no",
        'Die Antwort von Slack meldet weder Erfolg noch einen Fehler',
      ),
    );
  if (data.ok) return undefined;
  const kind = kinds.find(([pattern]) => pattern.test(data.error))?.[1] ?? 'error';
  const remedy = data.needed
    ? phrase(`Give the app the scope ${data.needed}`, `Geben Sie der App die Berechtigung ${data.needed}`)
    : remedies.get(data.error);
  return new ToolFault(
    kind,
    withRemedy(
      phrase(
        `Slack answered ${data.error.slice(0, 100)}`,
        `Slack antwortete mit ${data.error.slice(0, 100)}`,
      ),
      remedy,
    ),
  );
}

export function slackApi(context: ServiceContext): JsonApi {
  const { token } = SlackKey.parse(context.account.fields);
  return new JsonApi(context, { headers: { authorization: `Bearer ${token}` }, faultOf });
}

/** As a form, since the reading methods take no JSON. */
export function method(name: string, args: Arguments = {}): ApiRequest {
  const given = Object.entries(args).filter(([, value]) => value !== undefined);
  const form = new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)]));
  const body = { type: 'application/x-www-form-urlencoded', bytes: Buffer.from(form.toString()) };
  return { method: 'POST', path: `/${name}`, body };
}

export function listAll<Page, Item>(
  api: JsonApi,
  request: { name: string; args: Arguments; page: z.ZodType<Page>; limit: number },
  itemsOf: (page: Page) => Item[],
) {
  return collectPages(request.limit, async (cursor) => {
    const answer = await api.request(method(request.name, { ...request.args, limit: 200, cursor }));
    const next = parseAnswer(Paged, answer).response_metadata?.next_cursor;
    return { items: itemsOf(parseAnswer(request.page, answer)), next };
  });
}
