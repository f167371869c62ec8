import type { Checked } from '../../schemas/check.ts';
import { isJsonObject, own, parseForeignJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { phrase, PhrasedError, type Phrase } from '../../schemas/phrase.ts';
import { splitPointer } from '../json-schema/navigate.ts';
import { objectOf } from '../outline/loose.ts';
import { parseSource } from '../source.ts';

export interface Specification {
  root: JsonObject;
  /** In 3.0, what stands beside a `$ref` does not count. */
  is30: boolean;
}

/** Why an operation cannot become a tool. */
export class Inexpressible extends PhrasedError {}

export function refusal(message: Phrase, path = ''): Checked<never> {
  return { ok: false, problems: [{ path, message }] };
}

export function readSpecification(text: string): Checked<Specification> {
  const parsed = parse(text);
  if (!parsed.ok) return parsed;
  const root = objectOf(parsed.value);
  const { openapi, swagger, swaggerVersion } = root;
  if (openapi === undefined && (swagger ?? swaggerVersion) !== undefined) {
    return refusal(
      phrase(
        'This is Swagger, the format before OpenAPI 3. Convert it first, such as with swagger2openapi',
        'Das ist Swagger, das Format vor OpenAPI 3. Wandeln Sie es zuerst um, etwa mit swagger2openapi',
      ),
    );
  }
  if (typeof openapi !== 'string' && typeof openapi !== 'number') {
    return refusal(
      phrase(
        'This is no OpenAPI specification: it lacks a line such as "openapi: 3.1.0"',
        'Das ist keine OpenAPI-Spezifikation: Es fehlt eine Zeile wie „openapi: 3.1.0“',
      ),
    );
  }
  const version = /^3(?:\.([01])(?:\..*)?)?$/.exec(String(openapi).trim());
  return version
    ? { ok: true, value: { root, is30: version[1] !== '1' } }
    : refusal(phrase('must be 3.0 or 3.1', 'muss 3.0 oder 3.1 sein'), 'openapi');
}

function parse(text: string): Checked<Json> {
  if (!/^\s*\{\s*"/.test(text)) return parseSource(text);
  // YAML's parser reads JSON too, but takes many times as long.
  try {
    return { ok: true, value: parseForeignJson(text.replace(/^\ufeff/, ' '), Infinity) };
  } catch (error) {
    const cause = (error as Error).message.replace(
      /at position (\d+).*/,
      (_all, position: string) => `in line ${text.slice(0, Number(position)).split('\n').length}`,
    );
    return refusal(phrase(`This is not valid JSON: ${cause}`, `Das ist kein gültiges JSON: ${cause}`));
  }
}

/** What a `$ref` points at. Nothing outside the file is ever fetched. */
export function targetOf({ root }: Specification, reference: string): Json | undefined {
  if (!reference.startsWith('#/')) return undefined;
  const step = (parent: Json | undefined, key: string) =>
    typeof parent === 'object' && parent !== null ? own(parent as JsonObject, key) : undefined;
  return splitPointer(decoded(reference)).reduce(step, root);
}

function decoded(reference: string): string {
  try {
    return decodeURIComponent(reference);
  } catch {
    return reference;
  }
}

export function describeBrokenReference(reference: string): Phrase {
  return reference.startsWith('#')
    ? phrase(
        `it refers to "${reference}", which is not in the file`,
        `Der Verweis „${reference}“ führt zu nichts in dieser Datei`,
      )
    : phrase(
        `it refers to "${reference}", and other files are not read`,
        `Der Verweis „${reference}“ führt in eine andere Datei, die nicht gelesen wird`,
      );
}

/** Follows references to a path, a parameter, a body or a security scheme. */
export function resolve(specification: Specification, node: Json | undefined): JsonObject {
  const seen = new Set<string>();
  let current = objectOf(node);
  while (typeof current.$ref === 'string') {
    const { $ref: reference, ...beside } = current;
    if (seen.has(reference))
      throw new Inexpressible(
        phrase(`"${reference}" refers only to itself`, `„${reference}“ verweist nur auf sich selbst`),
      );
    seen.add(reference);
    const target = targetOf(specification, reference);
    if (!isJsonObject(target)) throw new Inexpressible(describeBrokenReference(reference));
    current = { ...target, ...beside };
  }
  return current;
}

/** Gives the reason in place of throwing it. */
export function attempt<T>(work: () => T): T | Inexpressible {
  try {
    return work();
  } catch (error) {
    if (error instanceof Inexpressible) return error;
    if (error instanceof RangeError)
      return new Inexpressible(
        phrase('its schemas are nested too deeply', 'Die Schemas sind zu tief verschachtelt'),
      );
    throw error;
  }
}

export function shortened(text: string, most: number): string {
  const trimmed = text.trim();
  return trimmed.length > most ? `${trimmed.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…` : trimmed;
}
