import { describeTypeOf } from '../../schemas/check.ts';
import type { Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import { recall, record } from '../journal.ts';

// The list is journalled in pages, so that starting the next items does not load all of it again.
const itemsPerPage = 50;
const pageKey = (step: ActiveStep, index: number) => `${step.key}/items${Math.floor(index / itemsPerPage)}`;

/** Renders and records the list of `each`. Gives its length. */
export async function recordItems(step: ActiveStep): Promise<number> {
  const { each = [] } = step.as('call');
  const list = (await step.render(each)) ?? [];
  if (!Array.isArray(list))
    throw new StepFailure(
      phrase(
        `"each" must give a list, and gives ${en(describeTypeOf(list))}.`,
        `„each“ muss eine Liste ergeben. Das Ergebnis ist aber ${de(describeTypeOf(list))}.`,
      ),
    );
  if (list.length > limits.itemsPerCall) {
    throw new StepFailure(
      phrase(
        `"each" gives ${list.length} items, and the limit is ${limits.itemsPerCall}.`,
        `„each“ ergibt ${list.length.toLocaleString('de')} Einträge, erlaubt sind höchstens ${limits.itemsPerCall.toLocaleString('de')}.`,
      ),
    );
  }
  if (list.length * (step.run.parent?.breadth ?? 1) > limits.itemsPerTree) {
    throw new StepFailure(
      phrase(
        `The lengths of this list and the lists above it multiply to more than the limit of ${limits.itemsPerTree}.`,
        `Die Längen dieser Liste und der Listen darüber ergeben multipliziert mehr als die erlaubten ${limits.itemsPerTree.toLocaleString('de')}.`,
      ),
    );
  }
  for (let from = 0; from < list.length; from += itemsPerPage) {
    await record(step, 'items', pageKey(step, from), list.slice(from, from + itemsPerPage));
  }
  return list.length;
}

/** Gives the function that reads an item. It is quick for rising indexes. */
export function itemReader(step: ActiveStep): (index: number) => Promise<Json> {
  let page: { key: string; items: Json[] | undefined } | undefined;
  return async (index) => {
    const key = pageKey(step, index);
    if (page?.key !== key) page = { key, items: await recall<Json[]>(step, key) };
    const item = page.items?.[index % itemsPerPage];
    if (item === undefined) throw new Error(`${key} is not in the journal.`);
    return item;
  };
}
