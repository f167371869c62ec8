import { setTimeout as sleep } from 'node:timers/promises';
import { byLink, type Pages } from '../../schemas/definitions/pages.ts';
import { outlineOf } from '../../schemas/json-outline.ts';
import {
  isJsonObject,
  parseForeignJson,
  stringifyJson,
  type Json,
  type JsonObject,
} from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import { ToolFault } from '../faults.ts';
import type { PreparedCall, ToolContext } from '../tool.ts';
import { findWayOn, hasNextLink, isBlank, reportsError, saysThereIsMore } from './page-signs.ts';

/** What to ask for. With a `url`, only the input's headers are sent. */
export interface Page {
  input: JsonObject;
  url?: URL;
}

export interface PreparedPage extends PreparedCall {
  url: URL;
}

interface PagedList {
  pages: Pages;
  baseUrl: string;
  input: JsonObject;
  first: PreparedPage;
  prepare: (page: Page) => Promise<PreparedPage>;
}

type Context = Pick<ToolContext, 'render' | 'isStillWanted' | 'timeoutMs'>;

/** What the templates of `pages` see. */
interface Seen extends JsonObject {
  input: JsonObject;
  result: Json;
  response: JsonObject;
}

/**
 * - `absent`: the answer lacks what `next` reads. Either the list has ended, or `next` is wrong.
 * - `unreachable`: there are more pages, and they cannot be asked for.
 */
type Next = Page | 'end' | 'absent' | 'unreachable';

const shortestPauseMs = 1000;

/** Reads page after page. `complete` is true only if the service has ended the list, and nothing was left out. */
export async function readPages(list: PagedList, context: Context): Promise<ToolAnswer> {
  const deadline = Date.now() + Math.max(limits.pagedList.seconds * 1000, context.timeoutMs);
  const collected = new Collected(list.pages.limit ?? limits.pagedList.itemsByDefault);
  const asked = new Set<string>();
  let page: Page = { input: list.input };
  let { url } = list.first;
  let answer = await list.first.send();
  const finish = (complete: boolean): ToolAnswer => ({
    body: `{"items":[${collected.items.join()}],"complete":${complete}}`,
    isJson: true,
    origins: answer.origins,
    response: answer.response,
  });
  for (;;) {
    const seen = { input: page.input, result: resultOf(answer), response: answer.response ?? {} };
    const isFirst = asked.size === 0;
    const items = await itemsIn(list.pages, seen, isFirst, context);
    const next = await nextAfter(list, { seen, answer, url }, context);
    if (next === 'absent' && isFirst) requireOnlyPage(list.pages, seen, items);
    if (!collected.add(items) || next === 'unreachable') return finish(false);
    if (next === 'end' || next === 'absent' || (items.length === 0 && isCountedUp(list.pages)))
      return finish(!saysThereIsMore(seen.result));
    const identity = next.url?.href ?? stringifyJson(next.input);
    const isOver = asked.size + 1 >= limits.pagedList.pages || Date.now() >= deadline;
    if (isOver || asked.has(identity)) return finish(false);
    asked.add(identity);
    page = next;
    try {
      ({ url, answer } = await fetchPage(list, page, deadline, context));
    } catch (fault) {
      if (isBeyondLastPage(fault, list.pages, seen)) return finish(true);
      throw fault;
    }
  }
}

/** The items so far, each as JSON. Together they stay within the limits of one answer. */
class Collected {
  readonly items: string[] = [];
  private firstPage?: string;
  private lastPage?: string;
  private bytes = 0;
  private containers = 0;

  constructor(private readonly limit: number) {}

  /** False if some were left out. */
  add(page: Json[]): boolean {
    if (page.length === 0) return true;
    const texts = page.map((item) => stringifyJson(item));
    const whole = texts.join();
    // A service that ignores the parameter gives the same page for ever, and some begin again after their last.
    if (whole === this.lastPage || whole === this.firstPage) return false;
    this.firstPage ??= whole;
    this.lastPage = whole;
    for (const text of texts) {
      this.bytes += Buffer.byteLength(text) + 1;
      this.containers += outlineOf(text).containers;
      const isTooLarge = this.bytes > limits.pagedList.bytes || this.containers > limits.containersPerAnswer;
      if (isTooLarge || this.items.length === this.limit) return false;
      this.items.push(text);
    }
    return true;
  }
}

function resultOf({ body, isJson }: ToolAnswer): Json {
  if (body.trim() === '') return null;
  try {
    return isJson ? parseForeignJson(body) : body;
  } catch {
    throw new ToolFault(
      'error',
      phrase(
        'a page of the list is not the JSON that it claims to be',
        'Eine Seite der Liste ist als JSON ausgewiesen, ist aber keines',
      ),
    );
  }
}

