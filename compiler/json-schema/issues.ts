import type { DefinedError, ErrorObject } from 'ajv';
import { describeType, describeTypeOf, didYouMean, type Issue } from '../../schemas/check.ts';
import { stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { en } from '../../schemas/phrase.ts';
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
): string | undefined {
  const inside = errors.filter((other) => isWithin(other.instancePath, error.instancePath));
  const causes = inside.filter(({ keyword }) => !branching.includes(keyword));
  if (branching.includes(error.keyword)) return causes.length ? undefined : describe(error, root);
  if (error.keyword !== 'type') return describe(error, root);
  if (causes.some(({ keyword, instancePath }) => keyword !== 'type' || instancePath !== error.instancePath)) {
    return undefined;
  }
  return describeWrongType(causes, error.data);
}

function describeWrongType(errors: readonly ErrorObject[], given: unknown): string {
  const types = new Set(errors.flatMap(({ params }) => params.type as string | string[]));
  return `must be ${[...types].map(describeType).map(en).join(' or ')}, not ${en(describeTypeOf(given))}`;
}

function describe(raw: ErrorObject, root: JsonObject): string {
  const error = raw as DefinedError;
  switch (error.keyword) {
    case 'required':
      return 'is required';
    case 'type':
      return describeWrongType([raw], raw.data);
    case 'additionalProperties':
      return describeUnknownKey(error.params.additionalProperty, raw, root);
    case 'unevaluatedProperties':
      return describeUnknownKey(error.params.unevaluatedProperty, raw, root);
    case 'enum':
      return `must be one of ${error.params.allowedValues.slice(0, 30).map(stringifyJson).join(', ')}`;
    case 'const':
      return `must be ${stringifyJson(error.params.allowedValue)}`;
    case 'format':
      return `must be a valid ${error.params.format}`;
    case 'multipleOf':
      return `must be a multiple of ${stringifyJson(raw.schema)}`;
    default:
      return raw.message?.replace('NOT', 'not') ?? 'is not allowed';
  }
}

function describeUnknownKey(key: string, { parentSchema }: ErrorObject, root: JsonObject): string {
  const allowed = propertyNames(parentSchema, root);
  const remedy = allowed.length ? `The tool takes ${allowed.join(', ')}` : 'Remove it';
  return `is not a known parameter. ${didYouMean(key, allowed, remedy)}`;
}

/** A pointer does not tell an index from a key; the value does. */
function toPath(pointer: string, value: Json): Path {
  return splitPointer(pointer).map((part, index, parts) =>
    Array.isArray(follow(value, parts.slice(0, index))) ? Number(part) : part,
  );
}
