import type { Checked } from '../../schemas/check.ts';
import type { Imported, ImportOptions, OperationList } from '../../schemas/definitions/openapi.ts';
import { spend } from '../slice.ts';
import { importOperations } from './import.ts';
import { listOperations } from './list.ts';
import { readSpecification } from './specification.ts';

/** Imports a specification. Without options, it lists the operations. */
export function convertSpecification(
  text: string,
  options?: ImportOptions,
): Checked<Imported | OperationList> {
  // References let even a short text expand without a known bound.
  spend(Infinity);
  const read = readSpecification(text);
  if (!read.ok) return read;
  return options ? importOperations(read.value, options) : { ok: true, value: listOperations(read.value) };
}
