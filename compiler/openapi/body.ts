import { HttpTool } from '../../schemas/definitions/integration.ts';
import { own, type Json, type JsonObject } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { objectOf } from '../outline/loose.ts';
import type { Operation } from './operations.ts';
import { described, inForm, type Input } from './parameters.ts';
import { isTextual, Shape } from './shape.ts';
import { Inexpressible, resolve, type Specification } from './specification.ts';

export interface Body {
  format: HttpTool['body'];
  contentType?: string;
  inputs: Input[];
  /** Whether its one input is all of the body, and not a property of it. */
  isWhole?: boolean;
  /** The schema of the properties that the specification allows without naming them. */
  others?: Json;
}

const file = { type: 'object', description: 'A file of the run.' };

/** In the order of preference. */
const formats: [RegExp, Body['format']][] = [
  [/^application\/json\s*(;|$)/i, 'json'],
  [/^(?!multipart)[^;]*[/+]json\s*(;|$)/i, 'json'],
  [/^application\/x-www-form-urlencoded/i, 'form'],
  [/^multipart\/form-data/i, 'multipart'],
  [/^(?!multipart)/i, 'raw'],
];

/** What a schema cannot say of a body's properties one by one. */
const aboutTheWhole = [
  'anyOf',
  'oneOf',
  'minProperties',
  'maxProperties',
  'patternProperties',
  'dependentRequired',
];

export function bodyOf(specification: Specification, { method, raw }: Operation, notes: Phrase[]): Body {
  const { content, required, description } = resolve(specification, raw.requestBody);
  const offered = Object.entries(objectOf(content)).filter(
    ([type, media]) => !isEmptyForm(type, new Shape(specification, objectOf(media).schema)),
  );
  if (method === 'GET' && offered.length) {
    if (required === true)
      throw new Inexpressible(
        phrase(
          'it needs a body, which a GET cannot have',
          'Sie braucht einen Body, den ein GET nicht haben kann',
        ),
      );
    notes.push(
      phrase(
        'its body is left out, since a GET cannot have one',
        'Der Body entfällt, da ein GET keinen haben kann',
      ),
    );
  }
  if (method === 'GET' || !offered.length) return { format: 'none', inputs: [] };

  const [chosen] = formats.flatMap(([pattern, format]) =>
    offered
      .filter(([type]) => pattern.test(type))
      .map(([type, media]) => ({ type, format, media: objectOf(media) })),
  );
  if (!chosen) {
    const types = offered.map(([type]) => type);
    throw new Inexpressible(
      phrase(`its body is ${types.join(' or ')}`, `Der Body hat den Typ ${types.join(' oder ')}`),
    );
  }
  const { type, media } = chosen;
  const shape = new Shape(specification, media.schema);
  const isStructured = shape.mayBe('object') || shape.mayBe('array');
  // A range such as */* leaves the choice to the client.
  const format =
    chosen.format === 'raw' && /^(\*|application)\/\*/.test(type) && isStructured ? 'json' : chosen.format;
  const isExact = HttpTool.shape.contentType.safeParse(type).success && type !== 'application/json';
  const contentType = isExact && (format === 'json' || format === 'raw') ? type : undefined;
  const whole = (schema: Json): Body => {
    const input: Input = {
      name: 'body',
      place: 'body',
      schema: described(schema, description),
      isRequired: required === true,
    };
    return { format, contentType, isWhole: true, inputs: [input] };
  };

  if (format === 'raw') {
    if (shape.isBinary || !isTextual(type)) return whole(file);
    if (isStructured)
      notes.push(
        phrase(
          `its body is ${type}, which must be given as finished text`,
          `Der Body hat den Typ ${type} und muss als fertiger Text übergeben werden`,
        ),
      );
    return whole(isStructured ? { type: 'string' } : (media.schema ?? { type: 'string' }));
  }
  const isFlat =
    shape.isKnown &&
    shape.is('object') &&
    shape.properties.size > 0 &&
    aboutTheWhole.every((keyword) => shape.get(keyword) === undefined);
  const others = shape.get('additionalProperties');
  // The inputs of a DELETE go in the query, unless they are placed in a form or one is the whole body.
  if (isFlat && (method !== 'DELETE' || (format !== 'json' && !others))) {
    const inputs = propertiesOf(shape).flatMap((input) =>
      format === 'json'
        ? input
        : fieldOf(
            input,
            shape.of(input.schema),
            format,
            objectOf(own(objectOf(media.encoding), input.name)),
            notes,
          ),
    );
    return { format, contentType, inputs, others };
  }
  if (format === 'json') return whole(media.schema ?? {});

  if (!isPlainForm(shape, objectOf(media.encoding)))
    throw new Inexpressible(
      phrase(
        'its form is not a plain list of named fields',
        'Das Formular ist keine einfache Liste benannter Felder',
      ),
    );
  return whole(media.schema ?? { type: 'object' });
}

/** A closed form without fields is how some specifications say that there is no body. */
function isEmptyForm(type: string, shape: Shape): boolean {
  return type.includes('form') && shape.get('additionalProperties') === false && shape.properties.size === 0;
}

/** Inside a body that is one input, a field can be neither a file nor have a style. */
function isPlainForm(shape: Shape, encodings: JsonObject): boolean {
  const isPlain = ([name, schema]: [string, Json]) => {
    const field = shape.of(schema);
    const isStyled = (field.mayBe('array') || field.mayBe('object')) && own(encodings, name) !== undefined;
    return !isStyled && !field.isBinary && !field.of(field.get('items')).isBinary;
  };
  const isObject = shape.is('object') || shape.get('type') === undefined;
  return isObject && shape.forms.every((form) => [...form.properties].every(isPlain));
}

function propertiesOf(shape: Shape): Input[] {
  const { properties, required, readOnly } = shape;
  return [...new Set([...properties.keys(), ...required])]
    .filter((name) => !readOnly.includes(name))
    .map((name) => ({
      name,
      place: 'body',
      schema: properties.get(name) ?? {},
      isRequired: required.includes(name),
    }));
}

function fieldOf(
  input: Input,
  shape: Shape,
  format: Body['format'],
  encoding: JsonObject,
  notes: Phrase[],
): Input[] {
  if (format === 'multipart') {
    const description = shape.get('description');
    if (shape.isBinary) return [{ ...input, schema: described(file, description) }];
    if (shape.of(shape.get('items')).isBinary)
      return [{ ...input, schema: described({ type: 'array', items: file }, description) }];
    if (shape.mayBe('object') || (encoding.contentType ?? encoding.headers) !== undefined) {
      notes.push(
        phrase(
          `the part "${input.name}" is sent as text, without headers of its own`,
          `Der Teil „${input.name}“ wird als Text ohne eigene Header gesendet`,
        ),
      );
    }
  }
  if (encoding.style !== undefined || encoding.explode !== undefined) return inForm(input, shape, encoding);
  if (format === 'form' && (shape.mayBe('object') || shape.of(shape.get('items')).mayBe('object'))) {
    notes.push(
      phrase(
        `"${input.name}" is sent as JSON text. If the service reads ${input.name}[key], give it the style "brackets"`,
        `„${input.name}“ wird als JSON-Text gesendet. Wenn der Dienst ${input.name}[key] liest, geben Sie dafür „style: brackets“ an`,
      ),
    );
  }
  return [input];
}
