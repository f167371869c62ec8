import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { listOf, objectOf } from '../outline/loose.ts';
import { inlineDefinitions } from './inline.ts';
import { isPortablePattern, orNull, plainKeywords } from './keywords.ts';
import { UniqueNames } from './operations.ts';
import { Shape, withoutIgnored } from './shape.ts';
import { describeBrokenReference, targetOf, type Specification } from './specification.ts';

const singleSchemas = ['items', 'additionalProperties', 'propertyNames'];
/** Leaving them out only lets more through, and the service still judges the value. */
const unchecked = [
  'not',
  'if',
  'contains',
  'dependentSchemas',
  'unevaluatedProperties',
  'unevaluatedItems',
  '$dynamicRef',
];

const deepestReference = 32;

interface Definition {
  name: string;
  schema: Json;
  hidden: string[];
  isPart: boolean;
  /** How many references lead to it. */
  depth: number;
}

/** Turns a schema of the specification into a JSON Schema that stands alone, for what a client sends. */
export function inputSchemaOf(specification: Specification, schema: JsonObject, notes: Phrase[]): JsonObject {
  return new Conversion(specification, notes).run(schema);
}

function takesAnyValue(cause: Phrase): Phrase {
  return phrase(
    `a part of its input takes any value: ${en(cause)}`,
    `Ein Teil ihrer Eingabe nimmt jeden Wert an: ${de(cause)}`,
  );
}

class Conversion {
  private readonly definitions = new Map<string, Definition>();
  private readonly names = new UniqueNames();
  private readonly dropped = new Set<string>();
  private depth = 0;

  constructor(
    private readonly specification: Specification,
    private readonly notes: Phrase[],
  ) {}

  run(schema: JsonObject): JsonObject {
    const root = objectOf(this.convert(schema));
    const converted = new Map<string, Json>();
    let characters = stringifyJson(root).length;
    // Converting one adds those that it refers to. So the nearest come first, and a limit cuts off the deepest.
    for (const { name, schema, hidden, isPart, depth } of this.definitions.values()) {
      this.depth = depth;
      const isOver = characters > limits.importedSchemaCharacters || depth > deepestReference;
      if (isOver)
        this.notes.push(
          phrase(
            'its input is very large, so the deepest parts of it take any value',
            'Die Eingabe ist sehr groß, daher nehmen die tiefsten Teile jeden Wert an',
          ),
        );
      const definition = isOver ? {} : this.convert(schema, hidden, isPart);
      converted.set(name, definition);
      characters += stringifyJson(definition).length;
    }
    if (this.dropped.size) {
      const keywords = [...this.dropped].map((keyword) => `"${keyword}"`).join(', ');
      this.notes.push(
        phrase(
          `some rules of its input are invalid or unsupported, and left to the service: ${keywords}`,
          `Einige Vorgaben für ihre Eingabe sind ungültig oder werden nicht unterstützt und bleiben dem Dienst überlassen: ${keywords}`,
        ),
      );
    }
    return inlineDefinitions(root, converted);
  }

