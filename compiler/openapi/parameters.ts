import { HeaderName, type Placement } from '../../schemas/definitions/integration.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { reservedHeader } from '../checks/placements.ts';
import { objectOf, textOf } from '../outline/loose.ts';
import type { Operation } from './operations.ts';
import type { Access } from './security.ts';
import { Shape } from './shape.ts';
import { attempt, Inexpressible, resolve, type Specification } from './specification.ts';

/** One named value of a tool. Its schema is still that of the specification. */
export interface Input {
  name: string;
  place: 'path' | 'query' | 'header' | 'body';
  schema: Json;
  isRequired: boolean;
  style?: Placement['style'];
}

export const placeholder = /\{([^{}/]+)\}/g;

/** A parameter that cannot be sent is left out with a note, unless the operation needs it. */
export function parametersOf(
  specification: Specification,
  operation: Operation,
  auth: Access['auth'] | undefined,
  notes: Phrase[],
): Input[] {
  const inPath = new Set([...operation.path.matchAll(placeholder)].map(([, name = '']) => name));
  const pinned = new URLSearchParams(/\?([^#]*)/.exec(operation.path)?.[1]);
  const declared = new Map<string, JsonObject>();
  for (const name of inPath) declared.set(`path ${name}`, { name, in: 'path', schema: { type: 'string' } });
  for (const given of operation.parameters) {
    const parameter = resolve(specification, given);
    const [name, place] = [nameOf(parameter), textOf(parameter.in)?.trim().toLowerCase()];
    if (!name || !place)
      throw new Inexpressible(
        phrase('one of its parameters lacks "name" or "in"', 'Einem ihrer Parameter fehlt „name“ oder „in“'),
      );
    const isInPathsQuery = place === 'query' && pinned.has(name);
    if (isInPathsQuery || (place === auth?.type && name.toLowerCase() === auth.name?.toLowerCase())) continue;
    if (place === 'path' && !inPath.has(name))
      notes.push(
        phrase(
          `"${name}" is left out: the path has no place for it`,
          `„${name}“ entfällt: Der Pfad hat keinen Platz dafür`,
        ),
      );
    else
      declared.set(`${place} ${place === 'header' ? name.toLowerCase() : name}`, { ...parameter, in: place });
  }
  return [...declared.values()].flatMap((parameter) => {
    const inputs = attempt(() => inputsOf(specification, parameter, notes));
    if (!(inputs instanceof Inexpressible)) return inputs;
    if (isRequired(parameter))
      throw new Inexpressible(
        phrase(
          `it needs "${nameOf(parameter)}", but ${en(inputs.phrase)}`,
          `Sie braucht „${nameOf(parameter)}“, was nicht möglich ist: ${de(inputs.phrase)}`,
        ),
      );
    notes.push(
      phrase(
        `"${nameOf(parameter)}" is left out: ${en(inputs.phrase)}`,
        `„${nameOf(parameter)}“ entfällt: ${de(inputs.phrase)}`,
      ),
    );
    return [];
  });
}

const nameOf = ({ name }: JsonObject) => (typeof name === 'number' ? String(name) : (textOf(name) ?? ''));
const isRequired = (parameter: JsonObject) => parameter.required === true || parameter.in === 'path';

function inputsOf(specification: Specification, parameter: JsonObject, notes: Phrase[]): Input[] {
  const name = nameOf(parameter);
  const [[mediaType, media] = []] = Object.entries(objectOf(parameter.content));
  const schema = parameter.schema ?? objectOf(media).schema ?? {};
  const shape = new Shape(specification, schema);
  const isJson = /json/i.test(mediaType ?? '');
  const input = { name, schema: described(schema, parameter.description), isRequired: isRequired(parameter) };
  switch (parameter.in) {
    case 'path':
      if (
        /^[?&#+./;]/.test(name) ||
        (parameter.style ?? 'simple') !== 'simple' ||
        isJson ||
        shape.is('object')
      ) {
        throw new Inexpressible(
          phrase(
            'a path takes only plain values and lists',
            'Ein Pfad erlaubt nur einfache Werte und Listen',
          ),
        );
      }
      if (parameter['x-multi-segment'] ?? parameter.allowReserved)
        notes.push(phrase(`a "/" in "${name}" is sent as %2F`, `Ein „/“ in „${name}“ wird als %2F gesendet`));
      return [{ ...input, place: 'path', style: shape.mayBe('array') ? 'comma' : undefined }];
    case 'header':
      if (/^authorization$/i.test(name))
        notes.push(
          phrase(
            'it takes an Authorization header, which comes from "auth"',
            'Sie erwartet den Header Authorization, der aus „auth“ kommt',
          ),
        );
      // The standard says to ignore the first three. The client sets the others.
      if (/^(accept|content-type|authorization|content-length|host)$/i.test(name)) return [];
      if (reservedHeader.test(name) || !HeaderName.safeParse(name).success)
        throw new Inexpressible(
          phrase('an input cannot set this header', 'Eine Eingabe kann diesen Header nicht setzen'),
        );
      if (shape.is('object') && !isJson)
        throw new Inexpressible(phrase('a header takes no object', 'Ein Header kann kein Objekt enthalten'));
      if (/idempotency/i.test(name))
        notes.push(
          phrase(
            `if the service honours "${name}", make it the tool's idempotencyHeader instead of an input`,
            `Wenn der Dienst „${name}“ beachtet, tragen Sie das als idempotencyHeader des Werkzeugs ein statt als Eingabe`,
          ),
        );
      return [{ ...input, place: 'header', style: isJson ? 'json' : undefined }];
    case 'query':
      return isJson
        ? [{ ...input, place: 'query', style: 'json' }]
        : inForm({ ...input, place: 'query' }, shape, parameter);
    case 'cookie':
      throw new Inexpressible(phrase('cookies are not sent', 'Cookies werden nicht gesendet'));
    default:
      throw new Inexpressible(
        phrase(
          'its "in" is none of path, query, header and cookie',
          '„in“ ist weder path noch query, header oder cookie',
        ),
      );
  }
}

export function described(schema: Json, description: Json | undefined): Json {
  return textOf(description) ? { ...objectOf(schema), description: description ?? '' } : schema;
}

/** Applies `style` and `explode`, which mean the same in a query and in a form. */
export function inForm(
  input: Input,
  shape: Shape,
  { style = 'form', explode = style === 'form' }: JsonObject,
): Input[] {
  if (!shape.mayBe('array') && !shape.mayBe('object')) return [input];
  if (style === 'deepObject') return [{ ...input, style: 'brackets' }];
  const separator = (['comma', 'space', 'pipe'] as const)[
    ['form', 'spaceDelimited', 'pipeDelimited'].indexOf(textOf(style) ?? '')
  ];
  if (!separator)
    throw new Inexpressible(
      phrase(
        'its style is not one for a query or a form',
        '„style“ passt weder zu einer Query noch zu einem Formular',
      ),
    );
  if (shape.of(shape.get('items')).mayBe('object'))
    throw new Inexpressible(
      phrase(
        'its style does not say how a list of objects is written',
        '„style“ sagt nicht, wie eine Liste von Objekten geschrieben wird',
      ),
    );
  if (explode === false) return [{ ...input, style: separator }];
  if (!shape.mayBe('object')) return [input];

  // Such an object has no name on the wire: each of its properties is a parameter.
  const properties = [...shape.properties];
  if (!properties.length || properties.some(([, schema]) => shape.of(schema).mayBe('object'))) {
    throw new Inexpressible(
      phrase(
        'it stands for parameters that the specification does not name',
        'Der Wert steht für Parameter, die die Spezifikation nicht nennt',
      ),
    );
  }
  return properties.map(([name, schema]) => ({
    name,
    schema,
    place: input.place,
    isRequired: input.isRequired && shape.required.includes(name),
  }));
}

/** An input with the name that it has in the tool. */
export type KeyedInput = Input & { key: string };
