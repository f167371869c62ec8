import type { DefinedError, ErrorObject } from 'ajv';
import { describeType, describeTypeOf, didYouMean, type Issue } from '../../schemas/check.ts';
import { stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Path } from '../../schemas/problems.ts';
import { follow } from '../scope.ts';
import { propertyNames, splitPointer } from './navigate.ts';

export interface InputIssue extends Issue {
  keyword: string;
  /** The value that was judged: the object for a missing or unknown key, the whole of an `anyOf`. */
  subject: Path;
  /** It belongs to one of several forms, and another might fit. */
  isAlternative: boolean;
}

const branching = ['anyOf', 'oneOf', 'if'];

const isWithin = (pointer: string, parent: string) => `${pointer}/`.startsWith(`${parent}/`);

export function describeErrors(errors: readonly ErrorObject[], value: Json, root: JsonObject): InputIssue[] {
  const branches = errors.filter(({ keyword }) => branching.includes(keyword));
  return errors.flatMap((error) => {
    const { keyword, instancePath } = error;
    const branch = branches.findLast((other) => isWithin(instancePath, other.instancePath));
    const message = branch ? describeAlternative(error, errors, root) : describe(error, root);
    if (message === undefined) return [];
    const { missingProperty, additionalProperty, unevaluatedProperty } = error.params as Partial<
      Record<string, string>
    >;
    const key = missingProperty ?? additionalProperty ?? unevaluatedProperty;
    const path = [...toPath(instancePath, value), ...(key === undefined ? [] : [key])];
    const subject = toPath((branch ?? error).instancePath, value);
    return [{ path, message, keyword, subject, isAlternative: branch !== undefined }];
  });
}

/** Of "number or null", the mistake in the number says most; failing that, one message names all types. */
function describeAlternative(
  error: ErrorObject,
  errors: readonly ErrorObject[],
  root: JsonObject,
): Phrase | undefined {
  const inside = errors.filter((other) => isWithin(other.instancePath, error.instancePath));
  const causes = inside.filter(({ keyword }) => !branching.includes(keyword));
  if (branching.includes(error.keyword)) return causes.length ? undefined : describe(error, root);
  if (error.keyword !== 'type') return describe(error, root);
  if (causes.some(({ keyword, instancePath }) => keyword !== 'type' || instancePath !== error.instancePath)) {
    return undefined;
  }
  return describeWrongType(causes, error.data);
}

function describeWrongType(errors: readonly ErrorObject[], given: unknown): Phrase {
  const types = new Set(errors.flatMap(({ params }) => params.type as string | string[]));
  const [expected, actual] = [[...types].map(describeType), describeTypeOf(given)];
  return phrase(
    `must be ${expected.map(en).join(' or ')}, not ${en(actual)}`,
    `muss ${expected.map(de).join(' oder ')} sein, nicht ${de(actual)}`,
  );
}

function describe(raw: ErrorObject, root: JsonObject): Phrase {
  const error = raw as DefinedError;
  switch (error.keyword) {
    case 'required':
      return phrase('is required', 'ist erforderlich');
    case 'type':
      return describeWrongType([raw], raw.data);
    case 'additionalProperties':
      return describeUnknownKey(error.params.additionalProperty, raw, root);
    case 'unevaluatedProperties':
      return describeUnknownKey(error.params.unevaluatedProperty, raw, root);
    case 'enum': {
      const options = error.params.allowedValues.slice(0, 30).map(stringifyJson).join(', ');
      return phrase(`must be one of ${options}`, `muss einer dieser Werte sein: ${options}`);
    }
    case 'const':
      return phrase(
        `must be ${stringifyJson(error.params.allowedValue)}`,
        `muss ${stringifyJson(error.params.allowedValue)} sein`,
      );
    case 'format':
      return phrase(`must be a valid ${error.params.format}`, `muss das Format ${error.params.format} haben`);
    case 'multipleOf':
      return phrase(
        `must be a multiple of ${stringifyJson(raw.schema)}`,
        `muss ein Vielfaches von ${stringifyJson(raw.schema)} sein`,
      );
    default:
      return describeConstraint(error);
  }
}

const relations = { '<=': 'höchstens', '>=': 'mindestens', '<': 'kleiner als', '>': 'größer als' };

/** Ajv's own English says these well enough. */
function describeConstraint(error: DefinedError): Phrase {
  const english = error.message?.replace('NOT', 'not') ?? 'is not allowed';
  switch (error.keyword) {
    case 'minimum':
    case 'maximum':
    case 'exclusiveMinimum':
    case 'exclusiveMaximum': {
      const { comparison, limit } = error.params;
      return phrase(english, `muss ${relations[comparison]} ${String(limit).replace('.', ',')} sein`);
    }
    case 'minLength':
      return phrase(english, `muss mindestens ${error.params.limit} Zeichen haben`);
    case 'maxLength':
      return phrase(english, `darf höchstens ${error.params.limit} Zeichen haben`);
    case 'minItems':
    case 'minProperties':
      return phrase(english, `hat zu wenige Einträge (mindestens ${error.params.limit})`);
    case 'maxItems':
    case 'maxProperties':
      return phrase(english, `hat zu viele Einträge (höchstens ${error.params.limit})`);
    case 'pattern':
      return phrase(english, `muss zum Muster ${error.params.pattern} passen`);
    case 'uniqueItems':
      return phrase(english, 'darf keinen Eintrag doppelt enthalten');
    case 'anyOf':
    case 'oneOf':
      return phrase(english, 'hat nicht genau eine der erlaubten Formen');
    default:
      return phrase(english, `verletzt die Vorgabe „${error.keyword}“ des Schemas`);
  }
}

function describeUnknownKey(key: string, { parentSchema }: ErrorObject, root: JsonObject): Phrase {
  const allowed = propertyNames(parentSchema, root);
  const remedy = allowed.length
    ? phrase(`The tool takes ${allowed.join(', ')}`, `Das Werkzeug kennt ${allowed.join(', ')}`)
    : phrase('Remove it', 'Entfernen Sie ihn');
  return joinPhrases(
    [phrase('is not a known parameter', 'ist kein bekannter Parameter'), didYouMean(key, allowed, remedy)],
    '. ',
  );
}

/** A pointer does not tell an index from a key; the value does. */
function toPath(pointer: string, value: Json): Path {
  return splitPointer(pointer).map((part, index, parts) =>
    Array.isArray(follow(value, parts.slice(0, index))) ? Number(part) : part,
  );
}
