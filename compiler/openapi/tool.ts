import { HttpTool, ToolTitle } from '../../schemas/definitions/integration.ts';
import { anyParameter } from '../../schemas/definitions/tools.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { textOf } from '../outline/loose.ts';
import { bodyOf } from './body.ts';
import { UniqueNames, type Operation } from './operations.ts';
import { pagesOf } from './pages.ts';
import { parametersOf, placeholder, type Input, type KeyedInput } from './parameters.ts';
import type { Access } from './security.ts';
import { Inexpressible, shortened, type Specification } from './specification.ts';

const longestDescription = 2000;

/** An operation as a tool. Its `input` still holds the schemas of the specification. */
export function draftTool(
  specification: Specification,
  operation: Operation,
  auth: Access['auth'] | undefined,
  notes: Phrase[],
): JsonObject & { input: JsonObject } {
  const { method, raw } = operation;
  if (!HttpTool.shape.method.safeParse(method).success)
    throw new Inexpressible(
      phrase(`a tool cannot use ${method}`, `Ein Werkzeug kann ${method} nicht verwenden`),
    );
  const body = bodyOf(specification, operation, notes);
  const inputs = withKeys([...body.inputs, ...parametersOf(specification, operation, auth, notes)], notes);
  const takesQuery = method === 'GET' || method === 'DELETE';
  // Where only those inputs go that say so.
  const apart = body.isWhole || body.format === 'none' ? undefined : takesQuery ? 'body' : 'query';
  const parameters = inputs.flatMap(({ key, name, place, style }) => {
    const placement = {
      ...((place === 'header' || place === apart) && { in: place }),
      ...(key !== name && place !== 'path' && { name }),
      ...(style && { style }),
    };
    return Object.keys(placement).length ? [[key, placement] as const] : [];
  });
  const description = [...new Set([textOf(raw.summary)?.trim(), textOf(raw.description)?.trim()])]
    .filter(Boolean)
    .join('\n\n');
  const title = ToolTitle.safeParse(textOf(raw.summary)?.trim().replace(/\.$/, '')).data;
  if (raw.deprecated === true) notes.push(phrase('it is deprecated', 'Sie ist als veraltet markiert'));
  const pages = method === 'GET' && pagesOf(specification, operation, inputs, notes);
  return {
    method,
    path: pathOf(operation, inputs, notes),
    ...(title && { title }),
    ...(description && { description: shortened(description, longestDescription) }),
    // A specification does not say which input is a recipient.
    ...(method === 'GET' ? { readOnly: true } : { destinations: [anyParameter] }),
    ...(body.format !== 'json' && (body.inputs.length > 0 || !takesQuery) && { body: body.format }),
    ...(body.isWhole && { bodyFrom: 'body' }),
    ...(body.contentType && { contentType: body.contentType }),
    ...(parameters.length > 0 && { parameters: Object.fromEntries(parameters) }),
    ...(pages && { pages }),
    input: schemaOf(inputs, body.others),
  };
}

/** Of two inputs with one name, the later gets its place as a prefix. */
function withKeys(inputs: Input[], notes: Phrase[]): KeyedInput[] {
  const keys = new UniqueNames();
  const own = new Set(inputs.map(({ name }) => name));
  const sent = new Set<string>();
  const keyed = inputs.map((input) => {
    const { name, place } = input;
    if (sent.has(`${place} ${name}`))
      throw new Inexpressible(
        phrase(
          `it has "${name}" twice in its ${place}`,
          `Sie hat „${name}“ zweimal an der Stelle „${place}“`,
        ),
      );
    sent.add(`${place} ${name}`);
    let wanted = name;
    if (keys.has(name)) while (own.has(wanted)) wanted = `${place}_${wanted}`;
    const key = keys.take(wanted);
    if (key !== name)
      notes.push(
        phrase(
          `"${name}" in the ${place} is called "${key}", as another input has that name`,
          `„${name}“ an der Stelle „${place}“ heißt „${key}“, da eine andere Eingabe diesen Namen hat`,
        ),
      );
    return { ...input, key };
  });
  return [...keyed.filter(({ place }) => place !== 'body'), ...keyed.filter(({ place }) => place === 'body')];
}

function pathOf({ path }: Operation, inputs: KeyedInput[], notes: Phrase[]): string {
  const [address = '', fragment] = path.split('#');
  if (fragment?.includes('{'))
    throw new Inexpressible(
      phrase(
        'its path has a parameter after "#", which is never sent',
        'Der Pfad hat einen Parameter nach „#“, der nie gesendet wird',
      ),
    );
  if (fragment !== undefined)
    notes.push(
      phrase(
        `"#${fragment}" is no part of a request, and is left out of its path`,
        `„#${fragment}“ gehört nicht zur Anfrage und entfällt im Pfad`,
      ),
    );
  const keyOf = (name: string) =>
    inputs.find((input) => input.place === 'path' && input.name === name)?.key ?? name;
  const result = address
    .replace(placeholder, (_whole, name: string) => `{${keyOf(name)}}`)
    .replace(/\{[^{}]*\}|[\s\\]/g, (part) => (part.length > 1 ? part : encodeURIComponent(part)));
  if (!HttpTool.shape.path.safeParse(result).success || /[{}]/.test(result.replace(placeholder, ''))) {
    throw new Inexpressible(phrase('its path is malformed', 'Der Pfad ist fehlerhaft'));
  }
  return result;
}

function schemaOf(inputs: KeyedInput[], others: Json = false): JsonObject {
  return {
    type: 'object',
    required: inputs.filter(({ isRequired }) => isRequired).map(({ key }) => key),
    properties: Object.fromEntries(inputs.map(({ key, schema }) => [key, schema])),
    additionalProperties: others,
  };
}
