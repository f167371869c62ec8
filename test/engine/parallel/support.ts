import type { TestRun } from '../support/run.ts';

export const parallel = (branches: string[], rest: object = {}) => ({
  id: 'all',
  kind: 'parallel',
  branches,
  ...rest,
});

/** Orders something under its own id, and fills the field of that name with the order's id. */
export const order = (id: string, rest: object = {}) => ({
  id,
  kind: 'action',
  tool: 'erp.order',
  input: { what: id },
  approval: false,
  fills: { [id]: '{{ result.id }}' },
  ...rest,
});

export const set = (id: string, fills: object, rest: object = {}) => ({ id, kind: 'set', fills, ...rest });

/** The newest branch of this name that the run has started itself. */
export function branchOf(run: TestRun, name: string): TestRun {
  const found = run.children.findLast(({ state }) => state.branch?.name === name);
  if (!found) throw new Error(`${run.id} has no branch "${name}".`);
  return found;
}
