import { isJsonObject, own, type Json, type JsonObject } from '../../schemas/json.ts';
import { follow } from '../scope.ts';
import { spend } from '../slice.ts';

export function splitPointer(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** A schema with all that it refers to or combines. */
export function formsOf(schema: Json | undefined, root: JsonObject, seen = new Set<Json>()): JsonObject[] {
  if (!isJsonObject(schema) || seen.has(schema)) return [];
  spend(10);
  seen.add(schema);
  const { $ref, allOf, anyOf, oneOf } = schema;
  const target =
    typeof $ref === 'string' && $ref.startsWith('#') ? follow(root, splitPointer($ref)) : undefined;
  return [schema, ...[target, allOf, anyOf, oneOf].flat().flatMap((part) => formsOf(part, root, seen))];
}

export function childSchema(
  schema: Json | undefined,
  key: string | number,
  root: JsonObject,
): Json | undefined {
  const children = formsOf(schema, root).flatMap(({ properties, items, additionalProperties }) => {
    const named = isJsonObject(properties) ? own(properties, String(key)) : undefined;
    const child = typeof key === 'number' ? items : (named ?? additionalProperties);
    return isJsonObject(child) ? [child] : [];
  });
  return children.length > 1 ? { anyOf: children } : children[0];
}

export function propertyNames(schema: Json | undefined, root: JsonObject): string[] {
  return formsOf(schema, root).flatMap(({ properties }) =>
    isJsonObject(properties) ? Object.keys(properties) : [],
  );
}

/** Stricter than JSON Schema: one that names properties takes others only if it says so. */
export function takesOtherProperties(schema: JsonObject): boolean {
  const { patternProperties, additionalProperties = propertyNames(schema, schema).length === 0 } = schema;
  return !!(patternProperties ?? additionalProperties);
}

/** The JSON types that a schema names. None means that it takes any. */
export function typesOf(schema: Json | undefined, root: JsonObject): string[] {
  const perForm = formsOf(schema, root).map((form) => {
    const { type, enum: options, const: constant, $ref, allOf, anyOf, oneOf } = form;
    if (type !== undefined) return [type].flat().filter((name) => typeof name === 'string');
    if (Array.isArray(options)) return options.map(jsonType);
    if (constant !== undefined) return [jsonType(constant)];
    return ($ref ?? allOf ?? anyOf ?? oneOf) ? [] : undefined;
  });
  const isOpen = !perForm[0]?.length && perForm.includes(undefined);
  return isOpen ? [] : [...new Set(perForm.flatMap((types) => types ?? []))];
}

function jsonType(value: Json): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return typeof value === 'bigint' ? 'integer' : typeof value;
}

export function isHtml(schema: Json | undefined, root: JsonObject): boolean {
  return formsOf(schema, root).some(
    ({ format, contentMediaType: type }) =>
      format === 'html' || (typeof type === 'string' && /^text\/html\b/i.test(type)),
  );
}
