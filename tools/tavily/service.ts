import { z } from 'zod';
import { withHint, withLabel } from '../../schemas/hints.ts';
import { phrase } from '../../schemas/phrase.ts';
import { saying } from '../../schemas/saying.ts';
import { ToolFault } from '../faults.ts';
import { JsonApi, type ApiResponse } from '../http/api.ts';
import { readTool, type Service, type ServiceContext } from '../service.ts';
import { WebAddress } from '../web/address.ts';

const TavilyKey = z.strictObject({
  apiKey: z
    .string()
    .apply(withLabel, phrase('Api key', 'API-Schlüssel'))
    .trim()
    .regex(
      /^[!-~]{8,500}$/,
      saying(
        phrase(
          'must be an API key of Tavily, such as tvly-…',
          'muss ein API-Schlüssel von Tavily sein, etwa tvly-…',
        ),
      ),
    ),
});

const Domains = z.array(z.string().trim().min(1).max(253)).max(150).optional();
const Depth = z
  .enum(['basic', 'advanced'])
  .default('basic')
  .apply(
    withHint,
    phrase('Advanced finds more, and costs more credits.', '„advanced“ findet mehr und kostet mehr Credits.'),
  );

const Found = z.object({
  results: z.array(
    z.object({
      title: z.string().nullish(),
      url: z.string(),
      content: z.string().nullish(),
      score: z.number(),
      published_date: z.string().nullish(),
    }),
  ),
});

const Extracted = z.object({
  results: z.array(
    z.object({ url: z.string(), title: z.string().nullish(), raw_content: z.string().nullish() }),
  ),
  failed_results: z.array(z.object({ url: z.string(), error: z.string() })),
});

/** 432 is the limit of the plan, and 433 that of pay-as-you-go. */
function faultOf({ status }: ApiResponse): ToolFault | undefined {
  const isUsedUp = status === 432 || status === 433;
  return isUsedUp
    ? new ToolFault(
        'no_credit',
        phrase(
          `Tavily answered ${status}, as its plan is used up`,
          `Tavily antwortete mit ${status}, da das Kontingent des Tarifs aufgebraucht ist`,
        ),
      )
    : undefined;
}

function ask<S extends z.ZodType>(context: ServiceContext, path: string, json: object, shape: S) {
  const { apiKey } = TavilyKey.parse(context.account.fields);
  const api = new JsonApi(context, { headers: { authorization: `Bearer ${apiKey}` }, faultOf });
  return api.fetch(shape, { method: 'POST', path, json });
}

const search = readTool({
  description: phrase(
    'Searches the web, and gives the best pages with an excerpt of each.',
    'Sucht im Web und liefert die besten Seiten mit je einem Auszug.',
  ),
  input: z.strictObject({
    query: z.string().trim().min(1).max(400),
    limit: z.int().min(1).max(20).default(5),
    topic: z.enum(['general', 'news', 'finance']).default('general'),
    depth: Depth,
    within: z
      .enum(['day', 'week', 'month', 'year'])
      .optional()
      .apply(
        withHint,
        phrase('Only pages of the last such period.', 'Nur Seiten, die höchstens so alt sind.'),
      ),
    includeDomains: Domains,
    excludeDomains: Domains,
  }),
  result: '{ items: [{ title, url, text, score, published }] }',
  timeoutSeconds: 60,
  async read(input, context) {
    const request = {
      query: input.query,
      max_results: input.limit,
      topic: input.topic,
      search_depth: input.depth,
      time_range: input.within,
      include_domains: input.includeDomains,
      exclude_domains: input.excludeDomains,
    };
    const { results } = await ask(context, '/search', request, Found);
    const items = results.map(({ title = null, url, content = null, score, published_date = null }) => ({
      title,
      url,
      text: content,
      score,
      published: published_date,
    }));
    return { items };
  },
});

const extract = readTool({
  description: phrase(
    'Has Tavily fetch web pages, and gives their text as Markdown.',
    'Lässt Tavily Webseiten abrufen und liefert ihren Text als Markdown.',
  ),
  input: z.strictObject({ urls: z.array(WebAddress).min(1).max(20), depth: Depth }),
  result: '{ items: [{ url, title, text }], failed: [{ url, reason }] }',
  timeoutSeconds: 60,
  async read({ urls, depth }, context) {
    const request = { urls, extract_depth: depth, format: 'markdown' };
    const { results, failed_results } = await ask(context, '/extract', request, Extracted);
    const pages = results.map(({ url, title = null, raw_content }) => ({
      url,
      title,
      text: raw_content?.trim(),
    }));
    const items = pages.filter(({ text }) => text);
    const failed = [
      ...failed_results.map(({ url, error }) => ({ url, reason: error })),
      ...pages.filter(({ text }) => !text).map(({ url }) => ({ url, reason: 'It has no text' })),
    ];
    if (items.length > 0) return { items, failed };
    const reasons = failed.map(({ url, reason }) => `${url} (${reason})`).join(', ');
    throw new ToolFault(
      'refused',
      phrase(`no page could be read: ${reasons}`, `Keine Seite ließ sich lesen: ${reasons}`),
    );
  },
});

export const tavily: Service = {
  key: 'tavily',
  name: phrase('Tavily', 'Tavily'),
  hosting: 'worldwide',
  baseUrl: 'https://api.tavily.com',
  connect: { key: { fields: TavilyKey, secret: ['apiKey'] } },
  tools: { search, extract },
};
