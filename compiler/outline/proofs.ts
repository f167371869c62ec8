import type { Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { splitPath } from '../scope.ts';
import { listOf, objectOf, textOf } from './loose.ts';
import type { Expression } from './types.ts';

/** Adds the fields that must have a value, given how a test came out. */
export function withProofs(proven: string[], test: Json, matched: boolean): string[] {
  // More names than that are refused anyway, and would make this quadratic.
  return [...new Set([...proven, ...provenBy(test, matched)])].slice(0, limits.fieldsPerWorkflow);
}

function provenBy(test: Json, matched: boolean): string[] {
  const { all, any, field, op } = objectOf(test);
  if (all === undefined && any === undefined) {
    return (op === 'empty') === matched ? [] : splitPath(textOf(field) ?? '').slice(0, 1);
  }
  const proofs = listOf(all ?? any).map((part) => provenBy(part, matched));
  const everyPartAgrees = (all !== undefined) === matched;
  return everyPartAgrees
    ? proofs.flat()
    : (proofs[0] ?? []).filter((name) => proofs.every((proof) => proof.includes(name)));
}

/** A test and all tests inside it, each with what the ones before it have proven. */
export function unfoldTest(test: Expression): Expression[] {
  const parts = (['all', 'any'] as const).flatMap((key) => {
    let { proven } = test;
    return listOf(objectOf(test.value)[key]).flatMap((value, index) => {
      const unfolded = unfoldTest({ ...test, value, path: [...test.path, key, index], proven });
      proven = withProofs(proven, value, key === 'all');
      return unfolded;
    });
  });
  return [test, ...parts];
}
