import type { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';
import { parseAnswer, type ApiRequest } from '../http/api.ts';
import { errorCodeOf, faultOf, pageOf, pathOfLink, type GraphApi } from './api.ts';

export interface Changes<Item> {
  items: Item[];
  /** Where the next reading goes on. Without it, Graph has forgotten the place, and the next one starts over. */
  link?: string;
  more: boolean;
}

/** One page of what has changed since `link`. Without a link it is the first page of `start`, which lists all there is. */
export async function readChanges<S extends z.ZodType>(
  api: GraphApi,
  item: S,
  link: string | undefined,
  start: ApiRequest,
): Promise<Changes<z.output<S>>> {
  const request = link ? { path: pathOfLink(link), headers: start.headers, accept: [400, 404, 410] } : start;
  const response = await api.request(request);
  if (response.status === 410 || /syncState|resync/i.test(errorCodeOf(response)))
    return { items: [], more: true };
  if (response.status >= 400)
    throw (
      faultOf(response) ??
      new ToolFault(
        'error',
        phrase(`Microsoft answered ${response.status}`, `Microsoft antwortete mit ${response.status}`),
      )
    );
  const { value, '@odata.nextLink': next, '@odata.deltaLink': delta } = parseAnswer(pageOf(item), response);
  if (!next && !delta)
    throw new ToolFault(
      'error',
      phrase(
        'Microsoft did not say where its changes go on',
        'Microsoft hat nicht mitgeteilt, wo die Änderungen weitergehen',
      ),
    );
  return { items: value, link: next ?? delta, more: next !== undefined };
}
