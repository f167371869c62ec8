import { z } from 'zod';
import { own, type JsonObject } from './json.ts';
import { en, inLanguage, isPhrase, type Language, type Phrase } from './phrase.ts';
import { optionLabels } from './waits/option-labels.ts';

// What the app's forms say about a parameter. It is kept beside the schema, so that the JSON Schema which models
// read and plans pin holds nothing but the English description.

// A registry rewrites the types of its entries, and a phrase would not stay one.
const hints = z.registry<{ hint: unknown }>();
const labels = z.registry<{ label: unknown }>();

/** `describe` in both languages, as in `z.string().apply(withHint, phrase('…', '…'))`. */
export function withHint<S extends z.ZodType>(schema: S, hint: Phrase): S {
  const described = schema.describe(en(hint));
  hints.add(described, { hint });
  return described;
}

/** For a field of a connection, or a parameter that the usual label of its name does not fit. */
export function withLabel<S extends z.ZodType>(schema: S, label: Phrase): S {
  const labelled = schema.clone();
  labels.add(labelled, { label });
  return labelled;
}

/** The JSON Schema of a form, with labels as `title`, hints as `description`, and the labels of an `enum` as `enumNames`. */
export function formSchemaOf(
  shape: z.ZodType,
  language: Language,
  usualLabelOf: (name: string) => Phrase | undefined = () => undefined,
): JsonObject {
  const { $schema, ...form } = z.toJSONSchema(shape, {
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      const [hint, label] = [hints.get(zodSchema)?.hint, labels.get(zodSchema)?.label];
      // A schema inherits the hint of the one that it was made from, even if it is described anew.
      if (isPhrase(hint) && jsonSchema.description === en(hint))
        jsonSchema.description = inLanguage(hint, language);
      if (isPhrase(label)) jsonSchema.title = inLanguage(label, language);
      const names = jsonSchema.enum?.map((option) => own(optionLabels, String(option)));
      if (names?.every(isPhrase)) jsonSchema.enumNames = names.map((name) => inLanguage(name, language));
    },
  });
  for (const [name, property] of Object.entries(form.properties ?? {})) {
    const label = usualLabelOf(name);
    if (label && typeof property === 'object' && form.properties)
      form.properties[name] = { title: inLanguage(label, language), ...property };
  }
  return form as JsonObject;
}
