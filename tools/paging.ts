import { z } from 'zod';
import { withHint } from '../schemas/hints.ts';
import { limits } from '../schemas/limits.ts';
import { phrase } from '../schemas/phrase.ts';

/** The `limit` of a tool that lists. */
export const listLimit = (byDefault: number) =>
  z
    .int()
    .min(1)
    .max(limits.itemsPerList)
    .default(byDefault)
    .apply(
      withHint,
      phrase(
        'The most items to give. If there are more, `complete` is false.',
        'Die Höchstzahl der Einträge. Gibt es mehr, ist `complete` false.',
      ),
    );

/** Fetches page after page. `complete` is false if a bound ended the list before the service did. */
export async function collectPages<T>(
  limit: number,
  fetchPage: (cursor: string | undefined) => Promise<{ items: T[]; next?: string | null }>,
): Promise<{ items: T[]; complete: boolean }> {
  const items: T[] = [];
  let cursor: string | undefined;
  // A full list goes on until one more item shows, since the pages that are left may be empty.
  for (let pages = 0; pages < limits.pagesPerList && items.length <= limit; pages++) {
    const page = await fetchPage(cursor);
    items.push(...page.items);
    if (!page.next) return { items: items.slice(0, limit), complete: items.length <= limit };
    cursor = page.next;
  }
  return { items: items.slice(0, limit), complete: false };
}