  /**
   * @param inherited Read-only properties that another part of the same `allOf` declares.
   * @param isPart Other schemas name further properties of the same object.
   */
  private convert(given: Json, inherited: string[] = [], isPart = false): Json {
    if (!isJsonObject(given)) return typeof given === 'boolean' ? given : {};
    const schema = withoutIgnored(this.specification, given);
    const hidden = [...inherited, ...new Shape(this.specification, schema).readOnly];
    const result = plainKeywords(schema, (keyword) => this.dropped.add(keyword));
    for (const keyword of unchecked) if (keyword in schema) this.dropped.add(keyword);
    if (Array.isArray(result.required)) {
      result.required = result.required.filter((name) => !hidden.includes(name as string));
      if (result.required.length === 0) delete result.required;
    }
    for (const keyword of singleSchemas) {
      const child = schema[keyword];
      if (child !== undefined) result[keyword] = this.convert(child);
    }
    if (listOf(schema.prefixItems).length)
      result.prefixItems = listOf(schema.prefixItems).map((item) => this.convert(item));
    if (isJsonObject(schema.properties))
      result.properties = this.convertEach(schema.properties, (name) => !hidden.includes(name));
    if (isJsonObject(schema.patternProperties)) {
      if (Object.keys(schema.patternProperties).every(isPortablePattern)) {
        result.patternProperties = this.convertEach(schema.patternProperties, () => true);
      } else {
        this.dropped.add('patternProperties');
        delete result.additionalProperties;
      }
    }
    // Generators close every class of a hierarchy. Taken at their word, each would refuse the others' properties.
    const isShared = isPart || this.isComposed(schema);
    if (isShared && result.additionalProperties === false) delete result.additionalProperties;
    const combined = this.combine(result, schema, hidden, isShared);
    return schema.nullable === true ? orNull(combined) : combined;
  }

  private isComposed({ $ref, allOf, anyOf, oneOf, properties, additionalProperties }: JsonObject): boolean {
    const parts = [...listOf(allOf), { $ref: $ref ?? null }, { anyOf: anyOf ?? oneOf ?? null }].filter(
      (part) => new Shape(this.specification, part).forms.some((form) => form.properties.size > 0),
    );
    return parts.length > (isJsonObject(properties) || additionalProperties === false ? 0 : 1);
  }

  private convertEach(schemas: JsonObject, isKept: (name: string) => boolean): JsonObject {
    const kept = Object.entries(schemas).filter(([name]) => isKept(name));
    return Object.fromEntries(kept.map(([name, schema]) => [name, this.convert(schema)]));
  }

  private combine(
    own: JsonObject,
    { $ref, allOf, anyOf, oneOf }: JsonObject,
    hidden: string[],
    isPart: boolean,
  ): JsonObject {
    const convertAll = (schemas: Json | undefined) =>
      listOf(schemas).map((part) => this.convert(part, hidden, isPart));
    const parts = [
      ...(typeof $ref === 'string' ? [this.refer($ref, hidden, isPart)] : []),
      ...convertAll(allOf),
      // Alternatives often overlap, and only a discriminator tells them apart. `oneOf` would refuse them all.
      ...[anyOf, oneOf].map(convertAll).flatMap((options) => (options.length ? [{ anyOf: options }] : [])),
    ];
    const [only] = parts;
    if (
      parts.length === 1 &&
      isJsonObject(only) &&
      Object.keys(only).every((keyword) => keyword === '$ref' || keyword === 'anyOf')
    ) {
      return { ...own, ...only };
    }
    return parts.length ? { ...own, allOf: parts } : own;
  }

  private refer(reference: string, hiddenHere: string[], isPartHere: boolean): JsonObject {
    const schema = targetOf(this.specification, reference);
    if (schema === undefined) {
      this.notes.push(takesAnyValue(describeBrokenReference(reference)));
      return {};
    }
    const shape = new Shape(this.specification, schema);
    if (shape.isCircular) {
      this.notes.push(
        takesAnyValue(phrase(`"${reference}" is made of itself`, `„${reference}“ besteht aus sich selbst`)),
      );
      return {};
    }
    const { readOnly, required } = shape;
    const hidden = [...new Set(required)].filter(
      (name) => hiddenHere.includes(name) && !readOnly.includes(name),
    );
    const isPart =
      isPartHere &&
      shape.forms.some(({ parts }) => parts.some((part) => part.additionalProperties === false));
    const identity = stringifyJson([reference, hidden, isPart]);
    const definition = this.definitions.get(identity) ?? {
      name: this.names.take((reference.split('/').at(-1) ?? '').replace(/[^\w.-]|^_/g, '') || 'schema'),
      schema,
      hidden,
      isPart,
      depth: this.depth + 1,
    };
    this.definitions.set(identity, definition);
    return { $ref: `#/$defs/${definition.name}` };
  }
}