/** A misspelt template must not pass for an empty list. Once it has fitted a page, a missing list is an empty one. */
async function itemsIn({ items }: Pages, seen: Seen, isFirst: boolean, { render }: Context): Promise<Json[]> {
  const { result } = seen;
  if (result === null) return [];
  // Inside an object, what `default: nil` leaves out can be told from what is missing.
  const rendered = await render({ items }, seen);
  const list = isJsonObject(rendered) ? rendered.items : undefined;
  if (Array.isArray(list) && list.length > 0) return list;
  if (reportsError(result)) {
    const quote = stringifyJson(result).slice(0, 500);
    throw new ToolFault(
      'refused',
      phrase(
        `the service gave an error in place of a page: ${quote}`,
        `Der Dienst lieferte statt einer Seite einen Fehler: ${quote}`,
      ),
    );
  }
  if (rendered !== undefined && (Array.isArray(list) || (list ?? null) === null)) return [];
  if (rendered === undefined && !isFirst && isJsonObject(result) && !('message' in result)) return [];
  const keys = isJsonObject(result) && Object.keys(result).slice(0, 20).join(', ').slice(0, 288);
  const contents = keys === false ? phrase('', '') : phrase(`, which has ${keys}`, ` (sie enthält ${keys})`);
  const remedy = phrase(
    'Correct "pages.items", or add "| default: nil" if the service leaves an empty list out',
    'Korrigieren Sie „pages.items“, oder ergänzen Sie „| default: nil“, falls der Dienst eine leere Liste weglässt',
  );
  throw new ToolFault(
    'refused',
    phrase(
      `${items} is no list in the answer${en(contents)}. ${en(remedy)}`,
      `${items} ist in der Antwort keine Liste${de(contents)}. ${de(remedy)}`,
    ),
  );
}

/** A misspelt `next` must not pass for a list of one page. This throws if there is a reason to doubt that it is one. */
function requireOnlyPage(pages: Pages, { result, response }: Seen, items: Json[]): void {
  const { next } = pages;
  const written = typeof next === 'string' ? next : Object.values(next).join(', ');
  const wayOn = findWayOn(result, response)?.slice(0, 200);
  if (wayOn) {
    const problem = phrase(
      `${written} has no value, but ${wayOn} suggests that there is another page`,
      `${written} hat keinen Wert, aber ${wayOn} deutet auf eine weitere Seite hin`,
    );
    throw new ToolFault(
      'refused',
      phrase(
        `${en(problem)}. Correct "pages.next", or add "| default: nil" if it is right`,
        `${de(problem)}. Korrigieren Sie „pages.next“, oder ergänzen Sie „| default: nil“, falls es stimmt`,
      ),
    );
  }
  // What is worked out from the input or from the last item has a value whenever there are items.
  if (items.length > 0 && (isCountedUp(pages) || /[.|]\s*last\b|\[-1\]/.test(written))) {
    const remedy = phrase(
      'Correct "pages.next". An input that the first request lacks needs a "default"',
      'Korrigieren Sie „pages.next“. Eine Eingabe, die in der ersten Anfrage fehlt, braucht einen „default“',
    );
    throw new ToolFault(
      'refused',
      phrase(
        `${written} has no value after the first page. ${en(remedy)}`,
        `${written} hat nach der ersten Seite keinen Wert. ${de(remedy)}`,
      ),
    );
  }
}

/** A number that is counted up never runs out, so an empty page ends its list. After a cursor, more may follow. */
function isCountedUp({ next }: Pages): boolean {
  return /\|\s*plus\b/.test(stringifyJson(next));
}

/** Many services answer a number beyond their last page with "not found". That is a fault only if a page was promised. */
function isBeyondLastPage(fault: unknown, pages: Pages, before: Seen): boolean {
  const wasPromised =
    stringifyJson(pages.next).includes('{%') || findWayOn(before.result, before.response) !== undefined;
  return fault instanceof ToolFault && fault.status === 404 && isCountedUp(pages) && !wasPromised;
}

async function nextAfter(
  { pages: { next }, baseUrl }: PagedList,
  { seen, answer, url }: { seen: Seen; answer: ToolAnswer; url: URL },
  { render }: Context,
): Promise<Next> {
  const { input, response } = seen;
  if (next === byLink && answer.nextPage === undefined) {
    if (hasNextLink(response)) return 'unreachable';
    return isJsonObject(response.headers) && 'link' in response.headers ? 'end' : 'absent';
  }
  const templates = typeof next === 'string' ? { address: next } : next;
  const values = next === byLink ? { address: answer.nextPage ?? null } : await render(templates, seen);
  if (!isJsonObject(values)) return 'absent';
  if (Object.keys(templates).some((name) => isBlank(values[name]))) return 'end';
  if (typeof next !== 'string') return { input: { ...input, ...values } };
  const { address } = values;
  if (typeof address !== 'string' || !URL.canParse(address, url.href)) return 'unreachable';
  const target = new URL(address, url);
  // The request carries the integration's credentials.
  return target.origin === new URL(baseUrl).origin ? { input, url: target } : 'unreachable';
}

/** Waits out a rate limit while there is time. A call that backs off begins at the first page, and would meet it again. */
async function fetchPage({ prepare }: PagedList, page: Page, deadline: number, context: Context) {
  for (let tries = 0; ; tries++) {
    if (!(await context.isStillWanted()))
      throw new ToolFault('busy', phrase('the run has left the step', 'Der Lauf hat den Schritt verlassen'));
    const prepared = await prepare(page);
    try {
      return { url: prepared.url, answer: await prepared.send() };
    } catch (fault) {
      if (!(fault instanceof ToolFault && fault.kind === 'busy')) throw fault;
      const pauseMs = Math.max(fault.retryAfterMs ?? 0, shortestPauseMs * 2 ** tries);
      if (Date.now() + pauseMs >= deadline) throw fault;
      await sleep(pauseMs);
    } finally {
      prepared.abandon();
    }
  }
}
