import { describeType, type Issue } from '../../schemas/check.ts';
import type { Field } from '../../schemas/definitions/fields.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Path } from '../../schemas/problems.ts';
import type { InputIssue } from '../json-schema/issues.ts';
import { childSchema, typesOf } from '../json-schema/navigate.ts';
import { follow } from '../scope.ts';
import { isTemplate, keepsType, parseTemplate, soleName } from '../templates/parse.ts';
import { templatesIn } from '../templates/references.ts';
import { inspectToolInput } from '../tool-input.ts';

interface Options {
  /** The declared type of a field, where it is sure. */
  typeOf?: (name: string) => Field['type'] | undefined;
  /** Whether a required parameter may be absent here. */
  isExcused?: (key: string) => boolean;
}

/** Finds what is wrong with a tool's input whatever its templates will give. */
export function checkTemplatedInput(
  input: JsonObject,
  schema: JsonObject,
  parent: Path,
  options: Options = {},
): Issue[] {
  const isExcused = ({ keyword, path, subject }: InputIssue) =>
    !subject.length && keyword !== 'additionalProperties' && options.isExcused?.(String(path[0]));
  const certain = inspectToolInput(schema, input).issues.filter(
    (issue) => isCertain(issue, input) && !isExcused(issue),
  );
  const misfits = templatesIn(input).flatMap(({ text, path }) => checkFit(text, path, schema, options));
  return [...certain, ...misfits].map(({ path, message }) => ({ path: [...parent, ...path], message }));
}

function isCertain({ keyword, subject, isAlternative }: InputIssue, input: JsonObject): boolean {
  const judged = follow(input, subject);
  if (!templatesIn(judged).length) return true;
  if (isAlternative || isTemplate(judged)) return false;
  return ['required', 'additionalProperties', 'type', 'schema'].includes(keyword);
}

const typed = ['string', 'number', 'integer', 'boolean'];

/** The JSON types that each field type can fill: at the top level, where text is converted, and below it. */
const fits: Record<Exclude<Field['type'], 'json'>, [top: string[], nested: string[]]> = {
  text: [typed, ['string']],
  choice: [typed, ['string']],
  number: [
    ['number', 'integer', 'string'],
    ['number', 'integer'],
  ],
  boolean: [['boolean'], ['boolean']],
  date: [['string'], ['string']],
  email: [['string'], ['string']],
  iban: [['string'], ['string']],
  list: [['array'], ['array']],
  file: [['object'], ['object']],
  files: [['array'], ['array']],
};

function checkFit(text: string, path: Path, schema: JsonObject, { typeOf }: Options): Issue[] {
  if ('problem' in parseTemplate(text)) return [];
  const name = soleName(text);
  const type = keepsType(text) ? name && typeOf?.(name) : 'text';
  if (!type || type === 'json') return [];

  const target = path.reduce<Json | undefined>(
    (part, key) => childSchema(part, typeof key === 'number' ? key : String(key), schema),
    schema,
  );
  const wanted = typesOf(target, schema);
  if (!wanted.length || fits[type][path.length > 1 ? 1 : 0].some((given) => wanted.includes(given)))
    return [];
  const types = wanted.map(describeType);
  const cause = name
    ? phrase(
        `"${name}" is a field of type ${type}. Use another field, or change its type`,
        `„${name}“ ist ein Feld vom Typ ${type}. Verwenden Sie ein anderes Feld oder ändern Sie seinen Typ`,
      )
    : phrase(
        'this template gives text. Only a value that is one {{ … }} keeps its type',
        'diese Vorlage ergibt Text. Nur ein Wert, der aus einem einzigen {{ … }} besteht, behält seinen Typ',
      );
  return [
    {
      path,
      message: phrase(
        `must be ${types.map(en).join(' or ')}, but ${en(cause)}`,
        `muss ${types.map(de).join(' oder ')} sein, aber ${de(cause)}`,
      ),
    },
  ];
}
