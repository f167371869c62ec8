import type { Expression, Node } from 'acorn';
import { simple } from 'acorn-walk';
import { parseCode, returnsIn, undeclaredNamesIn } from '../code/parse.ts';
import { referencesIn } from '../templates/references.ts';

// Renaming a field inside a template or a piece of code. Text that only looks like its name stays as it is.

type Edit = [start: number, end: number, text: string];

function withEdits(text: string, edits: Edit[]): string {
  let [result, done] = ['', 0];
  for (const [start, end, replacement] of edits.toSorted(([a], [b]) => a - b)) {
    if (start < done) continue;
    result += text.slice(done, start) + replacement;
    done = end;
  }
  return result + text.slice(done);
}

export function renameInTemplate(text: string, from: string, to: string): string {
  const references = referencesIn(text);
  const edits = references
    .filter(({ name, at, maybeLocal }) => name === from && !maybeLocal && text.startsWith(from, at))
    .map(({ at }): Edit => [at, at + from.length, to]);
  const renamed = withEdits(text, edits);
  // A variable of the template may have the new name, and would silently take the field's place.
  return referencesIn(renamed).length === references.length ? renamed : text;
}

/** Renames a key of the items of `list`. `item` is a variable that holds one of them. */
export function renameItemKeyInTemplate(
  text: string,
  { list, item }: { list: string; item?: string },
  from: string,
  to: string,
): string {
  const places = referencesIn(text).flatMap(
    ({ name, key, keyAt, itemKeys = [], itemKeysAt = [], maybeLocal }) => {
      if (maybeLocal) return [];
      if (name === item) return key === from && keyAt !== undefined ? [keyAt] : [];
      return name === list ? itemKeysAt.filter((_, index) => itemKeys[index] === from) : [];
    },
  );
  return withEdits(
    text,
    places.filter((at) => text.startsWith(from, at)).map((at) => [at, at + from.length, to]),
  );
}

const isIdentifier = (name: string) => /^\p{L}[\p{L}\d_]*$/u.test(name);

/** The objects that an expression gives as they are written. */
function objectsOf(value: Expression): Node[] {
  return value.type === 'ConditionalExpression'
    ? [value.consequent, value.alternate].flatMap(objectsOf)
    : [value];
}

/** Renames the variable if the code reads the field, and the key that it returns if it fills the field. */
export function renameInCode(
  code: string,
  from: string,
  to: string,
  { isRead, isFilled }: { isRead: boolean; isFilled: boolean },
): string {
  const read = parseCode(code);
  if ('fault' in read || !isIdentifier(to)) return code;
  const { program } = read;
  const isVariable = isRead && undeclaredNamesIn(program).has(from);
  const returned = new Set(isFilled ? returnsIn(program).flatMap(objectsOf) : []);
  const edits = new Map<number, Edit>();
  const replace = ({ start, end }: Node, text: string) => edits.set(start, [start, end, text]);
  let variables = 0;
  // The walk comes to an object after the names in it, so what it says of a shorthand property stands.
  simple(program, {
    Identifier(node) {
      if (!isVariable || node.name !== from) return;
      variables++;
      replace(node, to);
    },
    ObjectExpression(object) {
      for (const property of object.properties) {
        if (property.type !== 'Property' || property.computed) continue;
        const { key, shorthand } = property;
        if ((key.type === 'Identifier' ? key.name : key.type === 'Literal' && key.value) !== from) continue;
        const [name, value] = [returned.has(object) ? to : from, isVariable ? to : from];
        if (shorthand) replace(key, name === value ? name : `${name}: ${value}`);
        else if (name === to) replace(key, to);
      }
    },
  });
  const renamed = withEdits(code, [...edits.values()]);
  const check = parseCode(renamed);
  // The new name may be a keyword, or that of one of the code's own variables.
  return 'fault' in check || (variables > 0 && !undeclaredNamesIn(check.program).has(to)) ? code : renamed;
}
