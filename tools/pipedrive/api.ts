import { z } from 'zod';
import { isJsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { retryAfterMs } from '../../schemas/retry-after.ts';
import { ToolFault } from '../faults.ts';
import { JsonApi, type ApiResponse } from '../http/api.ts';
import type { ServiceContext } from '../service.ts';

export const pageSize = 500;
const spentBudgetPauseMs = 3600_000;

export const Id = z.int().min(1);

/** A record as Pipedrive gives it. */
export const Item = z.looseObject({ id: z.int() });
export type Item = z.infer<typeof Item>;

export const One = z.object({ data: Item });

const Paged = z.object({ next_cursor: z.string().nullish() }).nullish();
export const pageOf = <S extends z.ZodType>(data: S) => z.object({ data, additional_data: Paged });
/** An empty list may come as null. */
export const listOf = <S extends z.ZodType>(item: S) =>
  pageOf(
    z
      .array(item)
      .nullable()
      .transform((items) => items ?? []),
  );

export function apiOf(context: ServiceContext): JsonApi {
  const { apiToken } = context.account.fields;
  return new JsonApi(
    { ...context, baseUrl: addressOf(context) },
    {
      faultOf,
      ...(typeof apiToken === 'string' && { headers: { 'x-api-token': apiToken } }),
    },
  );
}

/** With OAuth, each token comes with the address of its company. One that the operator has set stands in for Pipedrive's own. */
function addressOf({ baseUrl, account: { fields } }: ServiceContext): string {
  const { api_domain: named } = fields;
  if (typeof named !== 'string' || !URL.canParse(named)) return baseUrl;
  const [company, usual] = [new URL(named), new URL(baseUrl)];
  const isPipedrives = ({ hostname }: URL) => hostname.endsWith('.pipedrive.com');
  const isReplaced = isPipedrives(company) && !isPipedrives(usual);
  return !isReplaced && ['https:', usual.protocol].includes(company.protocol) ? company.origin : baseUrl;
}

function faultOf({ status, headers, json }: ApiResponse): ToolFault | undefined {
  if (status === 429 && headers['x-daily-ratelimit-token-remaining'] === '0')
    return new ToolFault(
      'busy',
      phrase(
        "the company's daily budget for Pipedrive's API is spent",
        'Das Tagesbudget der Firma für die API von Pipedrive ist aufgebraucht',
      ),
      spentBudgetPauseMs,
    );
  // Whoever goes on after a 429 gets a page of HTML.
  if (status === 429 || (status === 403 && json === undefined)) {
    const wait = headers['retry-after'] ?? headers['x-ratelimit-reset'];
    return new ToolFault(
      'busy',
      phrase('Pipedrive asks for fewer requests', 'Pipedrive verlangt weniger Anfragen'),
      retryAfterMs(wait?.toString()),
    );
  }
  if (status === 402)
    return new ToolFault(
      'no_credit',
      phrase(
        "Pipedrive answered 402, as the company's plan has run out",
        'Pipedrive antwortete mit 402, da der Tarif der Firma abgelaufen ist',
      ),
    );
  const error = isJsonObject(json) && json.error;
  if (status >= 400 && status < 500 && status !== 401 && typeof error === 'string')
    return new ToolFault(
      'refused',
      phrase(`Pipedrive answered ${status}: ${error}`, `Pipedrive antwortete mit ${status}: ${error}`),
    );
  return undefined;
}

const User = z.object({ data: z.object({ email: z.string(), company_id: z.int() }) });

export async function identify(context: ServiceContext): Promise<string> {
  const { data } = await apiOf(context).fetch(User, { path: '/v1/users/me' });
  return `${data.email} in company ${data.company_id}`;
}
