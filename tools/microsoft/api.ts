import { z } from 'zod';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { retryAfterMs } from '../../schemas/retry-after.ts';
import { withoutPeriod } from '../../schemas/sentences.ts';
import { ToolFault } from '../faults.ts';
import { JsonApi, parseAnswer, type ApiRequest, type ApiResponse } from '../http/api.ts';
import { collectPages } from '../paging.ts';
import type { ServiceContext, WriteContext } from '../service.ts';

export const graphUrl = 'https://graph.microsoft.com/v1.0';

const Failure = z.object({ error: z.object({ code: z.string(), message: z.string().default('') }) });

export const errorCodeOf = ({ json }: ApiResponse) => Failure.safeParse(json).data?.error.code ?? '';

/** Too many requests, a thing that was changed meanwhile, and one that is locked. */
const passingStatuses = [429, 409, 412, 423];
const storageFull = 507;

export function faultOf({ status, headers, json }: ApiResponse): ToolFault | undefined {
  const isRefusal = (status >= 400 && status < 500) || status === storageFull;
  const error = isRefusal ? Failure.safeParse(json).data?.error : undefined;
  if (!error) return undefined;
  const quote = withoutPeriod(error.message.slice(0, 500) || error.code);
  const message = phrase(
    `Microsoft answered ${status}: ${quote}`,
    `Microsoft antwortete mit ${status}: ${quote}`,
  );
  if (passingStatuses.includes(status))
    return new ToolFault('busy', message, retryAfterMs(headers['retry-after']));
  if (status === 403)
    return new ToolFault(
      'refused',
      phrase(
        `${en(message)}. An admin at Microsoft has to grant this connection access`,
        `${de(message)}. Ein Microsoft-Admin muss dieser Verbindung den Zugriff erlauben`,
      ),
    );
  return new ToolFault(status === 401 ? 'unauthorized' : 'refused', message);
}

/** Graph gives null for what is not set. */
export const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

export const Versioned = z.object({ '@odata.etag': z.string().optional() });

/** The header with which Graph refuses a change, if the thing is no longer as it was read. */
export const ifUnchanged = ({ '@odata.etag': etag }: z.infer<typeof Versioned>) =>
  etag ? { 'if-match': etag } : undefined;

export const pageOf = <S extends z.ZodType>(item: S) =>
  z.object({
    value: z.array(item),
    '@odata.nextLink': z.string().optional(),
    '@odata.deltaLink': z.string().optional(),
  });

/** A text in a filter or a function's call. */
export const quoted = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** Microsoft compares names and addresses in any letter case. */
export const fold = (name: string) => name.normalize().toLowerCase();

/** The names in the path of a folder or file, as a person types it. */
export const namesIn = (path: string) => path.split(/[/\\]/).flatMap((name) => name.trim() || []);

/** Only the path and the query of a link are used, so the token goes to no other host. */
export const pathOfLink = (link: string) => link.replace(/^\w+:\/\/[^/]+(\/v1\.0)?\/?/, '/');

/** Nothing says what two overlapping requests for one write do, so a repeat gives the first this long to finish. */
export function awaitSettling(
  { isRepeat, sentAt }: Pick<WriteContext, 'isRepeat' | 'sentAt'>,
  settlingMs = 10_000,
): void {
  const waitMs = isRepeat ? sentAt.getTime() + settlingMs - Date.now() : 0;
  if (waitMs > 0)
    throw new ToolFault(
      'busy',
      phrase('Microsoft may still be at work on it', 'Microsoft arbeitet womöglich noch daran'),
      waitMs,
    );
}

export class GraphApi extends JsonApi {
  /** For the whole addresses that Graph hands out for uploads. They carry their own permission, and get no token. */
  readonly transfers: JsonApi;

  constructor(context: ServiceContext, headers: Record<string, string> = {}) {
    const { http, baseUrl, account } = context;
    super(context, { faultOf, headers: { ...headers, authorization: `Bearer ${account.accessToken}` } });
    this.transfers = new JsonApi(
      { ...context, http: http.after(new URL(baseUrl)), baseUrl: '' },
      { faultOf, headers: {} },
    );
  }

  /** Undefined if the thing is gone. A mailbox that cannot be found for a moment is a fault instead. */
  async requestIfThere(request: ApiRequest): Promise<ApiResponse | undefined> {
    const response = await this.request({ ...request, accept: [404] });
    if (response.status !== 404) return response;
    if (/^(Error)?(item|folder)NotFound$/i.test(errorCodeOf(response))) return undefined;
    const kind = errorCodeOf(response) === 'ErrorInvalidUser' ? 'refused' : 'unavailable';
    throw new ToolFault(
      kind,
      faultOf(response)?.phrase ?? phrase('Microsoft answered 404', 'Microsoft antwortete mit 404'),
    );
  }

  async find<S extends z.ZodType>(shape: S, request: ApiRequest): Promise<z.output<S> | undefined> {
    const response = await this.requestIfThere(request);
    return response && parseAnswer(shape, response);
  }

  /** Follows the pages of a list. `limit` counts only the items that `keep` lets pass. */
  list<S extends z.ZodType>(
    item: S,
    request: ApiRequest,
    limit = Infinity,
    keep: (item: z.output<S>) => boolean = () => true,
  ): Promise<{ items: z.output<S>[]; complete: boolean }> {
    return collectPages(limit, async (link) => {
      const page = await this.fetch(pageOf(item), link ? { path: pathOfLink(link) } : request);
      return { items: page.value.filter(keep), next: page['@odata.nextLink'] };
    });
  }
}
