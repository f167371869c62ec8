import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { objectOf, textOf } from '../outline/loose.ts';
import type { Expression, Outline } from '../outline/types.ts';
import { outlineWorkflow } from '../outline/workflow.ts';
import { follow, splitPath } from '../scope.ts';
import { isTemplate } from '../templates/parse.ts';
import { templatesIn } from '../templates/references.ts';
import { yieldingNames } from '../yielding-names.ts';
import { renameInCode, renameInTemplate, renameItemKeyInTemplate } from './texts.ts';

export function outlineAlone(definition: JsonObject): Outline {
  return outlineWorkflow(definition, [], { catalog: new Map(), callees: new Map() });
}

/** A copy in which the value at `path` is changed. */
export function changedAt(value: Json, [key, ...rest]: Path, change: (old: Json) => Json): Json {
  if (key === undefined) return change(value);
  const child = changedAt(follow(value, [key]) ?? null, rest, change);
  return Array.isArray(value) ? value.with(Number(key), child) : { ...objectOf(value), [key]: child };
}

const withNewKey = (from: string, to: string) => (fields: Json) =>
  Object.fromEntries(
    Object.entries(objectOf(fields)).map(([key, value]) => [key === from ? to : key, value]),
  );

/** A place in a definition that names a field. */
export interface Mention {
  path: Path;
  renamed: (to: string) => string;
}

/** The templates, rules and lists of fields that can name this field. Places that fill it are not among them. */
export function mentionsOf(definition: JsonObject, { steps }: Outline, name: string): Mention[] {
  const meansField = ({ extras }: Expression) => !extras.includes(name) || yieldingNames.includes(name);
  const templates = [
    ...templatesIn(definition.title, ['title']),
    ...steps
      .flatMap((step) => step.templates.filter(meansField))
      .flatMap(({ value, path }) => templatesIn(value, path)),
  ];
  const tests = steps
    .flatMap((step) => step.tests.filter(meansField))
    .map(({ value, path }) => ({ text: textOf(objectOf(value).field) ?? '', path: [...path, 'field'] }));
  return [
    ...templates
      .filter(({ text }) => text.includes(name))
      .map(({ text, path }) => ({ path, renamed: (to: string) => renameInTemplate(text, name, to) })),
    ...tests
      .filter(({ text }) => splitPath(text)[0] === name)
      .map(({ text, path }) => ({ path, renamed: (to: string) => to + text.trim().slice(name.length) })),
    ...steps
      .flatMap(({ named }) => named.filter((each) => each.name === name))
      .map(({ path }) => ({ path, renamed: (to: string) => to })),
  ];
}

/**
 * Renames a field where it is filled, and in all that uses it.
 * @param place One of the places that fill it. If there are others, they and the uses keep the old name.
 */
export function renameField(definition: JsonObject, from: string, to: string, place?: Path): JsonObject {
  const outline = outlineAlone(definition);
  const all = (outline.fields.get(from) ?? []).map(({ path }) => path);
  const fills = place ? [place] : all;
  const isWhole = fills.length === all.length;
  let renamed: Json = definition;
  for (const mention of isWhole ? mentionsOf(definition, outline, from) : [])
    renamed = changedAt(renamed, mention.path, () => mention.renamed(to));
  for (const { raw, path, named } of outline.steps.filter(({ kind }) => kind === 'code')) {
    const isRead = isWhole && named.some(({ name }) => name === from);
    const isFilled = fills.some(([, index]) => index === path[1]);
    const code = textOf(raw.code);
    if (code !== undefined && (isRead || isFilled))
      renamed = changedAt(renamed, [...path, 'code'], () =>
        renameInCode(code, from, to, { isRead, isFilled }),
      );
  }
  for (const path of fills) {
    // `into` has the name as its value. Everywhere else it is a key.
    const isInto = path.length === 3 && path[0] === 'steps';
    renamed = isInto
      ? changedAt(renamed, path, () => to)
      : changedAt(renamed, path.slice(0, -1), withNewKey(from, to));
  }
  return objectOf(renamed);
}

/**
 * Renames a field of a list's items where it is declared, and in the templates and rules that use it.
 * @param place Where the list is declared. If something else fills it too, the uses keep the old name.
 */
export function renameItemField(definition: JsonObject, from: string, to: string, place: Path): JsonObject {
  const list = String(place.at(-1));
  const outline = outlineAlone(definition);
  let renamed = changedAt(definition, [...place, 'items'], withNewKey(from, to));
  if (outline.fields.get(list)?.length !== 1) return objectOf(renamed);
  const change = (path: Path, rename: (text: string) => string) =>
    (renamed = changedAt(renamed, path, (text) => rename(textOf(text) ?? '')));
  for (const { path } of mentionsOf(definition, outline, list))
    change(path, (text) => {
      // A rule names a field without braces.
      const inBraces = `{{${text}}}`;
      return isTemplate(text)
        ? renameItemKeyInTemplate(text, { list }, from, to)
        : renameItemKeyInTemplate(inBraces, { list }, from, to).slice(2, -2);
    });
  for (const step of outline.steps.filter(
    ({ raw }) => textOf(raw.each)?.replace(/\s/g, '') === `{{${list}}}`,
  ))
    for (const { path } of templatesIn(step.raw.input, [...step.path, 'input']))
      change(path, (text) => renameItemKeyInTemplate(text, { list, item: 'item' }, from, to));
  return objectOf(renamed);
}
