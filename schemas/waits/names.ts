import { escapeHidden } from '../hidden-text.ts';

// Names as programmers write them, such as `costCentre`, turned into words.

const abbreviations = /^(?:id|iban|bic|vat|url|sku|pdf|html|erp|crm|hr|sap|sql|api)$/;

export function wordsOf(name: string): string[] {
  return name
    .replace(/(?<=[\p{Ll}\d])(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** A name that is already written for people, or that holds anything odd, stays as it is. */
export function inWords(name: string): string {
  if (!/^\p{Ll}[\p{L}\d]*(?:[_-][\p{L}\d]+)*$/u.test(name)) return escapeHidden(name);
  const words = wordsOf(name).map((word) => (abbreviations.test(word) ? word.toUpperCase() : word));
  return capitalized(words.join(' '));
}

/** The labels of values that stand side by side. Two that would read alike keep their names, so that neither passes for the other. */
export function labelsFor(
  names: string[],
  given: (name: string) => string | undefined = () => undefined,
): Map<string, string> {
  const wanted = names.map((name) => [name, escapeHidden(given(name) ?? inWords(name))] as const);
  const uses = new Map<string, number>();
  for (const [, label] of wanted) uses.set(label, (uses.get(label) ?? 0) + 1);
  return new Map(wanted.map(([name, label]) => [name, uses.get(label) === 1 ? label : escapeHidden(name)]));
}

/** Where a value is in a call's input, such as `values.amount`. All items of a list share one. */
export function labelKeyOf(path: readonly (string | number)[]): string {
  return path.filter((key) => typeof key === 'string').join('.');
}

/** The keys of a path as programmers write it, such as `lines[0].price`. */
export function keysOfPath(path: string): (string | number)[] {
  return (path.match(/[^.[\]]+/g) ?? []).map((key) => (/^\d+$/.test(key) ? Number(key) : key));
}

/** Such as "Lines 1 › Price". */
export function pathInWords(path: string): string {
  return keysOfPath(path)
    .map((key, depth) => (typeof key === 'number' ? ` ${key + 1}` : (depth > 0 ? ' › ' : '') + inWords(key)))
    .join('');
}
