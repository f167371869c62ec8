import { didYouMean, type Issue } from '../../schemas/check.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { objectOf } from '../outline/loose.ts';
import type { Outline } from '../outline/types.ts';
import { usesOf, type Use } from '../outline/uses.ts';
import { soleName } from '../templates/parse.ts';
import { declaredType } from './fields.ts';

/** Finds a field of an item that its list does not declare. It would have no value in any run. */
export function* checkLists(outline: Outline): Iterable<Issue> {
  const lists = new Map<string | undefined, string[]>();
  for (const [name, fills] of outline.fields) {
    if (declaredType(name, outline) !== 'list') continue;
    const names = fills.flatMap(({ declaration }) => Object.keys(objectOf(declaration?.items)));
    if (names.length > 0) lists.set(name, [...new Set(names)]);
  }
  if (lists.size === 0) return;
  for (const step of outline.steps) {
    for (const use of usesOf(step)) {
      const isItem = use.name === 'item' && use.extras.includes('item') && !outline.fields.has('item');
      const list = isItem ? soleName(step.raw.each) : use.name;
      const known = lists.get(list);
      if (use.maybeLocal || list === undefined || !known) continue;
      const message = isItem ? describeUnknown(list, [use.key], known) : describeMisuse(use, known);
      if (message) yield { path: use.path, message };
    }
  }
}

function describeMisuse({ name, key, itemKeys = [] }: Use, known: string[]): Phrase | undefined {
  if (key === undefined || /^(size|first|last|-?\d+)$/.test(key))
    return describeUnknown(name, itemKeys, known);
  return phrase(
    `"${name}" is a list, and has no "${key}". Take one item, as in ${name}.first.${key}, or all, as in ${name} | map: "${key}"`,
    `„${name}“ ist eine Liste und hat kein „${key}“. Nehmen Sie einen Eintrag, wie in ${name}.first.${key}, oder alle, wie in ${name} | map: "${key}"`,
  );
}

function describeUnknown(list: string, keys: (string | undefined)[], known: string[]): Phrase | undefined {
  const key = keys.find((each) => each !== undefined && !known.includes(each));
  if (key === undefined) return undefined;
  const remedy = didYouMean(
    key,
    known,
    phrase(`They have ${known.join(', ')}`, `Vorhanden sind ${known.join(', ')}`),
  );
  return phrase(
    `the items of "${list}" have no "${key}". ${en(remedy)}`,
    `die Einträge von „${list}“ haben kein „${key}“. ${de(remedy)}`,
  );
}
