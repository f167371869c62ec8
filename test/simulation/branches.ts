import { hasEnded } from '../../schemas/runs/run.ts';
import type { Evidence, LedgerEntry } from './evidence.ts';
import type { Sabotage } from './sabotage.ts';
import type { World } from './world.ts';

// Workflows with a `parallel` step. Each branch fills a field with the `ref` of its write, and the write after the join lists them.

const write = (id: string, recovery: string, ref: string, rest: object = {}) => ({
  id,
  kind: 'action',
  tool: `ledger.add_${recovery}`,
  input: { ref: `{{ ref }}/${ref}`, amount: '{{ amount }}' },
  approval: ref.includes('gated'),
  fills: { [id]: '{{ input.ref }}' },
  ...rest,
});

const joined = (recovery: string, ...fields: string[]) =>
  write('joined', recovery, 'joined', {
    input: { ref: '{{ ref }}/joined', after: fields.map((name) => `{{ ${name} | default: "nothing" }}`) },
  });

const parallel = (id: string, branches: string[], rest: object) => ({
  id,
  kind: 'parallel',
  branches,
  ...rest,
});

export const branchShapes: Record<string, (main: string, other: string) => object[]> = {
  parallel: (main, other) => [
    parallel('all', ['left', 'inner'], { next: 'joined' }),
    write('left', main, 'left'),
    parallel('inner', ['pause', 'right'], {}),
    { id: 'pause', kind: 'wait', seconds: 5 },
    write('right', other, 'gated'),
    joined(main, 'left', 'right'),
  ],
  // If the left branch has failed before it filled its field, the fallback makes its write with another tool.
  'parallel-fallback': (main, other) => [
    parallel('all', ['left', 'right'], { onFailure: { next: 'check' }, next: 'joined' }),
    write('left', main, 'left'),
    write('right', other, 'right'),
    { id: 'check', kind: 'condition', rules: [{ field: 'left', op: 'empty', next: 'fallback' }] },
    write('fallback', other, 'left'),
    joined(main, 'left', 'right'),
  ],
};

/** The write after a join comes after the writes of all branches, and knows the field that each has filled. */
export function* findEarlyJoins(
  { ledger }: Evidence,
  { ref, input, receipt, origin }: LedgerEntry,
): Iterable<string> {
  if (!ref.endsWith('/joined')) return;
  for (const awaited of input.after as string[]) {
    if (!ledger.some((entry) => entry.ref === awaited && entry.arrivedAt < origin.claimedAt))
      yield `${receipt} was claimed before all branches had written: ${JSON.stringify(input)}.`;
  }
}

/** A rejection or a failure in one branch lets the others go on to their end. Only a cancel stops them. */
export function* findStoppedBranches({ runs }: World): Iterable<string> {
  for (const { _id, branch, status } of runs.values()) {
    const whole = branch && runs.get(branch.of)!;
    if (whole?.status === 'rejected' && status === 'cancelled')
      yield `${_id} was stopped by a rejection in another branch.`;
    if (whole && whole.number !== runs.get(_id)!.number) yield `${_id} has taken a number.`;
  }
}

/** The join does not wait for a branch that is still open. */
export const hastyJoin: Sabotage = {
  store: ({ store }) => ({
    ...store,
    tree: {
      ...store.tree,
      findBranches: async (visit) =>
        (await store.tree.findBranches(visit)).map((branch) =>
          hasEnded(branch.status) ? branch : { ...branch, status: 'completed' },
        ),
    },
  }),
};
