import { z } from 'zod';
import type { Json } from './json.ts';
import { inLanguage, isPhrase, type Language, type Phrase } from './phrase.ts';

/** An answer as a client gets it: each phrase is a string. */
export type Localized<Value> = Json extends Value ? Value : LocalizedForm<Value>;

type LocalizedForm<Value> = Value extends string
  ? Value
  : Value extends Phrase
    ? never
    : { [Key in keyof Value]: Localized<Value[Key]> };

type Schema = z.core.$ZodType;

/**
 * Replaces each phrase in an answer by its text in one language. Only the schema says where phrases are, so users'
 * data that looks like one stays as it is.
 */
export function localize<Value>(schema: Schema, value: Value, language: Language): Value {
  return visit(schema, value, language) as Value;
}

function visit(schema: Schema, value: unknown, language: Language): unknown {
  if (typeof value !== 'object' || value === null || !holdsPhrase(schema)) return value;
  if (isPhraseSchema(schema)) return isPhrase(value) ? inLanguage(value, language) : value;
  if (schema instanceof z.ZodArray)
    return (value as unknown[]).map((item) => visit(schema.element, item, language));
  if (schema instanceof z.ZodObject || schema instanceof z.ZodRecord) {
    const schemaOf = (key: string) =>
      schema instanceof z.ZodObject ? (schema.shape[key] as Schema | undefined) : schema.valueType;
    return Object.fromEntries(
      Object.entries(value).map(([key, part]) => [key, visit(schemaOf(key) ?? unlisted, part, language)]),
    );
  }
  const forms = schema instanceof z.ZodUnion ? formsOf(schema, value) : partsOf(schema);
  return forms.reduce<unknown>((sofar, form) => visit(form, sofar, language), value);
}

const unlisted = z.unknown();

/** The form of a union that the value has, if there is one. */
function formsOf(union: z.ZodUnion, value: object): Schema[] {
  const key = union instanceof z.ZodDiscriminatedUnion ? union.def.discriminator : undefined;
  // Users' values can be large, and the forms after the last with a phrase need not be told apart.
  const options = union.options.slice(0, union.options.findLastIndex(holdsPhrase) + 1);
  const form = options.find((option) =>
    key === undefined
      ? z.safeParse(option, value).success
      : option._zod.propValues?.[key]?.has((value as Record<string, z.util.Primitive>)[key]),
  );
  return form ? [form] : [];
}

function isPhraseSchema(schema: Schema): boolean {
  return schema instanceof z.ZodCustom && schema.def.fn === isPhrase;
}

function partsOf(schema: Schema): readonly Schema[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'object') return Object.values(def.shape);
  if (def.type === 'array') return [def.element];
  if (def.type === 'record') return [def.valueType];
  if (def.type === 'union') return def.options;
  if (def.type === 'intersection') return [def.left, def.right];
  if (schema instanceof z.ZodLazy) return [schema._zod.innerType];
  return 'innerType' in def ? [def.innerType] : [];
}

const known = new WeakMap<Schema, boolean>();

/** Most of an answer has no phrase, and is passed on without being copied. */
function holdsPhrase(root: Schema): boolean {
  let holds = known.get(root);
  if (holds === undefined) {
    // A set's loop also visits what is added meanwhile, and a schema that contains itself only once.
    const reached = new Set([root]);
    for (const schema of reached) for (const part of partsOf(schema)) reached.add(part);
    known.set(root, (holds = [...reached].some(isPhraseSchema)));
  }
  return holds;
}
