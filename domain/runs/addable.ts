import { childSchema, propertyNames, typesOf } from '../../compiler/json-schema/navigate.ts';
import { planAtWork } from '../../engine/undo/plan.ts';
import { own, type Json, type JsonObject } from '../../schemas/json.ts';
import type { Addable, ApprovalRequest } from '../../schemas/runs/waits.ts';
import { runStore } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';

const plainTypes: Record<string, Addable['type']> = {
  string: 'string',
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
};

/** None for what may be an object: the text that stands for a file is its id, which nobody types. */
function plainTypeOf(schema: Json | undefined, root: JsonObject): Addable['type'] | undefined {
  const types = typesOf(schema, root);
  return types.includes('object') ? undefined : types.flatMap((type) => own(plainTypes, type) ?? [])[0];
}

export async function addableTo(
  run: RunRecord,
  { tool, input, fixed, editable }: ApprovalRequest,
): Promise<Addable[]> {
  const root = own((await planAtWork(runStore, run)).tools, tool)?.input ?? {};
  return [...new Set(propertyNames(root, root))]
    .filter(
      (name) => !Object.hasOwn(input, name) && !fixed.includes(name) && (editable?.includes(name) ?? true),
    )
    .flatMap((name) => {
      const schema = childSchema(root, name, root);
      const isList = typesOf(schema, root).includes('array');
      const type = plainTypeOf(isList ? childSchema(schema, 0, root) : schema, root);
      return type ? { name, type, isList } : [];
    });
}
